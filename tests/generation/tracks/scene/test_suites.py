import hashlib
import itertools

import pytest

from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.tracks.scene.generator import generate_cases, private_suite_text
from cubemark_generation.tracks.scene.suites import LISTING, built_in_cases, load_suite
from cubemark_schema.scene.cases import Requirement
from cubemark_schema.scene.scenes import Actor
from cubemark_tracks.scene.building import empty_scene
from cubemark_tracks.scene.cases import check_case
from cubemark_tracks.scene.catalog import builtin_catalog
from cubemark_tracks.scene.detailed import FAMILIES
from cubemark_tracks.scene.looks import TINTS, to_hex
from cubemark_tracks.scene.rules import score
from tests.support.processes import cubemark


@pytest.fixture(scope="module")
def generated():
    return generate_cases(7, 300)


@pytest.fixture(scope="module")
def cases(generated):
    return [*built_in_cases().values(), *generated]


def is_met(case, actors, **requirement):
    catalog = builtin_catalog(case.packs)
    scene = empty_scene(catalog, 200).model_copy(update={"actors": actors})
    alone = case.model_copy(update={"requirements": [Requirement(**requirement)]})
    return score(scene, catalog, alone).decisions[0].score == 1


def asset_of(case, terms):
    return builtin_catalog(case.packs).matching(terms[0])[0]


def test_the_listing_is_up_to_date():
    assert [found.suite for found in LISTING.read()] == [found.load().suite for found in LISTING.read()]


def test_each_suite_starts_with_the_tasks_of_the_smaller_ones():
    quick, research, full = map(load_suite, ("scene-quick", "scene-research", "scene-full"))

    assert [len(found.tasks) for found in (quick, research, full)] == [5, 20, 160]
    assert (quick.tasks, research.tasks) == (full.tasks[:5], full.tasks[:20])
    assert research.suite.conditions_hash == full.suite.conditions_hash
    assert quick.suite.conditions["budget"]["tool_calls"] < research.suite.conditions["budget"]["tool_calls"]


def test_every_case_covers_the_four_families_with_assets_of_its_own_packs(cases):
    for case in cases:
        check_case(case, builtin_catalog(case.packs))
        assert {each.scored_in for each in case.requirements} == set(FAMILIES), case.id
    assert len({case.description for case in cases}) == len(cases)


def test_every_colour_that_is_asked_for_can_be_painted(cases):
    asked = {(each.thing[0], each.colour[0]): case for case in cases for each in case.requirements if each.colour}

    for (thing, colour), case in asked.items():
        painted = Actor(id="a", asset=asset_of(case, [thing]).id, tint=to_hex(TINTS[colour]))
        assert is_met(case, [painted], thing=thing, colour=colour), (thing, colour)


@pytest.mark.parametrize("relation", ["on", "inside"])
def test_whatever_must_be_on_or_inside_another_thing_can_be(cases, relation):
    pairs = {
        (asset_of(case, each.thing), asset_of(case, others)): case
        for case in cases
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


def test_a_generated_case_names_all_that_it_requires_and_asks_for_no_asset_twice(generated):
    for case in generated:
        catalog, things = builtin_catalog(case.packs), {each.thing[0] for each in case.requirements if each.thing}
        assert all(thing.replace("_", " ") in case.description.lower() for thing in things), case.description
        for first, second in itertools.combinations(things, 2):
            assert not set(catalog.matching(first)) & set(catalog.matching(second)), case.description


def test_a_seed_gives_the_same_bytes_everywhere():
    text = private_suite_text(generate_cases(1, 140))

    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "633e3fc8da0ef001"


@pytest.mark.slow
def test_generate_writes_a_private_suite_that_shares_no_task_with_the_public_one(tmp_path):
    path = tmp_path / "Held out.yaml"

    assert cubemark(tmp_path, "scene", "generate", "--seed", 7, "-o", path).returncode == 0

    found = read_suite_file(path)
    assert (found.suite.name, found.suite.private, found.suite.task_count) == ("held-out", True, 140)
    assert [task.prompt for task in found.tasks] == [case.description for case in generate_cases(7, 140)]
    assert not {task.hash for task in found.tasks} & {task.hash for task in load_suite("scene-full").tasks}


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "cause"), [(0, "public cases"), (5, "holds something else")])
def test_generate_refuses_the_public_seed_and_replaces_no_other_file(tmp_path, seed, cause):
    path = tmp_path / "mine.yaml"
    path.write_text("mine")

    result = cubemark(tmp_path, "scene", "generate", "--seed", seed, "-o", path)

    assert (result.returncode, path.read_text()) == (2, "mine")
    assert cause in result.stderr
