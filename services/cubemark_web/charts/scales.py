"""Axes that end on round numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

ROUND_MULTIPLES = (1, 2, 5)


@dataclass(frozen=True)
class Scale:
    """Maps the span of its ticks onto `start` to `end`."""

    ticks: Sequence[float]
    start: float
    end: float
    logarithmic: bool = False

    def at(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        if self.logarithmic:
            low, high, value = math.log(low), math.log(high), math.log(value)
        return round(self.start + (value - low) / (high - low) * (self.end - self.start), 2)


def linear_scale(values: Sequence[float], start: float = 0, end: float = 100, steps: int = 4) -> Scale:
    """About `steps` equal steps that cover the values."""
    low, high = min(values), max(values)
    if math.isclose(low, high, abs_tol=1e-9):
        margin = max(abs(low) / 10, 0.1)
        low, high = low - margin, high + margin
    least_step = (high - low) / steps
    step = next(number for number in _round_numbers(least_step, least_step) if number >= least_step)
    ticks = [round(index * step, 12) for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return Scale(ticks, start, end)


def logarithmic_scale(values: Sequence[float], start: float, end: float, steps: int) -> Scale:
    """At most `steps` steps (3 or more) that cover the values, which are positive."""
    low, high = min(values), max(values)
    numbers = _round_numbers(low, high)
    first = max(number for number in numbers if number < low)
    last = min(number for number in numbers if number > high)
    ticks = [number for number in numbers if first <= number <= last]
    if len(ticks) > steps + 1:
        least, most = math.floor(math.log10(low)), math.ceil(math.log10(high))
        stride = math.ceil((most - least) / steps)
        ticks = [10.0**power for power in range(least, most + stride, stride)]
    return Scale(ticks, start, end, logarithmic=True)


def _round_numbers(low: float, high: float) -> list[float]:
    """1, 2, 5, 10, 20 and so on, from below `low` to above `high`."""
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    return [multiple * 10.0**power for power in powers for multiple in ROUND_MULTIPLES]
