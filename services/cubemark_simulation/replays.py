"""Trajectories, laid out for a person to step through."""

from cubemark_schema.errors import TooLarge
from cubemark_schema.grid.play import FamilyCard, Replay, ReplayStep
from cubemark_simulation.narration import narrate
from cubemark_tracks.grid.families import FAMILIES, Family
from cubemark_tracks.grid.prompts import worked_example
from cubemark_tracks.grid.trajectories import Trajectory

MAX_CELLS = 16_384
MAX_CELL_EVENTS = 2**22
"""Cells times events, which bounds the work and the size of a replay."""

_EXAMPLE_VALUES = ((0, 1, 2, 3), (0, 1, 2, 4))


def replay_of(trajectory: Trajectory) -> Replay:
    world, events = trajectory.world, trajectory.events
    if world.size > MAX_CELLS or world.size * len(events) > MAX_CELL_EVENTS:
        raise TooLarge(
            f"A replay shows up to {MAX_CELLS:,} cells, and {MAX_CELL_EVENTS:,} cells times events. This world has "
            f"{world.size:,} cells and {len(events):,} events; `cubemark grid simulate` gives its final state."
        )
    steps = [
        ReplayStep(
            event=dict(event),
            words=narrate(event, world),
            named=[world.index(argument) for argument in event.values() if isinstance(argument, (list, tuple))],
            changes=sorted(step.changes.items()),
        )
        for event, step in zip(events, trajectory.steps(), strict=True)
    ]
    return Replay(
        family=trajectory.family,
        rule=FAMILIES[trajectory.family].rule_text(world),
        shape=list(world.shape),
        values=list(world.values),
        initial=list(trajectory.initial),
        steps=steps,
    )


def card_of(family: Family) -> FamilyCard:
    """With the worked example that models are shown."""
    example = next(filter(None, (worked_example(family.id, values) for values in _EXAMPLE_VALUES)))
    return FamilyCard(
        family=family.id,
        title=family.title,
        summary=family.summary,
        example=replay_of(Trajectory("example", family.id, example.world, example.before, (example.event,))),
    )
