import pytest

from cubemark_schema.formats import duration, percent, plain_number, usd


@pytest.mark.parametrize(
    ("show", "value", "expected"),
    [
        (usd, None, "unknown"),
        (usd, 0, "$0"),
        (usd, 0.0000312, "$0.000031"),
        (usd, 0.5, "$0.50"),
        (usd, 1234.567, "$1,234.57"),
        (percent, 0, "0%"),
        (percent, 0.001, "<1%"),
        (percent, 0.999, ">99%"),
        (percent, 1, "100%"),
        (duration, 0.04, "0.0 s"),
        (duration, 59.97, "1 min 0 s"),
        (duration, 7500, "2 h 5 min"),
        (plain_number, 1000, "1000"),
        (plain_number, 0, "0"),
        (plain_number, 2e-6, "0.000002"),
    ],
)
def test_rounding_never_turns_a_little_into_nothing_or_nearly_all_into_all(show, value, expected):
    assert show(value) == expected
