import subprocess
import sys

import pytest

import cubemark
from tests.support.labs import PROGRAM


@pytest.fixture(autouse=True)
def _notebook(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    monkeypatch.chdir(tmp_path)


def test_the_public_names_are_the_promised_ones_and_each_is_documented():
    names = "build compare estimate export fetch_tasks grid_reward inspect_tools load_results load_suite run submit"
    names += " training_stream validate_submission verify"

    assert cubemark.__all__ == ["BadInput", "CubemarkError", "ModelSpec", "Price", *names.split()]
    assert all(getattr(cubemark, name).__doc__ for name in cubemark.__all__)


def test_a_notebook_can_estimate_run_and_load_results():
    assert cubemark.estimate("voxel-64", "mock/good", limit=2).calls == 2

    report = cubemark.run("voxel-64", cubemark.ModelSpec(model="mock/good"), limit=2, quiet=True)
    results = cubemark.load_results("voxel-64", replies=True)

    assert [result.run_id for result in results] == [report.runs[0].id] * 2
    rebuilt = cubemark.build(text=results[0].attempts[0].reply.text, grid=64, seed=results[0].result["seed"])
    assert rebuilt.build_id == results[0].result["build_id"]


def test_a_build_can_be_saved_and_read_back():
    built = cubemark.build(text=PROGRAM, out="cube.json")

    assert cubemark.build("cube.json").block_count == built.block_count == 21 * 11 * 21


@pytest.mark.parametrize(
    "arguments", [{}, {"text": PROGRAM, "grid": 0}, {"text": "block(oops)"}, {"file": "absent.js"}]
)
def test_bad_input_is_one_kind_of_error(arguments):
    with pytest.raises(cubemark.BadInput):
        cubemark.build(**arguments)


def test_importing_the_package_imports_nothing_heavy():
    script = "import sys, cubemark; print(sorted({'numpy', 'pydantic', 'sqlalchemy'} & set(sys.modules)))"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
