from hypothesis import given
from hypothesis import strategies as st

from cubemark_tracks.standings import Point, frontier


def test_an_unknown_cost_is_not_free():
    points = [Point("best", 9, 5.0), Point("unpriced", 10, None), Point("free", 1, 0.0), Point("unrated", None, 0.0)]

    assert frontier(points) == ["free", "best"]


@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(0, 3))))
def test_the_frontier_is_every_point_that_no_other_dominates(places):
    points = [Point(str(number), *place) for number, place in enumerate(places)]

    def dominated(point):
        return any(
            other.score >= point.score and other.cost <= point.cost and other[1:] != point[1:] for other in points
        )

    assert sorted(frontier(points)) == sorted(point.model for point in points if not dominated(point))
