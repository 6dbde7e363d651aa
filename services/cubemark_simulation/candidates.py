"""For each family, the events that the generator chooses among.

Each function gives up to `count` candidates in random order, as the arguments of the family's rule. They are made on
demand, because the generator stops at the first that is as good as can be. `changing` is the kind that is wanted; a
function that cannot aim at a kind ignores it.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import islice, product
from operator import itemgetter

from cubemark_simulation.situations import Component, Situation
from cubemark_tracks.grid.families.mix import rings
from cubemark_tracks.grid.worlds import World

Candidates = Iterator[tuple[int, ...]]
Proposer = Callable[[Situation, int, bool], Candidates]
Forecast = Callable[..., tuple[bool, int]]
"""Takes a candidate's arguments. Gives whether it would change anything, and a size that it would at least have."""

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
    reaches = sorted(
        map(_best_reaches(now.world, now.workload, bytes(map(bool, now.cells))), anchors), key=itemgetter(0)
    )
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
    return islice(now.draws.shuffled(_moves(now.world, frozenset(now.cells))), count)


def move_forecaster(now: Situation) -> Forecast:
    """Steps all movers at once, as the bytes of one integer, and stops each at any cell that was occupied before.

    The real rule lets a mover follow one that has left, so it looks at these cells and perhaps more.
    """
    cells = bytes(now.cells)
    holding = {value: int.from_bytes(cells.translate(_marking(value)), "little") for value in now.world.values}
    ways, empty = _ways(now.world), holding[0]

    def forecast(axis: int, direction: int, k: int, v: int) -> tuple[bool, int]:
        with_room, shift = ways[axis, direction]
        movers = holding[v]
        looks, moves = movers.bit_count(), False
        for _ in range(k):
            movers &= with_room
            looks += movers.bit_count()
            if not (movers := (movers << shift if direction == 1 else movers >> shift) & empty):
                break
            moves = True
        return moves, looks

    return forecast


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


@lru_cache(64)
def _moves(world: World, present: frozenset[int]) -> list[tuple[int, ...]]:
    return [
        (axis, direction, k, v)
        for axis, side in enumerate(world.shape)
        for direction, k, v in product((1, -1), range(1, min(_LONGEST_MOVE, side - 1) + 1), sorted(present - {0}))
    ]


@cache
def _marking(value: int) -> bytes:
    """The table that translates a value to 1, and every other to 0."""
    return bytes(other == value for other in range(256))


@lru_cache(64)
def _ways(world: World) -> dict[tuple[int, int], tuple[int, int]]:
    """For each axis and direction: a byte of 1 for each cell that has another beyond it, and the bits in one step."""
    ways = {}
    for axis, (side, stride) in enumerate(zip(world.shape, world.geometry.strides, strict=True)):
        for direction, edge in ((1, side - 1), (-1, 0)):
            with_room = bytes(coordinate[axis] != edge for coordinate in world.geometry.coordinates)
            ways[axis, direction] = int.from_bytes(with_room, "little"), 8 * stride
    return ways


@lru_cache(8)
def _best_reaches(world: World, workload: int, occupied: bytes) -> Callable[[int], tuple[int, int, int]]:
    """For a cell: how near to the workload a MIX there can come, with which reach, and the cell.

    That depends only on which cells are occupied, and no MIX changes those, so the answers serve for several events.
    """

    @cache
    def best_reach(p: int) -> tuple[int, int, int]:
        size, best = 1, (workload - 1, 0, p)
        for r, ring in enumerate(rings(world, occupied, p), 1):
            size += len(ring)
            if abs(size - workload) < best[0]:
                best = abs(size - workload), r, p
            if size >= workload:
                break
        return best

    return best_reach


def _components(now: Situation) -> list[Component]:
    """Each nonzero component with its boundary, nearest the workload first."""
    found = []
    seen: set[int] = set()
    for cell in now.occupied_cells():
        if cell not in seen:
            found.append(now.component(cell))
            seen.update(found[-1][0])
    return sorted(now.draws.shuffled(found), key=lambda parts: abs(len(parts[0]) + len(parts[1]) - now.workload))
