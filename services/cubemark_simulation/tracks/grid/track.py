"""A private grid suite: the trajectories that `cubemark grid generate` makes from the same options."""

from collections.abc import Callable
from math import prod
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_schema.generated_suites import GridSuiteRequest
from cubemark_simulation.design import Design, doubling_lengths, families_named
from cubemark_simulation.situations import PUBLISHED_EVENTS
from cubemark_simulation.suites.parts import Generated, SimulationPart, check_limit

MAX_TASKS = 5_000
MAX_CELLS = 2_000_000
MAX_EVENTS = 250_000
MAX_WORK = 50_000_000
"""Cells times events, summed over the trajectories. The default options come to 3 million."""

_CURE = "Ask for fewer trajectories, smaller shapes or shorter histories, or use `cubemark grid generate`."


def count_tasks(request: GridSuiteRequest) -> int:
    design = _design(request, 0)
    sizes = [prod(group.condition.shape) for group in design.groups(request.view)]
    if not sizes:
        raise BadInput("These options have no `workload` view. It needs the shape 16x16 and a family with workloads.")
    lengths, cells = design.history_lengths, sum(sizes) * design.repeats
    trajectories = len(sizes) * design.repeats
    check_limit(trajectories * len(lengths), MAX_TASKS, "tasks", _CURE)
    check_limit(cells * len(lengths), MAX_CELLS, "cells in all its tasks", _CURE)
    check_limit(trajectories * sum(lengths), MAX_EVENTS, "events in all its tasks", _CURE)
    check_limit(cells * max(*lengths, PUBLISHED_EVENTS), MAX_WORK, "cells times events in its trajectories", _CURE)
    return trajectories * len(lengths)


def generate(request: GridSuiteRequest, seed: int, tell_progress: Callable[[float], None]) -> Generated:
    design = _design(request, seed)
    total, faulty = len(design.groups(request.view)) * design.repeats, 0
    made: list[Any] = []
    for trajectory, faults in design.trajectories(request.view):
        made.append(trajectory.to_json())
        faulty += bool(faults)
        tell_progress(len(made) / total)
    warning = (
        f"{faulty} of the trajectories failed a filter on every try. They are kept, and their answers are right. "
        "A larger shape avoids this."
    )
    return Generated({"trajectories": made, "history_lengths": [*design.history_lengths]}, (warning,) * bool(faulty))


def _design(request: GridSuiteRequest, seed: int) -> Design:
    history = request.history
    return Design(
        seed=seed,
        families=families_named(request.families) if request.families else Design.families,
        shapes=tuple(dict.fromkeys(map(tuple, request.shapes or Design.shapes))),
        history_lengths=doubling_lengths(history) if isinstance(history, int) else tuple(sorted(set(history))),
        repeats=request.trajectories,
    )


PART = SimulationPart(
    GridSuiteRequest,
    f"It may have {MAX_TASKS:,} tasks, with {MAX_CELLS:,} cells and {MAX_EVENTS:,} events in all. Cells times events, "
    f"summed over its trajectories, may come to {MAX_WORK:,}.",
    count_tasks,
    generate,
)
