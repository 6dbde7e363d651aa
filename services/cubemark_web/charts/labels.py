"""Placing a label beside each dot, clear of the other labels and dots."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

CHARACTER_WIDTH = 7.3
"""Of the 12 px monospace type in data.css."""
LINE_HEIGHT = 15
DOT_CLEARANCE = 7
LENGTHS = (32, 20, 12)
"""In characters. A shorter one is tried only where the longer has no room."""
MOST_LINES_AWAY = 8
MOST_LABELS = 30
"""More would bury the dots, and placing them takes quadratic time."""


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


@dataclass(frozen=True)
class Label:
    text: str
    box: Box
    leader: tuple[float, float] | None
    """Where a line from the dot meets a label that had to move away from it."""


def place_labels(dots: Sequence[tuple[str, float, float]], area: Box) -> list[Label | None]:
    """A label for each (name, x, y), or None where there is no room. Earlier dots choose first."""
    taken = [Box(x - DOT_CLEARANCE, y - DOT_CLEARANCE, x + DOT_CLEARANCE, y + DOT_CLEARANCE) for _, x, y in dots]
    labels: list[Label | None] = []
    for name, x, y in dots[:MOST_LABELS]:
        candidates = (label for length in LENGTHS for label in _candidates(_shorten(name, length), x, y))
        inside = (label for label in candidates if area.holds(label.box))
        label = next((label for label in inside if not any(map(label.box.overlaps, taken))), None)
        labels.append(label)
        if label:
            taken.append(label.box)
    return labels + [None] * (len(dots) - len(labels))


def _candidates(text: str, x: float, y: float) -> Iterator[Label]:
    """Nearest first. Above and to the left comes early, because nothing lies there of a dot on a frontier."""
    width = CHARACTER_WIDTH * sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
    for lines in range(MOST_LINES_AWAY + 1):
        gap = DOT_CLEARANCE + 1 if lines == 0 else 2 * DOT_CLEARANCE
        rise = lines * LINE_HEIGHT
        for top in (y - rise - LINE_HEIGHT - 2, y + rise + 2):
            for left in (x - gap - width, x + gap, x - width / 2):
                box = Box(left, top, left + width, top + LINE_HEIGHT)
                nearest = (min(max(x, box.left), box.right), min(max(y, box.top), box.bottom))
                yield Label(text, box, nearest if lines else None)


def _shorten(name: str, length: int) -> str:
    """Cut from the middle: variants of one model differ at the end."""
    half = length // 2
    return name if len(name) <= length else f"{name[: half - 1]}…{name[-half:]}"
