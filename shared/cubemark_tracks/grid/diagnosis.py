"""What a wrong answer amounts to: a world from earlier in the history, or the history with one event left out."""

from collections.abc import Sequence

from cubemark_schema.errors import BadInput
from cubemark_schema.grid import Diagnosis, WrongCell
from cubemark_tracks.grid.events import Event
from cubemark_tracks.grid.simulator import steps
from cubemark_tracks.grid.worlds import State, World


def diagnose(family: str, world: World, initial: State, events: Sequence[Event], answer: State) -> Diagnosis:
    """For a valid but wrong answer. It replays up to `search_cost(len(events))` events."""
    states = [initial, *(step.state for step in steps(family, world, initial, events))]
    earlier = [length for length, state in enumerate(states[:-1]) if state == answer]
    skipped = [n for n in range(1, len(states)) if _without_event(n, family, world, states, events) == answer]
    return Diagnosis(
        cause="earlier_prefix" if earlier else "skipped_event" if skipped else "unexplained",
        earlier_prefixes=earlier,
        skipped_events=skipped,
        wrong_cells=wrong_cells(world, initial, states[-1], answer),
    )


def search_cost(history_length: int) -> int:
    return history_length * (history_length + 1) // 2


def wrong_cells(world: World, initial: State, reference: State, answer: State) -> list[WrongCell]:
    return [
        WrongCell(coordinate=list(world.coordinate(index)), initial=initial[index], expected=expected, answered=given)
        for index, (expected, given) in enumerate(zip(reference, answer, strict=True))
        if expected != given
    ]


def _without_event(
    number: int, family: str, world: World, states: list[State], events: Sequence[Event]
) -> State | None:
    """The final state, or None if the rest of the history is then not valid, as a COMPRESS sum may not be."""
    state = states[number - 1]
    rest = steps(family, world, state, events[number:])
    try:
        for true_state in states[number:-1]:
            if state == true_state:  # The event left no trace, so all that follows is known.
                return states[-1]
            state = next(rest).state
    except BadInput:
        return None
    return state
