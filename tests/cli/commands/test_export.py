import json

import pytest
import trimesh

import cubemark
from cubemark.voxel.saving import save
from tests.support import processes
from tests.support.builds import build_of, checkerboard

TOWER = build_of({(0, 0, 0): "stone", (0, 3, 0): "sand"})


@pytest.fixture(autouse=True)
def _tower(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(TOWER, tmp_path / "tower.json")


def test_the_command_writes_what_the_function_does_and_warns_alike(home, tmp_path):
    done = processes.cubemark(home, "export", "tower.json", "-o", "a.schem", "--version", 2, "--json")
    saved = cubemark.export("tower.json", "b.schem", version=2)

    assert json.loads(done.stdout) == saved.model_dump() | {"path": "a.schem"}
    assert (tmp_path / "a.schem").read_bytes() == (tmp_path / "b.schem").read_bytes()
    assert saved.warnings == cubemark.build("tower.json", out="c.schem").warnings != []
    assert not home.exists()


def test_a_print_can_be_sized():
    cubemark.export("tower.json", "tower.STL", mm=100)

    assert trimesh.load("tower.STL").extents.tolist() == [25, 25, 100]


def test_a_refusal_exits_2_and_leaves_the_file_as_it_was(home, tmp_path):
    save(checkerboard(160), tmp_path / "board.cubes")
    (tmp_path / "board.glb").write_text("earlier")

    done = processes.cubemark(home, "export", "board.cubes", "-o", "board.glb")

    assert (done.returncode, (tmp_path / "board.glb").read_text()) == (2, "earlier")
    assert done.stderr.startswith("error: This build is too intricate to mesh")


@pytest.mark.parametrize(
    ("out", "options", "words"),
    [
        ("a.glb", {"mm": 10}, "mm is for .stl, not for .glb"),
        ("a.stl", {"mm": 0}, "mm: "),
        ("a.stl", {"mm": float("nan")}, "mm: "),
        ("a.schem", {"version": 1}, "version: "),
        ("tower.json", {}, "replace"),
    ],
)
def test_what_cannot_be_done_is_refused(out, options, words):
    with pytest.raises(cubemark.BadInput, match=words):
        cubemark.export("tower.json", out, **options)


def test_a_format_that_is_only_written_says_so():
    cubemark.export("tower.json", "tower.schem")

    with pytest.raises(cubemark.BadInput, match="cannot read them"):
        cubemark.export("tower.schem", "tower.glb")


def test_a_stored_build_is_exported_by_its_id(home, tmp_path):
    processes.cubemark(home, "run", "voxel-64", "--model", "mock/plain", "--limit", "1").check_returncode()
    build_id = json.loads(processes.cubemark(home, "runs", "export").stdout)["result"]["build_id"]

    processes.cubemark(home, "export", build_id, "-o", "stored.json").check_returncode()

    assert json.loads(processes.cubemark(home, "build", "stored.json", "--json").stdout)["build_id"] == build_id
    assert "has no build" in processes.cubemark(home, "export", "0" * 64, "-o", "none.json").stderr
