import re

import pytest

from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.tracks.scene.generator import generate_cases
from cubemark_generation.tracks.scene.generator.settings import settings
from cubemark_generation.tracks.scene.suites import PUBLIC_SEED, generated_cases, load_suite
from cubemark_tracks.scene.cases import other_things
from cubemark_tracks.scene.catalog import builtin_catalog
from cubemark_tracks.scene.rules import score
from tests.support.careless_scenes import careless_layouts, in_rows, scattered
from tests.support.processes import cubemark

STORED = generated_cases("scene-full-2")


def assert_solved(case, solution):
    result = score(solution, builtin_catalog(case.packs), case)
    assert [each.text for each in result.decisions if each.by == "geometry" and each.score != 1] == [], case.id
    assert result.physical_safety == 1, case.id


def test_a_seed_gives_the_same_cases_everywhere_each_with_its_solution():
    generated = list(generate_cases(PUBLIC_SEED, 3))

    assert [each.case for each in generated] == STORED[:3]
    for each in generated:
        assert_solved(*each)


@pytest.mark.slow
def test_every_case_of_scene_full_2_has_a_solution_whose_actors_earn_little_in_rows_or_scattered():
    generated = list(generate_cases(PUBLIC_SEED, len(STORED)))

    assert [each.case for each in generated] == STORED
    for number, (case, solution) in enumerate(generated):
        assert_solved(case, solution)
        careless = careless_layouts(solution, builtin_catalog(case.packs), case, number, (in_rows, scattered))
        assert max(careless.values()) <= 0.4, (case.id, careless)


def test_a_setting_names_only_its_own_assets_and_no_feature_waits_for_what_never_comes():
    for name, setting in settings().items():
        things = {thing for feature in setting.features for thing in feature.thing}
        assert {*things, *setting.absent} <= {asset.id for asset in builtin_catalog(setting.packs)}, name
        for feature in setting.features:
            named = feature.model_dump(exclude={"thing", "say", "paint", "form", "count", "always", "in_a_row"})
            assert set(re.findall(r"'(\w+)'", str(list(named.values())))) <= things, feature


def test_a_description_names_every_thing_and_colour_that_it_requires():
    for case in STORED:
        catalog, words = builtin_catalog(case.packs), case.description.lower()
        assert not re.search(r"[][{}|_]|\d", words), words
        for each in (each for each in case.requirements if each.thing):
            asset = catalog[each.thing[0]]
            stems = [
                name.replace("_", " ").replace("man", "m")[: max(len(name) - 2, 3)] for name in (asset.id, *asset.tags)
            ]
            assert any(stem in words for stem in stems), (each, words)
            assert not each.colour or each.colour[0] in words


def test_relations_depend_on_each_other():
    for case in STORED:
        placed_by = {each.thing[0]: other_things(each) for each in case.requirements if other_things(each)}

        def chain(thing, placed_by=placed_by):
            return max((1 + chain(others[0]) for others in placed_by.get(thing, ())), default=0)

        assert max(map(chain, placed_by)) >= 3, case.id


def test_most_sentences_are_not_repeated():
    sentences = [sentence for case in STORED for sentence in case.description.split(". ")]

    assert len(set(sentences)) > 0.75 * len(sentences)


@pytest.mark.slow
def test_generate_writes_a_private_suite_that_shares_no_task_with_the_public_one(tmp_path):
    path = tmp_path / "Held out.yaml"

    assert cubemark(tmp_path, "scene", "generate", "--seed", 7, "--count", 5, "-o", path).returncode == 0

    found = read_suite_file(path)
    assert (found.suite.name, found.suite.private, found.suite.task_count) == ("held-out", True, 5)
    assert found.suite.description == "Generated scene cases."
    assert [task.prompt for task in found.tasks] == [each.case.description for each in generate_cases(7, 5)]
    assert not {task.hash for task in found.tasks} & {task.hash for task in load_suite("scene-full-2").tasks}


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "cause"), [(0, "public cases"), (5, "holds something else")])
def test_generate_refuses_the_public_seed_and_replaces_no_other_file(tmp_path, seed, cause):
    path = tmp_path / "mine.yaml"
    path.write_text("mine")

    result = cubemark(tmp_path, "scene", "generate", "--seed", seed, "--count", 1, "-o", path)

    assert (result.returncode, path.read_text()) == (2, "mine")
    assert cause in result.stderr
