"""Ways to choose a SET event, as its cell and value, when the world is not too dense."""

from collections.abc import Callable

from cubemark_simulation.situations import Situation
from cubemark_simulation.starts import new_tile

Edit = Callable[[Situation, bool], tuple[int, int]]
"""Takes the situation, and whether the world is sparser than its density band."""


def steady(now: Situation, sparse: bool) -> tuple[int, int]:
    cell = _any_cell(now, sparse)
    return cell, now.draws.choice([value for value in now.world.values if value != now.cells[cell]])


def distinct(now: Situation, sparse: bool) -> tuple[int, int]:
    """Prefers a value that joins no component."""
    cell = _any_cell(now, sparse)
    others = [value for value in now.world.values if value != now.cells[cell]]
    beside = {now.cells[other] for other in now.world.geometry.neighbours[cell]}
    return cell, now.draws.choice([value for value in others if value and value not in beside] or others)


def spawn(now: Situation, sparse: bool) -> tuple[int, int]:
    return now.draws.choice(now.empty_cells()), new_tile(now.draws)


def _any_cell(now: Situation, sparse: bool) -> int:
    return now.draws.choice(now.empty_cells()) if sparse else now.draws.below(now.world.size)
