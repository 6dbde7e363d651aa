"""For each family, the events that the generator chooses among.

Each function gives up to `count` candidates in random order, as the arguments of the family's rule. They are made on
demand, because the generator stops at the first that is as good as can be. `changing` is the kind that is wanted; a
function that cannot aim at a kind ignores it.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, product

from cubemark_simulation.situations import Situation
from cubemark_tracks.grid.families.mix import rings
from cubemark_tracks.grid.worlds import World

Candidates = Iterator[tuple[int, ...]]
Proposer = Callable[[Situation, int, bool], Candidates]

_BOX_TOLERANCE = 1.25
_DELETION_CHANCE = 0.15
_LONGEST_MOVE = 4


def paint(now: Situation, count: int, changing: bool) -> Candidates:
    values = now.world.values
    rarest_first = sorted(now.draws.shuffled(values[1:]), key=now.cells.count)
    for centre, radius in stencil(now, count, changing):
        present = {now.cells[cell] for cell in now.world.geometry.ball(centre, radius)}
        if sources := [value for value in values if (value in present) == changing]:
            u = now.draws.choice(sources)
            if now.draws.chance(0.5):
                yield centre, radius, u, next(value for value in rarest_first if value != u)
            else:
                yield centre, radius, u, now.draws.choice([value for value in values if value != u])


def stencil(now: Situation, count: int, changing: bool) -> Candidates:
    radius = _radius(now.world, now.workload)
    for _ in range(count):
        yield now.draws.below(now.world.size), max(0, radius - 1 + now.draws.below(3))


def reflect(now: Situation, count: int, changing: bool) -> Candidates:
    for _ in range(count):
        sides = now.draws.choice(_box_shapes(now.world, now.workload))
        axis = now.draws.choice([axis for axis, side in enumerate(sides) if side > 1])
        low = [now.draws.below(length - side + 1) for length, side in zip(now.world.shape, sides, strict=True)]
        high = [first + side - 1 for first, side in zip(low, sides, strict=True)]
        yield axis, now.world.index(high), now.world.index(low)


def mix(now: Situation, count: int, changing: bool) -> Candidates:
    anchors = islice(now.draws.shuffled(now.occupied_cells()), 2 * count)
    reaches = sorted(((*_best_reach(now, p), p) for p in anchors), key=lambda reach: reach[0])
    for _, r, p in now.draws.shuffled(reaches[:count]):
        yield p, r


def relabel(now: Situation, count: int, changing: bool) -> Candidates:
    for inside, boundary in now.draws.shuffled(_components(now)[:count]):
        p = now.draws.choice(inside)
        taken = {now.cells[cell] for cell in (p, *boundary)}
        free = [value for value in now.world.values[1:] if value not in taken]
        joining = sorted(taken - {0, now.cells[p]})
        if not changing:
            yield p, now.cells[p]
        elif now.prolonged and joining and len(inside) + len(boundary) < now.workload:
            # SET chips away at components, so they crumble over a long history unless some are joined again.
            yield p, now.draws.choice(joining)
        elif 4 * len(inside) <= now.occupied and (not free or now.draws.chance(_DELETION_CHANCE)):
            yield p, 0
        elif free:
            yield p, now.draws.choice(free)


def layer(now: Situation, count: int, changing: bool) -> Candidates:
    components = []
    for inside, boundary in _components(now):
        enclosed = all(now.cells[cell] for cell in boundary)
        large = 2 * (len(inside) + len(boundary)) >= now.workload
        if (changing and not enclosed) or (not changing and enclosed and large):
            components.append((inside, boundary))
    for (inside, _), sign in now.draws.shuffled(product(components[:count], (1, -1))):
        yield now.draws.choice(inside), sign


def move(now: Situation, count: int, changing: bool) -> Candidates:
    present = sorted(set(now.cells) - {0})
    moves = [
        (axis, direction, k, v)
        for axis, side in enumerate(now.world.shape)
        for direction, k, v in product((1, -1), range(1, min(_LONGEST_MOVE, side - 1) + 1), present)
    ]
    return islice(now.draws.shuffled(moves), count)


def compress(now: Situation, count: int, changing: bool) -> Candidates:
    return now.draws.shuffled(product(range(now.world.dimension), (1, -1)))


@lru_cache(64)
def _radius(world: World, workload: int) -> int:
    """The radius at which a ball in the middle of the world is nearest the workload."""
    centre = world.index([side // 2 for side in world.shape])
    return min(range(sum(world.shape)), key=lambda radius: abs(len(world.geometry.ball(centre, radius)) - workload))


@lru_cache(64)
def _box_shapes(world: World, workload: int) -> list[tuple[int, ...]]:
    shapes = list(product(*(range(1, side + 1) for side in world.shape)))[1:]
    misfits = [max(math.prod(shape) / workload, workload / math.prod(shape)) for shape in shapes]
    most = max(_BOX_TOLERANCE, min(misfits))
    return [shape for shape, misfit in zip(shapes, misfits, strict=True) if misfit <= most]


def _best_reach(now: Situation, p: int) -> tuple[int, int]:
    """How near to the workload a MIX at `p` can come, and with which reach."""
    size, best = 1, (now.workload - 1, 0)
    for r, ring in enumerate(rings(now.world, now.cells, p), 1):
        size += len(ring)
        best = min(best, (abs(size - now.workload), r))
        if size >= now.workload:
            break
    return best


def _components(now: Situation) -> list[tuple[list[int], list[int]]]:
    """Each nonzero component with its boundary, nearest the workload first."""
    found = []
    seen: set[int] = set()
    for cell in now.occupied_cells():
        if cell not in seen:
            found.append(now.world.geometry.component(now.cells, cell))
            seen.update(found[-1][0])
    return sorted(now.draws.shuffled(found), key=lambda parts: abs(len(parts[0]) + len(parts[1]) - now.workload))
