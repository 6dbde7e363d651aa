"""Scoring one response against its reference."""

import operator
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_schema.grid.scores import AnswerScore, AnswerStatus
from cubemark_tracks.grid.answers import Extraction, ends_inside_cells, extract, forgiven_cells
from cubemark_tracks.grid.bulk_states import Listing, usual_listing
from cubemark_tracks.grid.worlds import State, World

_JSON_WHITESPACE = " \t\r\n"


class ScoredAnswer(NamedTuple):
    score: AnswerScore
    state: State | None
    """The state that the response gives, if it is valid."""


def score_answer(
    world: World, initial: State, reference: State, response: str | None, *, hit_token_limit: bool = False
) -> ScoredAnswer:
    """Any text can be scored. A response of None is a missing answer."""
    text = response or ""
    found = extract(text, partial(usual_listing, world))
    state, error = _read(world, found)
    changed = bytes(map(operator.ne, initial, reference))
    size, changed_cells = world.size, changed.count(1)
    exact = state == reference
    status: AnswerStatus = "valid"
    if state is None:
        status = "missing" if response is None else "invalid" if text.strip() else "empty"
    score = AnswerScore(
        answer_status=status,
        extraction_method=found.method,
        extraction_applied=found.method != "none",
        valid_json=found.answer is not None,
        valid_state=state is not None,
        canonical_format=state is not None and _in_order(found),
        em=exact,
        strict_em=exact and found.method == "none" and text.strip(_JSON_WHITESPACE) == text.strip(),
        total_cells=size,
        changed_cells=changed_cells,
        copy_baseline_em=not changed_cells,
        copy_baseline_cell_accuracy=(size - changed_cells) / size,
        zero_baseline_em=not any(reference),
        zero_baseline_cell_accuracy=reference.count(0) / size,
        score_error=error,
        forgiving_em=exact or (state is None and forgiven_state(world, text) == reference),
        cut_off=state is None and (hit_token_limit or ends_inside_cells(text)),
        **({} if state is None else _cell_scores(state, reference, changed)),
    )
    return ScoredAnswer(score, state)


def answered_state(world: World, response: str) -> State | None:
    """The state that the official reader finds, if it is valid."""
    return _read(world, extract(response, partial(usual_listing, world)))[0]


def forgiven_state(world: World, response: str) -> State | None:
    """The state that the forgiving reader finds, if it is valid."""
    if (cells := forgiven_cells(response)) is None:
        return None
    return _read(world, Extraction("none", {"cells": [list(cell) for cell in cells]}))[0]


def _read(world: World, found: Extraction) -> tuple[State | None, str | None]:
    if found.answer is None:
        return None, "The response does not end with a complete JSON object."
    if isinstance(found.answer, Listing):
        return found.answer.state, None
    try:
        return world.state_from_json(found.answer), None
    except BadInput as error:
        return None, str(error)
    except RecursionError:  # JSON that could just be read can be too deep to quote.
        return None, "The cells are nested too deeply."


def _in_order(found: Extraction) -> bool:
    if isinstance(found.answer, Listing):
        return found.answer.in_order
    return found.answer is not None and found.answer["cells"] == sorted(found.answer["cells"])


def _cell_scores(state: State, reference: State, changed: bytes) -> dict[str, Any]:
    """`changed` has 1 for each cell in which the reference differs from the initial state."""
    wrong = b"" if state == reference else bytes(map(operator.ne, state, reference))
    wrong_cells, wrong_changed, changed_cells = wrong.count(1), sum(compress(changed, wrong)), changed.count(1)
    return {
        "wrong_cells": wrong_cells,
        "wrong_changed_cells": wrong_changed,
        "wrong_unchanged_cells": wrong_cells - wrong_changed,
        "cell_accuracy": _accuracy(wrong_cells, len(state)),
        "changed_cell_accuracy": _accuracy(wrong_changed, changed_cells),
        "unchanged_cell_accuracy": _accuracy(wrong_cells - wrong_changed, len(state) - changed_cells),
    }


def _accuracy(wrong: int, cells: int) -> float | None:
    return (cells - wrong) / cells if cells else None
