"""A reward for reinforcement learning."""

import json
from collections.abc import Mapping
from operator import ne
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_tracks.completions import Completion, reply_text
from cubemark_tracks.grid.scores import answered_state
from cubemark_tracks.grid.worlds import World
from cubemark_tracks.reasoning import without_reasoning


def grid_reward(response: Completion, row: Mapping[str, Any], *, partial: bool = False) -> float:
    """1.0 if the response is an exact match, else 0.0. No response raises an error.

    Args:
        response: The model's whole reply, as text or as chat messages. Its thinking is left out.
        row: A line of a set's `data/benchmark.jsonl`. Only `instance_json` and `reference_json` are read.
        partial: Give a valid but wrong answer `1 - wrong cells / changed cells`, or 0.0 if that is less. Unlike cell
            accuracy, this pays nothing for copying the initial state.

    Raises:
        BadInput: The row is not a row of a set.
    """
    try:
        instance, reference = json.loads(row["instance_json"]), json.loads(row["reference_json"])
        world = World.from_json(instance["world"])
        initial, final = world.state_from_json(instance["initial"]), world.state_from_json(reference["final_state"])
    except (LookupError, TypeError, ValueError):
        raise BadInput("row must be a line of data/benchmark.jsonl, with instance_json and reference_json.") from None
    if (answer := answered_state(world, without_reasoning(reply_text(response)))) is None:
        return 0.0
    return (
        partial_credit(sum(map(ne, answer, final)), sum(map(ne, initial, final))) if partial else float(answer == final)
    )


def partial_credit(wrong_cells: int | None, changed_cells: int) -> float:
    """`wrong_cells` is None for an answer that is no valid state."""
    if wrong_cells is None:
        return 0.0
    return 1.0 if wrong_cells == 0 else max(0.0, 1 - wrong_cells / max(changed_cells, 1))
