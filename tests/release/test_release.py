"""Whatever a release made public is still there. Additions pass, unless a caller would have to supply them."""

import json
from pathlib import Path

import pytest

from tests.release import surface

pytestmark = pytest.mark.sqlite


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.json")), ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text())


def breaks(then, now):
    found = [f"{subject} is gone" for subject in then.keys() - now.keys()]
    for subject in then.keys() & now.keys():
        old, new = set(then[subject].split()), set(now[subject].split())
        found += [f"{subject} lost {fact}" for fact in old - new if fact.removesuffix("!") not in new]
        found += [f"{subject} now needs {fact[:-1]}" for fact in new - old if fact.endswith("!")]
    return sorted(found)


def test_only_a_removal_or_a_new_demand_is_a_break():
    then = {"run": "<0>! --limit --model", "rate": "<0>!"}

    assert breaks(then, {"run": "<0> --limit --model --new", "rate": "<0>!", "report": "<0>!"}) == []
    assert breaks(then, {"run": "<0>! --model! --key!"}) == [
        "rate is gone",
        "run lost --limit",
        "run lost --model",
        "run now needs --key",
        "run now needs --model",
    ]


def test_commands_keep_their_flags_choices_and_defaults(released):
    assert breaks(released["commands"], surface.commands()) == []


def test_python_names_keep_their_signatures_and_settings_their_names(released):
    assert breaks(released["python"], surface.python()) == []


def test_routes_keep_their_parameters_and_keys(released, platform):
    then = surface.with_shapes(released["routes"], released["shapes"])

    assert breaks(then, surface.with_shapes(*surface.routes(platform))) == []


def test_built_in_suites_keep_their_fingerprints(released, platform):
    assert breaks(released["suites"], surface.fingerprints(platform)) == []


def test_a_released_home_gives_the_same_scores_ratings_and_json_keys(released, tmp_path):
    documents = surface.printed(surface.READING, tmp_path)

    assert breaks(released["figures"], surface.figures(documents)) == []
    assert breaks(released["reading"], surface.json_keys(documents)) == []


@pytest.mark.slow
def test_commands_that_do_work_keep_their_json_keys(released, tmp_path):
    assert breaks(released["working"], surface.json_keys(surface.printed(surface.WORKING, tmp_path))) == []
