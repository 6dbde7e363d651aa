"""What a track brings, so that its suites can be generated here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from cubemark_schema.base import JsonObject
from cubemark_schema.errors import TooLarge
from cubemark_schema.generated_suites import SuiteRequest


class Generated(NamedTuple):
    material: JsonObject
    """What the track's `read_generated`, in the generation service, turns into tasks."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class SimulationPart:
    request: type[SuiteRequest]
    limits: str
    """A sentence for the route's description."""
    count_tasks: Callable[[Any], int]
    """Checks a request quickly, and raises `BadInput` if it is wrong or over a limit."""
    generate: Callable[[Any, int, Callable[[float], None]], Generated]
    """Takes a request, its seed, and a function to tell the share that is done."""


def check_limit(count: int, most: int, what: str, cure: str) -> None:
    if count > most:
        raise TooLarge(f"A generated suite may have {most:,} {what}, and this one would have more. {cure}")
