"""Writing a set as a folder, in the layout of Grid-Bench's release."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec

from cubemark_runtime.storage.drafts import whole_files
from cubemark_schema.errors import Conflict
from cubemark_simulation.design import Design, Mapper
from cubemark_simulation.training import chat_example
from cubemark_tracks.grid.instances import Instance, instances
from cubemark_tracks.grid.prompts import PROMPT_VERSION

FORMAT = "cubemark-grid-set/1"
ROWS, TRAJECTORIES, CHAT, MANIFEST = "data/benchmark.jsonl", "trajectories.jsonl", "chat.jsonl", "manifest.json"
_FILES = (ROWS, TRAJECTORIES, CHAT, MANIFEST)

# A set holds only integers and ASCII, which msgspec spells as Python's own writer does, and much sooner.
_compact = msgspec.json.Encoder().encode
_canonical = msgspec.json.Encoder(order="sorted").encode


def row(instance: Instance) -> dict[str, Any]:
    """A line of `data/benchmark.jsonl`."""
    trajectory, prompt = instance.trajectory, instance.prompt
    question, reference = instance.instance_json(), instance.reference_json()
    return {
        "public_id": instance.id,
        "public_trajectory_id": trajectory.id,
        "source_dataset": trajectory.id.partition(":")[0],
        "instance_id": question["id"],
        "family": trajectory.family,
        "dimension": trajectory.world.dimension,
        "shape": list(trajectory.world.shape),
        "history_length": instance.history_length,
        "workload": trajectory.workload,
        "in_main": "main" in trajectory.views,
        "in_workload": "workload" in trajectory.views,
        "prompt": prompt,
        "prompt_version": PROMPT_VERSION,
        "instance_json": _compact(question).decode(),
        "reference_json": _compact(reference).decode(),
        "instance_sha256": hashlib.sha256(_canonical(question)).hexdigest(),
        "gold_sha256": hashlib.sha256(_canonical(reference)).hexdigest(),
        "prompt_sha256": hashlib.sha256(prompt.encode()).hexdigest(),
    }


def write_set(
    design: Design,
    folder: Path,
    *,
    intermediate_states: bool = False,
    replace: bool = False,
    advance: Callable[[], object] = lambda: None,
    mapper: Mapper = map,
) -> dict[str, Any]:
    """Generate a set into a folder, and return its manifest. `advance` is called after each trajectory.

    The files take their places only once all are written, so an interruption leaves what was there.
    """
    recipe = {
        "format": FORMAT,
        "prompt_version": PROMPT_VERSION,
        "design": json.loads(json.dumps(asdict(design))) | {"intermediate_states": intermediate_states},
    }
    if not replace and any((folder / name).exists() for name in _FILES) and not _made_by(folder, recipe):
        raise Conflict(f"{folder} already holds another set. Choose another folder, or pass --force to replace it.")
    with whole_files(folder) as draft:
        manifest = recipe | _write_lines(design, draft, intermediate_states, advance, mapper)
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", newline="\n")
    if CHAT not in manifest["sha256"]:
        (folder / CHAT).unlink(missing_ok=True)
    return manifest


def _made_by(folder: Path, recipe: dict[str, Any]) -> bool:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return all(manifest[key] == value for key, value in recipe.items())
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _write_lines(
    design: Design, folder: Path, intermediate_states: bool, advance: Callable[[], object], mapper: Mapper
) -> dict[str, Any]:
    digests = {name: hashlib.sha256() for name in (ROWS, TRAJECTORIES, *[CHAT] * (design.split == "train"))}
    trajectories: Counter[str] = Counter()
    failed_filters = {}
    (folder / ROWS).parent.mkdir()
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("wb")) for name in digests}

        def write(name: str, document: object) -> None:
            line = _compact(document) + b"\n"
            files[name].write(line)
            digests[name].update(line)

        for trajectory, faults in design.trajectories(mapper=mapper):
            write(TRAJECTORIES, trajectory.to_json())
            for instance in instances(trajectory, design.history_lengths):
                write(ROWS, row(instance))
                if CHAT in files:
                    write(CHAT, chat_example(instance, intermediate_states=intermediate_states))
            trajectories.update([*trajectory.views, "all"])
            if faults:
                failed_filters[trajectory.id] = faults
            advance()
    cuts = len(set(design.history_lengths))
    return {
        "views": {view: {"trajectories": count, "instances": count * cuts} for view, count in trajectories.items()},
        "failed_filters": failed_filters,
        "sha256": {name: digest.hexdigest() for name, digest in digests.items()},
    }
