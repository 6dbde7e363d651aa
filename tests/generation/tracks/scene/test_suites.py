import pytest

from cubemark_generation.tracks.scene.suites import LISTING, built_in_cases, generated_cases, load_suite
from cubemark_schema.scene.cases import Requirement
from cubemark_schema.scene.scenes import Actor
from cubemark_tracks.scene.building import empty_scene
from cubemark_tracks.scene.cases import check_case
from cubemark_tracks.scene.catalog import builtin_catalog
from cubemark_tracks.scene.detailed import FAMILIES
from cubemark_tracks.scene.looks import TINTS, to_hex
from cubemark_tracks.scene.rules import score


@pytest.fixture(scope="module")
def cases():
    return list(built_in_cases().values())


def is_met(case, actors, **requirement):
    catalog = builtin_catalog(case.packs)
    scene = empty_scene(catalog, 200).model_copy(update={"actors": actors})
    alone = case.model_copy(update={"requirements": [Requirement(**requirement)]})
    return score(scene, catalog, alone).decisions[0].score == 1


def asset_of(case, terms):
    return builtin_catalog(case.packs).matching(terms[0])[0]


def test_the_listing_is_up_to_date():
    assert [found.suite for found in LISTING.read()] == [found.load().suite for found in LISTING.read()]


def test_scene_full_is_as_it_was_released():
    assert load_suite("scene-full").suite.fingerprint.startswith("d59f70c8cf1858744efa61278b84b149")


@pytest.mark.parametrize("largest", ["scene-full", "scene-full-2"])
def test_each_suite_starts_with_the_tasks_of_the_smaller_ones(largest):
    quick, research, full = map(load_suite, ("scene-quick", "scene-research", largest))

    assert [len(found.tasks) for found in (quick, research, full)] == [5, 20, 160]
    assert (quick.tasks, research.tasks) == (full.tasks[:5], full.tasks[:20])
    assert research.suite.conditions_hash == full.suite.conditions_hash
    assert quick.suite.conditions["budget"]["tool_calls"] < research.suite.conditions["budget"]["tool_calls"]


def test_every_case_covers_the_four_families_with_assets_of_its_own_packs(cases):
    for case in cases:
        check_case(case, builtin_catalog(case.packs))
        assert {each.scored_in for each in case.requirements} == set(FAMILIES), case.id
    assert len({case.description for case in cases}) == len(cases) == 300


def test_every_colour_that_is_asked_for_can_be_painted(cases):
    asked = {(each.thing[0], each.colour[0]): case for case in cases for each in case.requirements if each.colour}

    for (thing, colour), case in asked.items():
        painted = Actor(id="a", asset=asset_of(case, [thing]).id, tint=to_hex(TINTS[colour]))
        assert is_met(case, [painted], thing=thing, colour=colour), (thing, colour)


@pytest.mark.slow
@pytest.mark.parametrize("relation", ["on", "inside"])
def test_in_scene_full_whatever_must_be_on_or_inside_another_thing_can_be(relation):
    """Its cases alone have no known solutions."""
    pairs = {
        (asset_of(case, each.thing), asset_of(case, others)): case
        for case in generated_cases("scene-full")
        for each in case.requirements
        if (others := getattr(each, relation))
    }

    for (thing, holder), case in pairs.items():
        holders = fenced_square(holder) if holder.category == "barrier" else [Actor(id="b", asset=holder.id)]
        surfaces = sorted({round(float(z), 3) for z in holder.mesh.vertices[:, 2]}, reverse=relation == "on")
        tries = ([*holders, Actor(id="a", asset=thing.id, position=(0, 0, z))] for z in surfaces)
        assert any(is_met(case, actors, thing=thing.id, **{relation: holder.id}) for actors in tries), (thing, holder)


def fenced_square(section):
    length = section.size[0]
    sides = [(length * step, side * 5.5 * length) for step in range(-5, 6) for side in (-1, 1)]
    places = [((x, y, 0), 0) for x, y in sides] + [((y, x, 0), 90) for x, y in sides]
    return [
        Actor(id=f"s{n}", asset=section.id, position=at, rotation=(0, 0, turn)) for n, (at, turn) in enumerate(places)
    ]
