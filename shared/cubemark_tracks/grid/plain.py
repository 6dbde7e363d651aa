"""A second simulator, written to be obviously right. It shares no code with the first, so it can check it.

A grid is a dictionary from every coordinate to its value. Events are taken to be valid: `simulator` refuses the others.
"""

import itertools
from collections.abc import Sequence
from typing import Any

Point = tuple[int, ...]
Grid = dict[Point, int]
Event = dict[str, Any]


def replay(
    shape: Sequence[int], values: Sequence[int], initial: Sequence[int], events: Sequence[Event]
) -> tuple[tuple[int, ...], list[dict[str, int]]]:
    """The final state, flat and row-major like `initial`, and each event's `{"scan", "effect"}`."""
    points = list(itertools.product(*(range(side) for side in shape)))
    grid = dict(zip(points, initial, strict=True))
    workloads = []
    for event in events:
        writes, scan = _RULES[event["op"]](grid, event, len(values))
        workloads.append({"scan": scan, "effect": sum(grid[x] != value for x, value in writes.items())})
        grid = grid | writes
    return tuple(grid[x] for x in points), workloads


def _shifted(x: Point, axis: int, by: int) -> Point:
    return (*x[:axis], x[axis] + by, *x[axis + 1 :])


def _neighbours(grid: Grid, x: Point) -> list[Point]:
    return [y for axis in range(len(x)) for by in (-1, 1) if (y := _shifted(x, axis, by)) in grid]


def _ball(grid: Grid, event: Event) -> list[Point]:
    return [x for x in grid if sum(abs(i - j) for i, j in zip(x, event["a"], strict=True)) <= event["r"]]


def _walk(grid: Grid, start: Point, over: set[int], steps: int) -> set[Point]:
    reached, newest = {start}, {start}
    while newest and steps:
        newest = {y for x in newest for y in _neighbours(grid, x) if grid[y] in over} - reached
        reached |= newest
        steps -= 1
    return reached


def _component(grid: Grid, p: Point) -> tuple[set[Point], set[Point]]:
    component = _walk(grid, p, {grid[p]}, len(grid))
    return component, {y for x in component for y in _neighbours(grid, x)} - component


def _sum_around(grid: Grid, x: Point) -> int:
    return grid[x] + sum(grid[y] for y in _neighbours(grid, x))


def _set(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    return {tuple(event["p"]): event["v"]}, 1


def _paint(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    ball = _ball(grid, event)
    return {x: event["v"] for x in ball if grid[x] == event["u"]}, len(ball)


def _reflect(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    axis, lo, hi = event["axis"], event["lo"], event["hi"]
    box = list(itertools.product(*(range(low, high + 1) for low, high in zip(lo, hi, strict=True))))
    return {x: grid[(*x[:axis], lo[axis] + hi[axis] - x[axis], *x[axis + 1 :])] for x in box}, len(box)


def _stencil(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    ball = _ball(grid, event)
    return {x: _sum_around(grid, x) % count for x in ball}, sum(1 + len(_neighbours(grid, x)) for x in ball)


def _mix(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    p = tuple(event["p"])
    if grid[p] == 0:
        return {}, 1
    region = _walk(grid, p, set(range(1, count)), event["r"])
    writes = {x: 1 + _sum_around(grid, x) % (count - 1) for x in region}
    return writes, sum(1 + len(_neighbours(grid, x)) for x in region)


def _relabel(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    component, boundary = _component(grid, tuple(event["p"]))
    value: int = event["v"]
    return dict.fromkeys(component, value), len(component) + len(boundary)


def _layer(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    p = tuple(event["p"])
    if grid[p] == 0:
        return {}, 1
    component, boundary = _component(grid, p)
    if event["s"] == 1:
        writes = {x: grid[p] for x in boundary if grid[x] == 0}
    else:
        writes = {x: 0 for x in component if any(grid[y] == 0 for y in _neighbours(grid, x))}
    return writes, len(component) + len(boundary)


def _move(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    axis, direction = event["axis"], event["direction"]
    movers = sorted((x for x in grid if grid[x] == event["v"]), key=lambda x: -direction * x[axis])
    now, looks = dict(grid), 0
    for x in movers:
        for _ in range(event["k"]):
            ahead = _shifted(x, axis, direction)
            if ahead not in now:
                break
            looks += 1
            if now[ahead] != 0:
                break
            now[x], now[ahead] = 0, event["v"]
            x = ahead
    return now, len(movers) + looks


def _compress(grid: Grid, event: Event, count: int) -> tuple[Grid, int]:
    axis, direction = event["axis"], event["direction"]
    writes = {}
    for end in [x for x in grid if _shifted(x, axis, direction) not in grid]:
        line = [end]
        while (behind := _shifted(line[-1], axis, -direction)) in grid:
            line.append(behind)
        waiting = [grid[x] for x in line if grid[x] != 0]
        for x in line:
            writes[x] = waiting.pop(0) if waiting else 0
            if waiting and waiting[0] == writes[x]:
                writes[x] += waiting.pop(0)
    return writes, len(grid)


_RULES = {
    "SET": _set,
    "PAINT": _paint,
    "REFLECT": _reflect,
    "STENCIL": _stencil,
    "MIX": _mix,
    "RELABEL": _relabel,
    "LAYER": _layer,
    "MOVE": _move,
    "COMPRESS": _compress,
}
