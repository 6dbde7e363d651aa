"""The text that a model is given. Changing a word of it makes new tasks, so `PROMPT_VERSION` changes with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.events import Event
from cubemark_tracks.grid.families import family_for
from cubemark_tracks.grid.simulator import simulate
from cubemark_tracks.grid.worlds import State, World, compact_json

PROMPT_VERSION = "cubemark-grid-prompt/1"

SET_TEXT = "SET has a cell p and a value v. p becomes v, whatever it held. v may be 0, which empties it."

_INTRODUCTION = """\
Work out the final state of a grid after a list of events. The rules below decide the result exactly.
However you work, leave enough room to write the complete answer.

## The grid
The grid has shape {shape}. A cell's coordinate is a list with one integer for each axis, in order of axis. \
Axes and coordinates count from 0: {ranges}.
Two cells are neighbours if their coordinates differ by 1 on one axis and agree on all the others, so diagonal \
cells are not neighbours. The grid does not wrap round. There are no cells beyond its edges, not even empty ones.
Each cell holds one of the values {values}. A cell that holds 0 is empty.
A state is written as {{"cells":[[coordinate,value],...]}}. Every cell that it does not list is empty.

## The events
Apply the events one after another, in the order listed, each to the state that the one before it left. An event's \
"op" names its rule, and its other keys are that rule's parameters. Cells that a rule does not change keep their \
values. An event may change nothing, and if there are no events the final state is the initial one.
{set_text}
{rule_text}
"""

_EXAMPLE = """
## An example, on a different grid of shape {shape}
Before: {before}
Event: {event}
After: {after}
"""

_TASK = """
## Initial state
{initial}

## Events to apply ({count})
{events}

## Your answer
Give the state after all the events as one JSON object, {{"cells":[[coordinate,value],...]}}. List every cell that \
is not empty exactly once, whether or not it changed, and no empty cell. Sort the cells by their coordinate on \
axis 0, then on the next axis, and so on. """

_ANSWER_ALONE = "Reply with that object alone, with no code fence and no other text."
_ANSWER_AFTER_STEPS = (
    'First write the state after each event in the same form, one to a line, as "After event 1: " and so on. '
    "End with the final object on a line of its own."
)


@dataclass(frozen=True)
class WorkedExample:
    world: World
    before: State
    event: Event
    after: State


def worked_example(family: str, values: tuple[int, ...]) -> WorkedExample | None:
    """The family's example in a world of these values, unless they cannot hold it."""
    rows = (example := family_for(family, World((1,), values)).example).rows
    world = World((len(rows), len(rows[0])), values)
    try:
        before = world.state(list(chain(*rows)))
        return WorkedExample(world, before, example.event, simulate(family, world, before, [example.event]))
    except BadInput:
        return None


def prompt(family: str, world: World, initial: Sequence[int], events: Sequence[Event], *, steps: bool = False) -> str:
    """With `steps`, for training, it asks for every intermediate state too."""
    task = _TASK.format(initial=world.state_text(initial), count=len(events), events=compact_json(events))
    return _rules(family, world) + task + (_ANSWER_AFTER_STEPS if steps else _ANSWER_ALONE)


@lru_cache(64)
def _rules(family: str, world: World) -> str:
    text = _INTRODUCTION.format(
        shape=compact_json(world.shape),
        ranges=", ".join(f"axis {axis} runs from 0 to {side - 1}" for axis, side in enumerate(world.shape)),
        values=compact_json(world.values),
        set_text=SET_TEXT,
        rule_text=family_for(family, world).rule_text(world),
    )
    if example := worked_example(family, world.values):
        text += _EXAMPLE.format(
            shape=compact_json(example.world.shape),
            before=example.world.state_text(example.before),
            event=compact_json(example.event),
            after=example.world.state_text(example.after),
        )
    return text
