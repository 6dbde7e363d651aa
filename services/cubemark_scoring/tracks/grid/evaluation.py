"""Evaluating files of grid predictions, with no database."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from cubemark_schema.grid.scores import GridComparison, GridScore, GridSummary
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_tracks.grid.dataset import DatasetRow, View, in_view, verify_reference
from cubemark_tracks.grid.evaluation import (
    OUR_SCORE_KEYS,
    QUICK_SEARCH_EVENTS,
    Miss,
    diagnose_rows,
    grid_bench_summary,
    score_rows,
    seems_for_another_set,
)
from cubemark_tracks.grid.predictions import read_predictions
from cubemark_tracks.grid.summaries import compare, summarise

MAX_FILE_BYTES = 2000 * MEGABYTE

Counted = Callable[[Iterable[Any], int, str], Iterator[Any]]
"""Passes items through while it shows progress. It is given their number, and what to call them."""


@dataclass(frozen=True)
class Evaluation:
    predictions: Path
    against: Path | None
    view: View
    n_ignored_outside_view: int
    scores: list[GridScore]
    summary: GridSummary
    comparison: GridComparison | None
    misses: list[Miss]
    warnings: list[str]

    @property
    def causes(self) -> Counter[str]:
        return Counter(miss.diagnosis.cause for miss in self.misses)

    @cached_property
    def document(self) -> dict[str, Any]:
        """`summary.json`. All that Grid-Bench lacks is under one key, so its own keys can be compared whole."""
        comparison = self.comparison.model_dump() if self.comparison else None
        ours = self.summary.model_dump() | {
            "causes": dict(self.causes),
            "comparison": comparison,
            "warnings": self.warnings,
        }
        return grid_bench_summary(self.scores, self.view, self.n_ignored_outside_view) | {"cubemark": ours}

    def files(self) -> dict[str, str]:
        """The text of each result file, by its name."""
        return {
            "scores.jsonl": _lines(score.model_dump(exclude=OUR_SCORE_KEYS) for score in self.scores),
            "summary.json": json.dumps(self.document, indent=2) + "\n",
            "diagnoses.jsonl": _lines(_diagnoses(self)),
        }


def evaluate_files(
    every_row: Sequence[DatasetRow],
    data: Path,
    predictions: Path,
    view: View,
    *,
    against: Path | None,
    verify: bool,
    diagnose_all: bool,
    counted: Counted,
) -> Evaluation:
    """`every_row` is the set that was read from `data`."""
    rows, known = in_view(every_row, view), {row.public_id for row in every_row}

    def read(file: Path) -> dict[str, str]:
        return read_predictions(read_text(file, MAX_FILE_BYTES), known, str(file))

    responses = read(predictions)
    other_scores = None if against is None else score_rows(rows, read(against))[0]
    if verify:
        for row in counted(every_row, len(every_row), "histories replayed"):
            verify_reference(row)
    scores, wrong = score_rows(rows, responses)
    misses = diagnose_rows(rows, wrong, math.inf if diagnose_all else QUICK_SEARCH_EVENTS)
    if diagnose_all:
        misses = counted(misses, len(wrong), "wrong grids diagnosed")
    return Evaluation(
        predictions=predictions,
        against=against,
        view=view,
        n_ignored_outside_view=len(responses.keys() - {row.public_id for row in rows}),
        scores=scores,
        summary=summarise(scores),
        comparison=None if other_scores is None else compare(scores, other_scores),
        misses=sorted(misses, key=lambda miss: len(miss.row.events)),
        warnings=[
            f"{file} seems to answer another set than {data}: nothing in it is exact, and even after the shortest "
            "history it is further off than an empty grid. Grid-Bench's set and ours of every seed have the same ids. "
            "Check that --data is the set that the model was shown."
            for file, found in ((predictions, scores), (against, other_scores))
            if found and seems_for_another_set(found)
        ],
    )


def _diagnoses(evaluation: Evaluation) -> Iterable[dict[str, Any]]:
    found = {miss.row.public_id: miss.diagnosis for miss in evaluation.misses}
    for score in evaluation.scores:
        if not score.em:
            record = score.model_dump(include={"public_id", "answer_status", "score_error", *OUR_SCORE_KEYS})
            yield record | (found[score.public_id].model_dump() if score.valid_state else {})


def _lines(records: Iterable[dict[str, Any]]) -> str:
    encode = json.JSONEncoder(sort_keys=True, check_circular=False).encode
    return "".join(f"{encode(record)}\n" for record in records)
