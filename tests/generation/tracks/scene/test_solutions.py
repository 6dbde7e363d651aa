"""Every written case can be solved, and `layout` tells its solution from the same actors set down carelessly."""

from pathlib import Path

import pytest

from cubemark_generation.tracks.scene.demo import demo_programs
from cubemark_generation.tracks.scene.suites import written_cases
from cubemark_tracks.scene.rules import layout
from tests.support.careless_scenes import careless_layouts
from tests.support.stages import built

SOLUTIONS = Path(__file__).with_name("solutions")

pytestmark = pytest.mark.slow


def solution_of(case):
    if (path := SOLUTIONS / f"{case.id}.js").exists():
        return (SOLUTIONS / "_helpers.js").read_text() + path.read_text()
    return "".join(demo_programs("detailed", case.id))


@pytest.mark.parametrize("case", written_cases(), ids=lambda case: case.id)
def test_a_solution_earns_everything_and_its_actors_in_rows_in_a_heap_or_scattered_earn_little(case):
    scene, catalog = built(case, solution_of(case))

    solved = layout(scene, catalog, case)
    assert (solved.score, solved.reason) == (1, None)
    assert max(careless_layouts(scene, catalog, case, 0).values()) <= 0.4
