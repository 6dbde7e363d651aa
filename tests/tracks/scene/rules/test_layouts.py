import pytest
import yaml

from cubemark_generation.tracks.scene.suites import built_in_cases
from cubemark_tracks.scene.cases import parse_case
from cubemark_tracks.scene.rules import layout
from tests.support.stages import CATALOG, EXAMPLES, built, height, put, scene_of

TABLE = [put("dining_table"), put("mug", z=height("dining_table"))]
PETS = [put("cat", 10), put("dog", 11)]
ASKED = "{thing: cat}, {light: day}, {thing: mug, on: table}, {thing: cat, near: dog}"


def layout_for(requirements, *actors):
    document = yaml.safe_load(f"{{id: x, description: x, packs: [farm], requirements: [{requirements}]}}")
    return layout(scene_of(*actors), CATALOG, parse_case(document, "x"))


def test_a_careful_market_square_earns_nearly_all_and_its_things_in_rows_little():
    case = built_in_cases()["market-square"]

    careful, lazy = (layout(*built(case, (EXAMPLES / name).read_text()), case) for name in ("careful.js", "lazy.js"))

    assert (careful.score, careful.reason) == (1, None)
    assert (lazy.things, lazy.soundness) == (1, 1)
    assert lazy.score < 0.2


@pytest.mark.parametrize(
    ("actors", "expected"),
    [
        pytest.param([*TABLE, *PETS], 1, id="as described"),
        pytest.param([*TABLE, put("cat", 10), put("dog", 30)], 0.1 + 0.9 * (3 / 4) ** 2, id="not near"),
        pytest.param([put("dining_table"), put("mug", 5), *PETS], 0.1 + 0.9 * (1 / 4) ** 2, id="not on"),
        pytest.param([put("dining_table"), put("mug", 5), put("cat", 10), put("dog", 30)], 0.1, id="unarranged"),
        pytest.param([*TABLE, put("cow", 10), put("dog", 11)], 0.5 * (0.1 + 0.9 * (3 / 4) ** 2), id="no cat"),
        pytest.param([*TABLE, *PETS, put("cow", 20, z=3)], (4 / 5) ** 2, id="floating"),
        pytest.param([*TABLE, *PETS, put("cow", 70)], (4 / 5) ** 2, id="off the plate"),
        pytest.param([*TABLE, *PETS, put("cow", 30, scale=5)], (4 / 5) ** 2, id="too large"),
        pytest.param([*TABLE, *PETS, put("cow", 20), put("horse", 20, turn=90)], (4 / 6) ** 2, id="colliding"),
        pytest.param([], 0, id="empty"),
    ],
)
def test_layout_is_the_product_of_its_three_parts(actors, expected):
    found = layout_for(ASKED, *actors)

    assert found.score == pytest.approx(expected, abs=1e-3)
    assert bool(found.reason) == (expected < 1)


def test_a_relation_that_half_of_a_group_meets_earns_a_quarter():
    found = layout_for("{thing: cat, near: dog, count: 2}", *PETS, put("cat", 30))

    assert found.arrangement == 0.25


def test_keeping_a_ban_earns_no_arrangement_and_breaking_it_costs():
    asked = "{thing: cat}, {thing: cat, on: table}, {thing: cat, near: dog, count: none}"

    assert layout_for(asked, put("cat", 30), put("dog")).score == 0.1
    assert layout_for(asked, *PETS).score == 0.05


def test_a_case_that_asks_for_no_arrangement_is_scored_on_things_and_faults():
    assert layout_for("{thing: cat, count: 2}", *PETS).score == 0.5


def test_a_case_that_only_a_judge_can_decide_has_no_layout():
    assert layout_for("{judge: It is cosy., family: identity}", *PETS) is None
