"""A task's requirements: spans of its description, tied to a graph of predicates and entities."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_schema.scene.judging import Claim
from cubemark_tracks.scene.formulas import Json, as_list, as_object

MAX_REQUIREMENTS = 2000


@dataclass(frozen=True)
class Requirements:
    prompt: str
    entries: list[Json]
    """One for each scored predicate, with `node_id`, `source_text`, `source_span` and `entity_scopes`."""
    nodes: dict[str, Json]
    edges: dict[str, list[Json]]
    """By the id of their source."""

    def operands(self, node_id: str) -> list[str]:
        return [edge["target_id"] for edge in self.edges.get(node_id, []) if edge.get("edge_type") == "scope"]

    def arguments(self, node_id: str) -> list[tuple[str, Json]]:
        """A predicate's entities, each with its role."""
        edges = [edge for edge in self.edges.get(node_id, []) if edge.get("edge_type") == "argument"]
        return [(str(edge.get("role")), self.nodes[edge["target_id"]]) for edge in edges]


def parse_requirements(document: Any, source: str) -> Requirements:
    """Read a requirement bundle."""
    graph, entries = as_object(as_object(document).get("graph")), as_list(as_object(document).get("requirements"))
    nodes = {node["id"]: node for node in as_list(graph.get("nodes")) if isinstance(as_object(node).get("id"), str)}

    def is_node(value: Any) -> bool:
        return isinstance(value, str) and value in nodes

    if not isinstance(graph.get("prompt"), str) or not 0 < len(entries) <= MAX_REQUIREMENTS:
        raise BadInput(f"{source} needs graph.prompt and 1 to {MAX_REQUIREMENTS:,} requirements. Check the file.")
    for number, entry in enumerate(entries, 1):
        if not is_node(as_object(entry).get("node_id")) or span_of(entry) is None:
            raise BadInput(f"{source}: requirement {number} needs a source_span and a node_id that is in the graph.")
    edges = defaultdict(list)
    for number, edge in enumerate(map(as_object, as_list(graph.get("edges"))), 1):
        if not is_node(edge.get("source_id")) or not is_node(edge.get("target_id")):
            raise BadInput(f"{source}: edge {number} needs a source_id and a target_id that are in the graph.")
        edges[edge["source_id"]].append(edge)
    return Requirements(graph["prompt"], entries, nodes, dict(edges))


def span_of(row: Json) -> tuple[int, int] | None:
    span = as_list(row.get("source_span"))
    return (span[0], span[1]) if len(span) == 2 and all(type(end) is int for end in span) else None


def text_of(row: Json) -> str:
    return str(row.get("text") or row.get("source_text") or "")


def claim_of(claim_id: str, row: Json, requirements: Requirements | None) -> Claim:
    """A decision row as a question for the judge, in the task's own words where they are at hand."""
    node_id = str(row.get("node_id"))
    entries = requirements.entries if requirements else []
    entry = next((entry for entry in entries if entry["node_id"] == node_id), row)
    node = requirements.nodes.get(node_id, {}) if requirements else {}
    return Claim(
        id=claim_id,
        text=text_of(entry) or node_id,
        meaning=str(node["name"]) if node.get("name") else None,
        negated=node.get("polarity") == "negated",
    )
