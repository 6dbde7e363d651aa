from pathlib import PurePosixPath

import pytest

from cubemark_scoring.submissions.file_names import TaskFileNames

GRID = "main:metric_paint/M/d2/w30/test/0000/t008"
TASKS = [GRID, "castle", "v1.5", "red-barn", "red_barn"]


@pytest.mark.parametrize(
    ("path", "task"),
    [
        (f"{GRID}.txt", GRID),
        (f"answers/step-1/{GRID}.json", GRID),
        (GRID, GRID),
        ("main%3Ametric_paint%2FM%2Fd2%2Fw30%2Ftest%2F0000%2Ft008.txt", GRID),
        ("out/main_metric_paint__M__d2__w30__test__0000__t008.txt", GRID),
        ("main/metric_paint/M/d2/w30/test/0000/t008.txt", GRID),
        ("builds/Castle.js", "castle"),
        ("v1.5", "v1.5"),
        ("v1.5.md", "v1.5"),
        ("red_barn.js", "red_barn"),
        ("red barn.js", "red barn"),
        ("0000/t008.txt", "0000/t008"),
    ],
)
def test_a_file_is_given_to_the_one_task_that_its_path_spells_or_to_none(path, task):
    assert TaskFileNames(TASKS).task_of(PurePosixPath(path)) == task
