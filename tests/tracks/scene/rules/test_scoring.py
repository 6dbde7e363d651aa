import math

import numpy as np
import pytest
import yaml

from cubemark_sandbox.scene_runner import run_edit
from cubemark_schema.errors import BadInput
from cubemark_schema.scene.judging import ClaimVerdict, Judgement, OverviewJudgement
from cubemark_tracks.scene.building import edit_request
from cubemark_tracks.scene.cases import check_case, parse_case
from cubemark_tracks.scene.formulas import DIMENSIONS
from cubemark_tracks.scene.looks import TINTS, colour_name
from cubemark_tracks.scene.rules import claims, score
from tests.support.stages import CATALOG, EXAMPLES, height, put, scene_of

FARMYARD = parse_case(yaml.safe_load((EXAMPLES / "farmyard.yaml").read_text()), "farmyard.yaml")


def case_of(requirement):
    return parse_case(yaml.safe_load(f"{{id: x, description: x, packs: [farm], requirements: [{requirement}]}}"), "x")


def judged(rating=1.0):
    overview = OverviewJudgement(
        dimension_scores=dict.fromkeys(DIMENSIONS, rating),
        structural_integrity_score=1.0,
        severe_structural_cap_eligible=False,
        rationales={},
    )
    match = ClaimVerdict(verdict="MATCH", confidence=1.0, views=[0], rationale="Seen.")
    verdicts = {claim.id: match for claim in claims(FARMYARD)}
    return Judgement(judge="test", protocol="test", view_hashes=[], overview=overview, verdicts=verdicts, calls=[])


def ring(asset, radius, degrees, outward=False):
    places = [(radius * math.cos(math.radians(each)), radius * math.sin(math.radians(each))) for each in degrees]
    return [put(asset, *at, turn=each + (90 if outward else -90)) for at, each in zip(places, degrees, strict=True)]


def pen(sides):
    fences = [put("fence", 0, 1.5), put("fence", 0, -1.5), put("fence", 1.5, turn=90), put("fence", -1.5, turn=90)]
    return [*fences[:sides], put("sheep")]


@pytest.fixture(scope="module")
def farmyard():
    return run_edit(edit_request((EXAMPLES / "farmyard.js").read_text(), scene_of(size=60), CATALOG, 1), 30).scene


TABLE = height("dining_table")
COWS = [put("cow", 4 * x) for x in range(4)]


@pytest.mark.parametrize(
    ("requirement", "actors", "expected"),
    [
        ("thing: cow, count: 4", COWS, 1),
        ("thing: cow, count: 8+", COWS, 0.5),
        ("thing: animal, count: at most 2", COWS, 0.5),
        ("thing: [pig, cow], count: 2-4", COWS, 1),
        ("thing: cow", [put("crate", id="cow")], 0),
        ("thing: cow, count: 4", [put("cow", 0.01 * x) for x in range(4)], 0.25),
        ("thing: cow", [put("cow", scale=0.1), put("cow", 20, scale=9), put("cow", 9, z=-3), put("cow", 70)], 0),
        ("thing: cow", [put("house"), put("cow")], 0),
        ("thing: cow, count: none", [put("cow", scale=9)], 0),
        ("thing: cow, count: none", [put("pig")], 1),
        ("thing: barn, colour: blue", [put("barn", tint="#2244cc")], 1),
        ("thing: barn, colour: red", [put("barn", tint="#2244cc")], 0),
        ("thing: barn, colour: red", [put("barn")], 1),
        ("thing: animal, tagged: cow", [put("pig")], 0),
        ("thing: vase, on: table", [put("dining_table"), put("vase", z=TABLE)], 1),
        ("thing: vase, on: table", [put("dining_table"), put("vase")], 0),
        ("thing: vase, on: table", [put("dining_table", z=1), put("vase", z=TABLE + 1)], 0),
        ("thing: crate, on: pallet, count: 2", [put("pallet"), put("crate", z=0.15), put("crate", z=0.95)], 1),
        ("thing: painting, on: wall", [put("wall"), put("painting", 0, -0.2, 1)], 1),
        ("thing: canoe, on: lake", [put("lake"), put("canoe")], 1),
        ("thing: canoe, on: lake", [put("lake"), put("canoe", 15, 11)], 0),
        ("thing: cow, inside: barn", [put("barn", turn=45), put("cow")], 1),
        ("thing: cow, inside: barn", [put("barn", turn=45), put("cow", 7.5, 7.5)], 0),
        ("thing: cat, inside: barn", [put("barn"), put("cat", z=height("barn"))], 0),
        ("thing: sheep, inside: fence", pen(4), 1),
        ("thing: sheep, inside: fence", pen(3), 0),
        ("thing: sheep, inside: fence", pen(0), 0),
        ("thing: cow, near: barn", [put("barn"), put("cow", 10)], 1),
        ("thing: cow, near: barn", [put("barn"), put("cow", 20)], 0),
        ("thing: cow, near: barn, distance: 2", [put("barn"), put("cow", 10)], 0),
        ("thing: cow, near: cow", COWS[:1], 0),
        ("thing: cow, far_from: barn", [put("barn"), put("cow", 30)], 1),
        ("thing: cow, far_from: barn", COWS, 0),
        ("thing: cow, between: [well, silo]", [put("well", -9), put("silo", 9), put("cow", 2, 1)], 1),
        ("thing: cow, between: [well, silo]", [put("well", -9), put("silo", 9), put("cow", 0, 12)], 0),
        ("thing: cow, between: [well, well]", [put("well", -9), put("cow")], 0),
        ("thing: bench, facing: well, count: all", [put("well"), *ring("bench", 3, [0, 120, 240])], 1),
        ("thing: bench, facing: well", [put("well"), *ring("bench", 3, [0, 120, 240], outward=True)], 0),
        ("thing: chair, facing: table", [put("dining_table"), put("chair", 0.5, 0.4)], 1),
        ("thing: bench, around: well", [put("well"), *ring("bench", 3, [0, 120, 240])], 1),
        ("thing: bench, around: well", [put("well"), *ring("bench", 3, [0, 60, 120])], 0),
        ("thing: bench, around: well", [put("well"), *ring("bench", 30, [0, 120, 240])], 0),
        ("thing: bench, around: well", [put("well")], 0),
        ("thing: cow, in_a_row: true, count: 4", [put("cow", 3 * x, 3 * x + 0.2 * (x % 2)) for x in (2, 0, 3, 1)], 1),
        ("thing: cow, in_a_row: true", [put("cow"), put("cow", 4, 3), put("cow", 8)], 0),
        ("thing: cow, in_a_row: true", [put("cow"), put("cow", 3), put("cow", 40)], 0),
        ("thing: crate, in_a_row: true", [put("crate", z=0.8 * level) for level in range(3)], 0),
        ("light: [day, dawn]", COWS, 1),
        ("ground: snow", COWS, 0),
    ],
)
def test_a_requirement_is_decided_from_geometry(requirement, actors, expected):
    assert score(scene_of(*actors), CATALOG, case_of(f"{{{requirement}}}")).decisions[0].score == expected


def test_the_parts_are_weighed_and_a_score_with_no_judge_is_partial(farmyard):
    whole, partial = score(farmyard, CATALOG, FARMYARD, judged(0.5)), score(farmyard, CATALOG, FARMYARD)

    assert (whole.status, whole.comparable, whole.score) == ("measured", True, 0.7)
    assert (partial.status, partial.comparable, partial.overview) == ("partial", False, None)
    assert (partial.structural, partial.detailed, partial.score) == (1, 0.875, 0.375)


@pytest.mark.parametrize(
    ("actors", "most"),
    [
        ([], 0),
        ([put("sheep", 3 * (n % 8), 3 * (n // 8)) for n in range(64)], 0.25),
        ([put(asset.id) for asset in CATALOG if asset.pack == "farm"], 0.25),
    ],
    ids=["empty", "one asset repeated", "a heap at the origin"],
)
def test_a_degenerate_scene_scores_low_even_with_a_judge_who_loves_it(actors, most):
    assert score(scene_of(*actors), CATALOG, FARMYARD, judged()).score <= most


def test_the_farmyards_own_actors_in_a_heap_score_low(farmyard):
    heap = [actor.model_copy(update={"position": (0, 0, 0)}) for actor in farmyard.actors]

    assert score(farmyard.model_copy(update={"actors": heap}), CATALOG, FARMYARD, judged()).score <= 0.25


def test_neither_ids_nor_order_nor_turning_the_whole_scene_move_a_score(farmyard):
    cos, sin = math.cos(0.7), math.sin(0.7)
    actors = [
        put(actor.asset, x * cos - y * sin, x * sin + y * cos, z, turn, tint=actor.tint)
        for actor in reversed(farmyard.actors)
        for x, y, z in [actor.position]
        for turn in [(actor.rotation[2] + math.degrees(0.7)) % 360]
    ]
    turned = scene_of(*actors).model_copy(update={"light": "dusk"})

    assert score(turned, CATALOG, FARMYARD, judged()).score == 1


@pytest.mark.parametrize("seed", range(12))
def test_any_jumble_gets_unit_scores_and_floats_alike_in_any_order(seed):
    random = np.random.default_rng(seed)
    kinds = ["fence", "pond", "crate", "cart", "painting", "bush"]
    actors = [
        put(
            kind, *random.uniform(-6, 6, 2), random.choice([0, 0, 0.8, -1]), scale=float(random.choice([0.01, 1, 1, 9]))
        )
        | {"rotation": (random.choice([0, 0, 90]), 0, random.uniform(0, 360))}
        for kind in random.choice(kinds, 2 * seed).tolist()
    ]
    keys = ("on", "inside", "near", "far_from", "facing", "around")
    relations = [f"{key}: {kind}" for key in keys for kind in kinds] + ["in_a_row: true", "between: [pond, cart]"]
    case = case_of(", ".join(f"{{thing: [crate, fence], count: 1-2, colour: brown, {each}}}" for each in relations))

    forward, backward = (score(scene_of(*order), CATALOG, case) for order in (actors, actors[::-1]))

    assert all(0 <= each.score <= 1 for each in forward.decisions)
    assert len(forward.measurement.floating) == len(backward.measurement.floating)


def test_padding_hides_little_of_a_fault():
    faulty = [put("barn", z=3), put("cow", 20), put("pig", 24), put("well", 28)]
    specks = [put("rock", x / 10, -30, scale=0.05) for x in range(100)]
    tufts = [put("tall_grass", x - 50, -20) for x in range(1, 100)]

    plain, with_specks, with_tufts = (
        score(scene_of(*faulty, *more), CATALOG, FARMYARD) for more in ([], specks, tufts)
    )

    assert plain.physical_safety == with_specks.physical_safety == 0.75
    assert with_tufts.physical_safety == pytest.approx(1 - 1 / (4 + 99**0.5), abs=1e-4)


def test_every_named_tint_is_called_by_its_name():
    assert [colour_name(colour) for colour in TINTS.values()] == list(TINTS)


@pytest.mark.parametrize(
    ("requirement", "message"),
    [
        ("{thing: cow, count: lots}", "requirement 1: 'lots' is not a count"),
        ("{thing: cow, beside: barn}", "beside: unknown field"),
        ("{judge: It is cosy.}", "needs a family"),
        ("{light: dusk, count: 2}", "count goes only with a thing"),
        ("{thing: cow, light: dusk}", "exactly one of"),
        ("{thing: cow, between: [barn, wel]}", "requirement 1: There is no asset 'wel'. Did you mean well"),
        ("a cow", "requirement 1"),
    ],
)
def test_a_bad_requirement_is_refused_by_its_number(requirement, message):
    with pytest.raises(BadInput, match=message):
        check_case(case_of(requirement), CATALOG)
