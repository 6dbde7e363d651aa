"""What a wrong answer amounts to: a world from earlier in the history, or the history with one event left out."""

from collections.abc import Sequence
from itertools import compress
from operator import ne

from cubemark_schema.errors import BadInput
from cubemark_schema.grid.scores import Cause, Diagnosis, WrongCell
from cubemark_tracks.grid.events import Event
from cubemark_tracks.grid.simulator import Action, actions
from cubemark_tracks.grid.worlds import State, World


class Search:
    """Follows one history with each event left out in turn. A longer prefix goes on from where a shorter one ended."""

    def __init__(self, family: str, world: World, initial: State) -> None:
        self._family, self._world = family, world
        self._events: list[Event] = []
        self._actions: list[Action] = []
        self._states = [initial]
        self._searched = 0
        self._strays: dict[State, list[int]] = {}
        """Each world other than the true one that a skip has led to, with the events whose skips lead there."""

    def continues_into(self, start: tuple[str, World, State], events: Sequence[Event]) -> bool:
        same_start = start == (self._family, self._world, self._states[0])
        return same_start and list(events[: len(self._events)]) == self._events

    def diagnose(self, events: Sequence[Event], answer: State, *, try_skips: bool = True) -> Diagnosis:
        """For a valid but wrong answer to a history that `continues_into` accepts."""
        self._follow(events)
        earlier = [length for length, state in enumerate(self._states[:-1]) if state == answer]
        while try_skips and self._searched < len(events):
            self._advance()
        searched = self._searched == len(events)
        skipped = sorted(self._strays.get(answer, [])) if searched else []
        otherwise: Cause = "unexplained" if searched else "not_searched"
        return Diagnosis(
            cause="earlier_prefix" if earlier else "skipped_event" if skipped else otherwise,
            earlier_prefixes=earlier,
            skipped_events=skipped,
            wrong_cells=wrong_cells(self._world, self._states[0], self._states[-1], answer),
        )

    def _follow(self, events: Sequence[Event]) -> None:
        known = len(self._events)
        for action in actions(self._family, self._world, events[known:], first_number=known + 1):
            self._actions.append(action)
            self._states.append(action.after(self._states[-1]))
        self._events = list(events)

    def _advance(self) -> None:
        """Replays that meet go on as one, and one that rejoins the true history can explain no wrong answer."""
        number = self._searched = self._searched + 1
        after, strays = self._actions[number - 1].after, {self._states[number - 1]: [number]}
        for state, skips in self._strays.items():
            try:
                strays.setdefault(after(state), []).extend(skips)
            except BadInput:  # Without the skipped event, a COMPRESS sum may not be one of the values.
                continue
        strays.pop(self._states[number], None)
        self._strays = strays


def diagnose(family: str, world: World, initial: State, events: Sequence[Event], answer: State) -> Diagnosis:
    """For a valid but wrong answer. It replays up to `search_cost(len(events))` events beside the history itself."""
    return Search(family, world, initial).diagnose(events, answer)


def search_cost(history_length: int) -> int:
    return history_length * (history_length - 1) // 2


def wrong_cells(world: World, initial: State, reference: State, answer: State) -> list[WrongCell]:
    return [
        WrongCell(
            coordinate=list(world.coordinate(at)), initial=initial[at], expected=reference[at], answered=answer[at]
        )
        for at in compress(range(world.size), map(ne, reference, answer))
    ]
