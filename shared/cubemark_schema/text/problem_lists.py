"""Lists of problems that fit on one screen, however many there are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from cubemark_schema.formats import counted

MOST_LISTED = 20
_MOST_REPEATS = 3


def short_list(heading: str, lines: Sequence[str], total: int | None = None) -> str:
    """The heading, the first lines and a count of the rest. Give `total` if `lines` is only the start of a list."""
    return "\n  ".join([heading, *_first_lines(lines, total or len(lines))])


def problem_list(file: object, problems: Iterable[tuple[str, str]], total: int) -> str:
    return "\n  ".join([f"{file} has {counted(total, 'problem')}:", *problem_lines(problems, total)])


def problem_lines(problems: Iterable[tuple[str, str]], total: int) -> list[str]:
    """Each problem is a place and a message. A message that keeps coming up is given once, with its first place."""
    places: dict[str, list[str]] = defaultdict(list)
    for place, message in problems:
        places[message].append(place)
    entries: list[tuple[str, int]] = []
    for message, found in places.items():
        if len(found) > _MOST_REPEATS:
            entries.append((f"{found[0]} (and {len(found) - 1:,} like it): {message}".lstrip(), len(found)))
        else:
            entries += [(f"{place}: {message}" if place else message, 1) for place in found]
    shown = entries[:MOST_LISTED]
    rest = total - sum(count for _, count in shown)
    return _first_lines([line for line, _ in shown], len(shown) + rest)


def _first_lines(lines: Sequence[str], total: int) -> list[str]:
    rest = total - len(lines[:MOST_LISTED])
    return [*lines[:MOST_LISTED], *[f"and {rest:,} more"] * (rest > 0)]
