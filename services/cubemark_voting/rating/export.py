"""The anonymised vote export, from which `cubemark rate` reproduces a board."""

import io
from collections.abc import Iterator, Sequence

import numpy as np

from cubemark_schema.text.csv_text import write_csv
from cubemark_voting.rating.log import Integers, VoteLog

WINNERS = ("model_a", "model_b", "tie", "both_bad")
"""By choice."""

_CHUNK_ROWS = 20_000


def export_votes(log: VoteLog) -> Iterator[str]:
    """A CSV file, in pieces. Voters, addresses and prompts are numbered afresh, and no time is given."""
    names = np.array(_as_cells(log.models), dtype=object)
    numbers = {
        "prompt_id": _renumbered(log.prompt),
        "voter_id": _renumbered(log.voter),
        "address_id": _renumbered(log.address),
        "blocks_a": log.left_blocks,
        "blocks_b": log.right_blocks,
    }
    known = {heading: column for heading, column in numbers.items() if column is not None}
    yield ",".join(["model_a", "model_b", "winner", *known]) + "\n"
    line = ",".join(["{}"] * (3 + len(known))) + "\n"
    for start in range(0, len(log), _CHUNK_ROWS):
        rows = slice(start, start + _CHUNK_ROWS)
        columns = [names[log.left[rows]], names[log.right[rows]], np.array(WINNERS, dtype=object)[log.choice[rows]]]
        columns += [column[rows] for column in known.values()]
        yield "".join(map(line.format, *(column.tolist() for column in columns)))


def _renumbered(ids: Integers | None) -> Integers | None:
    """From 1, in order of first appearance, so that a number says nothing of any other board or table."""
    if ids is None or not len(ids):
        return ids
    first_row = np.full(int(ids.max()) + 1, len(ids))
    np.minimum.at(first_row, ids, np.arange(len(ids)))
    return (first_row.argsort().argsort() + 1).astype(np.int32)[ids]


def _as_cells(texts: Sequence[str]) -> list[str]:
    """Quoted and made safe for spreadsheets once, rather than on each of millions of rows."""
    cells = []
    for text in texts:
        write_csv(file := io.StringIO(), ["text"], [{"text": text}])
        cells.append(file.getvalue().removeprefix("text\n").removesuffix("\n"))
    return cells
