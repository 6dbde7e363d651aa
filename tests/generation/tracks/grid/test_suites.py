import subprocess
import sys
from collections import Counter

import pytest

from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.suites.making import stratified
from cubemark_generation.tracks.grid.suites import LISTING, dataset_suite
from cubemark_schema.errors import BadInput
from tests.support.grid_labs import write_grid_suite, write_set


def test_the_listing_is_that_of_the_tasks():
    listed = LISTING.read()

    assert [found.suite for found in listed] == [found.load().suite for found in listed], "see CONTRIBUTING.md"
    assert [found.suite.task_count for found in listed] == [1152, 1488, 144]
    assert all("not Grid-Bench's" in found.suite.description for found in listed)


def test_the_smaller_suites_share_their_tasks_with_the_larger(runtime):
    quick, main, whole = (
        {task.hash for task in SuiteCatalog(runtime.database).get(f"grid-{name}").tasks}
        for name in ("quick", "main", "all")
    )

    assert quick < main < whole


def test_the_first_tasks_are_whole_trajectories_of_every_family_and_dimension(runtime):
    ordered = [task.reference for task in stratified(SuiteCatalog(runtime.database).get("grid-main").tasks)]

    assert set(Counter(reference["family"] for reference in ordered[:48]).values()) == {6}
    assert {len(reference["shape"]) for reference in ordered[:18]} == {2, 3, 4}
    assert len({(reference["family"], len(reference["shape"])) for reference in ordered[:144]}) == 24


@pytest.mark.slow
def test_listing_suites_makes_no_grid_task():
    program = (
        "from cubemark_generation.suites import catalog; from cubemark_generation.tracks.grid import tasks;"
        "assert catalog._built_in('grid-main'); assert not tasks._shipped.cache_info().misses"
    )

    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_suite_file_narrows_the_built_in_set(tmp_path):
    path = tmp_path / "moves.yaml"
    path.write_text(
        "track: Grid\nfamilies: Obstructed_Motion\ndimensions: [2, 3]\nHistory lengths: 64\ntrajectories: 3"
    )

    found = read_suite_file(path)

    assert (found.suite.task_count, found.suite.private) == (6, False)
    assert all("obstructed_motion" in task.id and task.id.endswith("t064") for task in found.tasks)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"families": ["paint"]}, "choose from metric_paint"),
        ({"history_lengths": [8, 9]}, "only 0, 1, 8"),
        ({"dimensions": []}, "only 2"),
        ({"view": "workload"}, "workload"),
        ({"data": "nowhere"}, "nowhere"),
        ({"attempts": 2}, "unknown field"),
    ],
)
def test_a_suite_file_that_cannot_be_met_is_refused(tmp_path, keys, message):
    with pytest.raises(BadInput, match=message):
        read_suite_file(write_grid_suite(tmp_path, **keys))


def test_two_sets_in_folders_of_one_name_are_two_private_suites(tmp_path):
    first, second = (dataset_suite(write_set(tmp_path / name / "Held Out", name)).suite for name in ("a", "b"))

    assert first.name == f"held-out-main-{first.fingerprint[:6]}" != second.name
    assert first.private
