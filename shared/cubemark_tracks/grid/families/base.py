"""What a family is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from string import Template

from cubemark_schema.grid.families import family_title
from cubemark_tracks.grid.events import Event, Operation
from cubemark_tracks.grid.worlds import State, World


@dataclass(frozen=True)
class Alphabet:
    """Which lists of values a family's rule works on."""

    accepts: Callable[[tuple[int, ...]], bool]
    description: str


def counting(at_least: int) -> Alphabet:
    return Alphabet(
        lambda values: len(values) >= at_least and values == tuple(range(len(values))),
        f"0, 1, 2 and so on without a gap, {at_least} or more of them",
    )


@dataclass(frozen=True)
class Example:
    """One event on a small 2D world. Its result is simulated, so it suits whichever values the world has."""

    rows: tuple[State, ...]
    event: Event


COUNTING = counting(2)


@dataclass(frozen=True)
class Family:
    id: str
    summary: str
    """One sentence, for a card or a menu."""
    operation: Operation
    wording: str
    """The whole rule, as prompts state it. `$count` is the number of values, and `$largest` is one less."""
    example: Example
    alphabet: Alphabet = COUNTING

    @property
    def title(self) -> str:
        return family_title(self.id)

    def rule_text(self, world: World) -> str:
        return Template(self.wording).substitute(count=len(world.values), largest=len(world.values) - 1)
