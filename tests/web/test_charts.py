from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_web.charts.cost import ChartPoint, lay_out
from cubemark_web.charts.scales import linear_scale, logarithmic_scale


def a_point(model, cost, score, on_frontier=False):
    return ChartPoint(model, cost, score, score - 30, score + 30, on_frontier)


points = st.builds(
    a_point, st.text(min_size=1, max_size=50), st.just(0) | st.floats(1e-7, 1e3), st.floats(0, 2000), st.booleans()
)


def test_a_linear_axis_ends_on_round_numbers():
    scale = linear_scale([912, 1088])

    assert scale.ticks == [900, 950, 1000, 1050, 1100]
    assert (scale.at(900), scale.at(1050)) == (0, 75)


def test_an_axis_for_one_value_still_has_a_length():
    assert linear_scale([1000]).at(1000) == linear_scale([0]).at(0) == 50


def test_a_logarithmic_axis_spaces_equal_ratios_equally():
    scale = logarithmic_scale([0.002, 7], 0, 400, steps=4)

    assert scale.ticks == pytest.approx([0.001, 0.01, 0.1, 1, 10])
    assert [scale.at(cost) for cost in (0.01, 0.1, 1)] == [100, 200, 300]


def test_free_models_stand_before_the_axis_and_the_frontier_runs_from_the_cheapest():
    entrants = [a_point("dear", 2, 1200, True), a_point("poor", 1, 800), a_point("free", 0, 900, True)]

    chart = lay_out(entrants, 1000, 400)

    assert [mark.point.model for mark in chart.frontier] == ["free", "dear"]
    assert chart.frontier[0].x == chart.free_x < chart.costs.start
    assert chart.frontier[0].y > chart.frontier[1].y


def test_ten_models_at_one_spot_all_get_a_label():
    chart = lay_out([a_point(f"provider/model-{number}", 0, 1000) for number in range(10)], 340, 380)

    assert all(mark.label for mark in chart.marks)


def test_a_crowded_chart_keeps_every_dot_and_labels_the_frontier_first():
    crowd = [a_point(f"model-{number}", 1 + number, 1500 - number) for number in range(200)]

    chart = lay_out([*crowd, a_point("cheap", 0.01, 500, on_frontier=True)], 1000, 400)

    assert len(chart.marks) == 201
    assert chart.frontier[0].label.text == "cheap"


@given(st.lists(points, min_size=1, max_size=15), st.sampled_from([340, 1000]))
def test_marks_stay_in_the_drawing_and_no_label_covers_a_label_or_a_dot(entrants, width):
    chart = lay_out(entrants, width, 400)

    boxes = [mark.label.box for mark in chart.marks if mark.label]
    for mark in chart.marks:
        assert chart.plot.left <= mark.x <= chart.plot.right
        assert chart.plot.top <= mark.y <= chart.plot.bottom
        assert not any(box.left <= mark.x <= box.right and box.top <= mark.y <= box.bottom for box in boxes)
    for a, b in combinations(boxes, 2):
        assert a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top
    assert all(box.left >= 0 and box.right <= width for box in boxes)
