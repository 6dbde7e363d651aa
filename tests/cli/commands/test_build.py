import json

import pytest

from cubemark.voxel.building import build_file
from cubemark.voxel.saving import check_output, save
from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel import codec
from tests.support.processes import cubemark, start
from tests.support.programs import VECTORS, run

CODE = "block(GRID_SIZE - 1, 0, 0, 'obsidian');\nblock(0, 0, 0, 'stone');"


def test_a_saved_build_reads_back_the_same_and_no_home_is_made(home, tmp_path):
    first = cubemark(home, "build", VECTORS / "lines.js", "--grid", 64, "--seed", 1, "--json", "-o", "lines.json")
    second = cubemark(home, "build", "lines.json")

    result = json.loads(first.stdout)
    assert (result["block_count"], result["bounds"]) == (1534, {"min": [0, 0, 0], "max": [63, 63, 63]})
    assert len(result["warnings"]) == 2
    assert build_file(tmp_path / "lines.json")[1].build_id == result["build_id"]
    assert "Blocks  1,534" in second.stdout
    assert not home.exists()


def test_a_failing_program_exits_2_with_its_line(home):
    done = cubemark(home, "build", VECTORS / "strict_mode_error.js", "--json")

    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: The program threw an error on line 4: ReferenceError: i is not defined\n"


def test_a_tool_calls_settings_are_adopted_and_only_its_seed_can_be_overridden(tmp_path):
    call = {"tool": "voxel.exec", "input": {"code": CODE, "gridSize": 64, "palette": "advanced", "seed": 5}}
    path = tmp_path / "reply.txt"
    path.write_text(f"Here you are:\r\n{json.dumps(call)}\r\n", encoding="utf-16")

    _, adopted = build_file(path)
    _, overridden = build_file(path, palette="simple", seed=0)

    assert (adopted.bounds.max, adopted.block_count, adopted.seed) == ((63, 0, 0), 2, 5)
    assert (overridden.block_count, overridden.seed) == (1, 0)


def test_the_outputs_name_chooses_its_format(tmp_path):
    build, _ = run(CODE)

    save(build, tmp_path / "hut.CUBES")

    assert codec.decode((tmp_path / "hut.CUBES").read_bytes()) == build


@pytest.mark.parametrize(
    ("name", "words"), [("hut.obj", "which format"), ("nowhere/hut.json", "no folder"), ("reply.json", "replace")]
)
def test_an_output_that_cannot_be_written_is_refused(tmp_path, name, words):
    (tmp_path / "reply.json").touch()

    with pytest.raises(BadInput, match=words):
        check_output(tmp_path / name, tmp_path / "reply.json")


@pytest.mark.slow
def test_a_closed_pipe_and_an_ascii_terminal_bring_no_complaint(home):
    (home.parent / "one.js").write_text("block(0, 0, 0, 'stone')")

    with start(home, "build", "one.js", PYTHONUNBUFFERED="", PYTHONIOENCODING="ascii") as process:
        process.stdout.close()

        assert (process.stderr.read(), process.wait()) == ("", 1)
