"""Progress through a known number of things: a bar on a terminal, and a few plain lines elsewhere."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from cubemark.terminal import console, note

Item = TypeVar("Item")

_PLAIN_LINES = 10


@contextmanager
def counting(total: int, things: str) -> Iterator[Callable[[], None]]:
    """Yields a function to call as each thing is done."""
    from rich.progress import Progress

    screen = console(stderr=True)
    with Progress(console=screen, transient=True, redirect_stdout=False, disable=not screen.is_terminal) as bar:
        task = bar.add_task(things.capitalize(), total=total)

        def advance() -> None:
            bar.advance(task)
            done = int(bar.tasks[0].completed)
            if bar.disable and done * _PLAIN_LINES % total < _PLAIN_LINES:
                note(f"{done:,}/{total:,} {things}")

        yield advance


def with_progress(items: Iterable[Item], total: int, things: str) -> Generator[Item, None, None]:
    with counting(total, things) as advance:
        for item in items:
            yield item
            advance()
