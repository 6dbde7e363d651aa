"""Generating one trajectory, by Grid-Bench's published method.

Random events soon empty a world, fill it or undo each other. So each is the best of several candidates: near the
target size, keeping the density in its band, and not returning to a recent state. A history that still goes wrong is
started again.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice
from typing import Literal, NamedTuple, get_args

from cubemark_schema.errors import BadInput
from cubemark_simulation.recipes import RECIPES, STANDARD_SHAPES, Recipe
from cubemark_simulation.situations import PUBLISHED_EVENTS, Situation
from cubemark_tracks.draws import Draws, digest
from cubemark_tracks.grid.events import SET, Event
from cubemark_tracks.grid.families import FAMILIES, family_named
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_tracks.grid.worlds import State, World

Split = Literal["test", "train", "practice"]

MIN_CELLS, MAX_CELLS = 8, 4096
MAX_EVENTS = 4096
TRIES = 8

_PLANNING_BLOCK = 8
_DENSITY_MARGIN = 0.4
_DENSITY_LIMITS = (0.02, 0.98)


@dataclass(frozen=True)
class Condition:
    family: str
    shape: tuple[int, ...]
    workload: int

    @classmethod
    def of(cls, family: str, shape: Sequence[int], workload: int | None = None) -> "Condition":
        """Check a user's choice. The workload defaults to the family's own, scaled to the shape."""
        recipe = RECIPES[family_named(family).id]
        world = World.of(shape, recipe.values)
        if not MIN_CELLS <= world.size <= MAX_CELLS:
            raise BadInput(f"A generated world has {MIN_CELLS} to {MAX_CELLS:,} cells, not {world.size:,}.")
        return cls(family, world.shape, workload or recipe.workload_in(world.shape))

    @property
    def name(self) -> str:
        tier = "M" if self.shape in STANDARD_SHAPES else "x".join(map(str, self.shape))
        return f"{self.family}/{tier}/d{len(self.shape)}/w{self.workload}"


class History(NamedTuple):
    world: World
    initial: State
    events: tuple[Event, ...]
    faults: list[str]
    """The filters that it fails."""


def split_of(initial: Sequence[int]) -> Split:
    """Every starting state belongs to one split, so no seed can put a trajectory in two."""
    splits: tuple[Split, ...] = get_args(Split)
    return splits[digest(*initial) % len(splits)]


def generate(
    condition: Condition, split: Split, seed: int, number: int, length: int, *, alone: bool = False
) -> History:
    """The first try that passes every filter, or else the one that fails fewest.

    A set's history is the start of one of the published length. A history that stands `alone` is made no longer than
    it has to be.
    """
    judged = length if alone else max(length, PUBLISHED_EVENTS)
    tries = []
    for attempt in range(TRIES):
        draws = Draws(condition.name, split, seed, number, judged, attempt)
        tries.append(_history(condition, split, judged, draws))
        if not tries[-1].faults:
            break
    best = min(tries, key=lambda history: len(history.faults))
    return best._replace(events=best.events[:length])


def practice_trajectory(family: str, shape: Sequence[int], seed: int, length: int) -> Trajectory:
    """A fresh trajectory to practise on, which is in no test or training set. A small one takes milliseconds."""
    return single_trajectory(Condition.of(family, shape), "practice", seed, 0, length)


def single_trajectory(condition: Condition, split: Split, seed: int, number: int, length: int) -> Trajectory:
    if not 0 <= length <= MAX_EVENTS:
        raise BadInput(f"A history has 0 to {MAX_EVENTS:,} events, not {length:,}.")
    world, initial, events, _ = generate(condition, split, seed, number, length, alone=True)
    return Trajectory(
        f"{condition.name}/{split}/{seed}", condition.family, world, initial, events, condition.workload, ()
    )


_Rank = tuple[bool, bool, float]
"""Whether an event returns to a recent state, whether it is of the wrong kind, and its cost. Lower is better."""
_IDEAL: _Rank = (False, False, 0)
_UNUSABLE: _Rank = (True, True, math.inf)


class _Option(NamedTuple):
    arguments: tuple[int, ...]
    changes: dict[int, int]
    size: int
    rank: _Rank


def _history(condition: Condition, split: Split, length: int, draws: Draws) -> History:
    recipe, operation = RECIPES[condition.family], FAMILIES[condition.family].operation
    world = World(condition.shape, recipe.values)
    initial = _start(recipe, world, condition.workload, split, draws)
    now = Situation(world, initial, condition.workload, draws)
    plan = _plan(recipe.no_op_rate, draws)
    events, chosen, densities = [], [], [now.density]
    for t in range(length):
        option = None if _due(recipe.set_rate, t, t + 1) else _choose(condition.family, now, next(plan))
        if option:
            chosen.append(option)
            events.append(operation.event(world, option.arguments))
            now.apply(option.changes)
        else:
            cell, value = _edit(recipe, now)
            events.append(SET.event(world, (cell, value)))
            now.apply({cell: value})
        densities.append(now.density)
    return History(world, initial, tuple(events), list(_faults(recipe, condition.workload, chosen, densities)))


def _start(recipe: Recipe, world: World, workload: int, split: Split, draws: Draws) -> State:
    while True:
        filled = round(draws.between(*recipe.density) * world.size)
        if split_of(cells := recipe.start(world, filled, workload, draws)) == split:
            return tuple(cells)


def _due(rate: Fraction, after: int, until: int) -> int:
    """How many of the things that happen at a steady rate fall in a stretch of events."""
    times, events = rate.as_integer_ratio()
    return until * times // events - after * times // events


def _plan(no_op_rate: Fraction, draws: Draws) -> Iterator[bool]:
    """For each of the family's own events, whether it should change something. The first always should."""
    for first in count(0, _PLANNING_BLOCK):
        block = range(first, first + _PLANNING_BLOCK)
        no_ops = set(islice(draws.shuffled(filter(None, block)), _due(no_op_rate, block.start, block.stop)))
        yield from (place not in no_ops for place in block)


def _edit(recipe: Recipe, now: Situation) -> tuple[int, int]:
    low, high = recipe.density
    if now.density > high:
        return now.draws.choice(now.occupied_cells()), 0
    return recipe.edit(now, now.density < low)


def _choose(family: str, now: Situation, changing: bool) -> _Option | None:
    """The best candidate, if the world offers any. They come in random order, so the first of equals is a fair pick."""
    recipe, rule = RECIPES[family], FAMILIES[family].operation.rule
    best, to_beat, has_kind = None, _UNUSABLE, False
    forecast = recipe.forecaster(now) if recipe.forecaster else None
    density_cost = _density_cost(recipe, now.density)
    for kind in (changing, not changing):
        for arguments in recipe.propose(now, recipe.candidate_count, kind):
            if forecast:
                will_change, least_size = forecast(*arguments)
                has_kind |= will_change == changing
                least_cost = _size_cost(max(least_size, now.workload), now.workload, recipe.tolerance) + density_cost
                if (False, will_change != changing, least_cost) >= to_beat:
                    continue
            changes, scan = rule(now.world, now.cells, *arguments)
            has_kind |= bool(changes) == changing
            size = recipe.region(now, *arguments) if recipe.region else scan
            if (rank := _rank(recipe, now, changes, size, changing, to_beat)) < to_beat:
                best, to_beat = _Option(arguments, changes, size, rank), rank
                if rank == _IDEAL:
                    return best
        if has_kind:
            break
    return best


def _rank(recipe: Recipe, now: Situation, changes: dict[int, int], size: int, changing: bool, to_beat: _Rank) -> _Rank:
    """The dearer parts of a rank are worked out only while the event may still win."""
    # One feeble event rejects a history, and among thousands there would nearly always be one.
    wrong_kind = bool(changes) != changing or (now.prolonged and _feeble(recipe, changes, size))
    cost = _size_cost(size, now.workload, recipe.tolerance)
    if (False, wrong_kind, cost) >= to_beat:
        return _UNUSABLE
    cost += _density_cost(recipe, now.occupied_after(changes) / now.world.size)
    if (False, wrong_kind, cost) >= to_beat:
        return _UNUSABLE
    return now.would_return(changes), wrong_kind, cost


def _density_cost(recipe: Recipe, density: float) -> float:
    low, high = recipe.density
    return 0 if low <= density <= high else 2 * max(low - density, density - high) / (high - low)


def _feeble(recipe: Recipe, changes: dict[int, int], size: int) -> bool:
    return recipe.region is not None and 10 * len(changes) < size


@lru_cache(2**14)
def _size_cost(size: int, workload: int, tolerance: float) -> float:
    excess = max(size, workload) / min(size, workload) / (1 + tolerance)
    # The last bit of math.log depends on the platform, and could decide a choice. Decimal's is correctly rounded.
    context = Context(prec=20)
    return float(context.ln(context.create_decimal_from_float(excess))) if excess > 1 else 0.0


def _faults(recipe: Recipe, workload: int, chosen: list[_Option], densities: list[float]) -> Iterator[str]:
    if min(densities) < max(recipe.density[0] - _DENSITY_MARGIN, _DENSITY_LIMITS[0]):
        yield "the world empties"
    if max(densities) > min(recipe.density[1] + _DENSITY_MARGIN, _DENSITY_LIMITS[1]):
        yield "the world fills up"
    if any(_feeble(recipe, option.changes, option.size) for option in chosen):
        yield "an event changes under a tenth of its region"
    if not workload * len(chosen) / 2 <= sum(option.size for option in chosen) <= 2 * workload * len(chosen):
        yield "the mean event is under half or over twice the workload"
    if 2 * sum(bool(option.changes) for option in chosen) < len(chosen):
        yield "most events change nothing"
    if 2 * sum(option.rank[1] for option in chosen) > len(chosen):
        yield "most events are not of their planned kind"
