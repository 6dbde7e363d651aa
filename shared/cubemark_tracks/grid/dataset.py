"""Parsing and checking a dataset in Grid-Bench's released layout, or in the layout of its generator."""

import functools
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import msgspec

from cubemark_schema.errors import BadInput
from cubemark_schema.grid.scores import GridScore
from cubemark_schema.text.reading import numbered_lines
from cubemark_tracks.grid import plain
from cubemark_tracks.grid.bulk_states import state_from_text
from cubemark_tracks.grid.events import Event
from cubemark_tracks.grid.families import family_for
from cubemark_tracks.grid.instances import SCHEMA_VERSION
from cubemark_tracks.grid.scores import score_answer
from cubemark_tracks.grid.simulator import steps
from cubemark_tracks.grid.worlds import State, World, quoted

RELEASED_FILE = "data/benchmark.jsonl"

View = Literal["main", "workload", "all"]
Record = TypeVar("Record", bound=msgspec.Struct)


@dataclass(frozen=True)
class DatasetRow:
    """An instance with its reference."""

    public_id: str
    public_trajectory_id: str
    family: str
    world: World
    initial: State
    events: Sequence[Event]
    reference: State
    workloads: Sequence[dict[str, int]]
    workload: int | float | None
    prompt: str | None = None
    """The generator's layout has none."""
    in_main: bool = True
    in_workload: bool = False

    def score(self, response: str | None) -> tuple[GridScore, State | None]:
        """The score, and the state that the response gives, if it is valid."""
        score, state = score_answer(self.world, self.initial, self.reference, response)
        placed = GridScore(
            **vars(score),
            public_id=self.public_id,
            public_trajectory_id=self.public_trajectory_id,
            family=self.family,
            dimension=self.world.dimension,
            history_length=len(self.events),
            workload=self.workload,
            missing=response is None,
        )
        return placed, state


class _Released(msgspec.Struct):
    public_id: str
    public_trajectory_id: str
    prompt: str
    in_main: bool
    in_workload: bool
    instance_json: str
    reference_json: str
    instance_id: str | None = None
    family: str | None = None
    dimension: int | None = None
    history_length: int | None = None
    shape: list[int] | None = None
    prompt_sha256: str | None = None
    instance_sha256: str | None = None
    gold_sha256: str | None = None


class _Instance(msgspec.Struct, forbid_unknown_fields=True):
    schema_version: str
    id: str
    family: str
    world: dict[str, Any]
    initial: msgspec.Raw
    events: list[Event]
    metadata: dict[str, Any] = {}


class _Reference(msgspec.Struct, forbid_unknown_fields=True):
    schema_version: str
    instance_id: str
    family: str
    world: dict[str, Any]
    final_state: msgspec.Raw
    workloads: list[dict[str, int]]


def parse_dataset(text: str, source: str) -> list[DatasetRow]:
    """The rows of a released `benchmark.jsonl`. `source` names it in errors."""
    rows = []
    for number, line in numbered_lines(text):
        with _reading(source, number):
            rows.append(_released_row(_decode(line, _Released, "The row")))
    return distinct_rows(rows, source)


def generated_rows(text: str, source: str, gold_text: str, gold: str) -> Iterator[DatasetRow]:
    """The rows of a generator's `instances.jsonl` and `gold.jsonl`. `source` and `gold` name them in errors."""
    references = {}
    for number, line in numbered_lines(gold_text):
        with _reading(gold, number):
            reference = _decode(line, _Reference, "The reference")
            if reference.instance_id in references:
                raise BadInput(f"{quoted(reference.instance_id)} has two references. Keep one.")
            references[reference.instance_id] = reference
    for number, line in numbered_lines(text):
        with _reading(source, number):
            instance = _decode(line, _Instance, "The instance")
            if instance.id not in references:
                raise BadInput(f"{quoted(instance.id)} has no reference in {gold}.")
            trajectory_id = str(instance.metadata.get("prefix_of") or instance.id)
            yield _row(instance, references[instance.id], instance.id, trajectory_id)


def distinct_rows(rows: list[DatasetRow], source: str) -> list[DatasetRow]:
    if not rows:
        raise BadInput(f"{source} holds no instances.")
    seen = set()
    for row in rows:
        if row.public_id in seen:
            raise BadInput(f"{source} has two rows for {row.public_id}. Keep one.")
        seen.add(row.public_id)
    return rows


def in_view(rows: Sequence[DatasetRow], view: View) -> list[DatasetRow]:
    chosen = [row for row in rows if view == "all" or (row.in_main if view == "main" else row.in_workload)]
    if not chosen:
        raise BadInput(f"The dataset has no row in the view {view}. Choose the view all.")
    return chosen


def verify_reference(row: DatasetRow) -> None:
    """Replay the history with both simulators, which share no code."""
    try:
        taken = list(steps(row.family, row.world, row.initial, row.events))
    except BadInput as error:
        raise BadInput(f"The history of {row.public_id} is not valid. {error}") from None
    replayed = taken[-1].state if taken else row.initial, [step.workload for step in taken]
    stated = row.reference, list(row.workloads)
    if replayed != stated or plain.replay(row.world.shape, row.world.values, row.initial, row.events) != stated:
        raise BadInput(f"The reference of {row.public_id} is not what its history gives. Get the dataset again.")


def _released_row(record: _Released) -> DatasetRow:
    instance = _decode(record.instance_json, _Instance, "instance_json")
    reference = _decode(record.reference_json, _Reference, "reference_json")
    row = _row(
        instance,
        reference,
        record.public_id,
        record.public_trajectory_id,
        prompt=record.prompt,
        in_main=record.in_main,
        in_workload=record.in_workload,
    )
    actual = {
        "instance_id": instance.id,
        "family": row.family,
        "dimension": row.world.dimension,
        "history_length": len(row.events),
        "shape": list(row.world.shape),
        "prompt_sha256": hashlib.sha256(record.prompt.encode()).hexdigest(),
        "instance_sha256": _checksum(instance),
        "gold_sha256": _checksum(reference),
    }
    # A checksum is of the canonical spelling, which a file has unless another program has written it out again.
    if record.instance_sha256 not in (None, actual["instance_sha256"]):
        # Python's own writer spells the metadata, since writers disagree on how to spell a float.
        metadata = json.dumps(instance.metadata, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        actual["instance_sha256"] = _checksum(instance, initial=row.world.state_text(row.initial), metadata=metadata)
    if record.gold_sha256 not in (None, actual["gold_sha256"]):
        actual["gold_sha256"] = _checksum(reference, final_state=row.world.state_text(row.reference))
    for column, value in actual.items():
        if getattr(record, column) not in (None, value):
            raise BadInput(f"{column} does not match the row's content. If the file was edited, get it again.")
    return row


def _row(instance: _Instance, reference: _Reference, public_id: str, trajectory_id: str, **columns: Any) -> DatasetRow:
    if {instance.schema_version, reference.schema_version} != {SCHEMA_VERSION}:
        raise BadInput(f"schema_version must be {SCHEMA_VERSION}, in the instance and in its reference.")
    if (instance.id, instance.family, instance.world) != (reference.instance_id, reference.family, reference.world):
        raise BadInput("The reference's id, family and world must be the instance's.")
    workload = instance.metadata.get("nominal_scan_workload")
    if workload is not None and type(workload) not in (int, float):
        raise BadInput(f"nominal_scan_workload must be a number, not {quoted(workload)}.")
    world = World.from_json(instance.world)
    family_for(instance.family, world)
    return DatasetRow(
        public_id=public_id,
        public_trajectory_id=trajectory_id,
        family=instance.family,
        world=world,
        initial=_state(world, bytes(instance.initial)),
        events=instance.events,
        reference=_state(world, bytes(reference.final_state)),
        workloads=reference.workloads,
        workload=workload,
        **columns,
    )


# Cached because the prefixes of a trajectory all repeat its initial state.
_state = functools.lru_cache(maxsize=8)(state_from_text)


def _checksum(record: msgspec.Struct, **canonical_texts: str) -> str:
    fields = msgspec.structs.asdict(record) | {name: msgspec.Raw(text) for name, text in canonical_texts.items()}
    return hashlib.sha256(msgspec.json.encode(fields, order="sorted")).hexdigest()


def _decode(text: str, shape: type[Record], what: str) -> Record:
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.DecodeError as error:
        raise BadInput(f"{what} is not in Grid-Bench's format: {error}.") from None


@contextmanager
def _reading(source: str, line: int) -> Iterator[None]:
    try:
        yield
    except (BadInput, msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{source}, line {line}: {error}") from None
