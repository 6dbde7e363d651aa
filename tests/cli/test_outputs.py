import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cubemark import BadInput, submit
from cubemark.commands import runs
from cubemark.outputs import write, write_folder
from tests.support.needs import ROOT
from tests.support.processes import start


@pytest.mark.parametrize("arguments", [["export"], ["predictions", "RUN"]])
def test_writing_runs_in_a_missing_folder_is_bad_input(tmp_path, monkeypatch, arguments):
    monkeypatch.setenv("CUBEMARK_HOME", str(tmp_path / "home"))

    with pytest.raises(BadInput, match="there is no folder"):
        CliRunner().invoke(runs.app, [*arguments, "-o", str(tmp_path / "nowhere" / "a.jsonl")], catch_exceptions=False)


def test_a_receipt_that_cannot_be_written_is_refused_before_anything_is_sent(tmp_path):
    with pytest.raises(BadInput, match="there is no folder"):
        submit(tmp_path / "answers.jsonl", suite="s", model="m", server="", receipt=tmp_path / "nowhere" / "r.json")


def on_a_full_disk(home, *arguments, room=300):
    """Runs the command in a process that can grow no file beyond `room` bytes."""
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    command = sys.executable, "-Bc", f"{limit}; from cubemark.main import main; main()"
    with start(home, *arguments, command=command, TMPDIR=str(home.parent)) as process:
        return process.communicate()[1], process.returncode


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


GRID = ROOT / "tests" / "vectors" / "grid"


@pytest.mark.parametrize(
    ("arguments", "old"),
    [
        (["export", "hut.json", "-o", "out/hut.vox"], "hut.vox"),
        (
            ["grid", "evaluate", "--data", GRID / "dataset", "--predictions", GRID / "predictions.jsonl", "-o", "out"],
            "scores.jsonl",
        ),
        pytest.param(["grid", "generate", "--force", "-o", "out"], "trajectories.jsonl", marks=pytest.mark.slow),
    ],
)
def test_a_full_disk_leaves_an_earlier_output_as_it_was(home, tmp_path, arguments, old):
    write(tmp_path / "hut.json", '{"version": "1.0", "blocks": [{"x": 0, "y": 0, "z": 0, "type": "stone"}]}')
    write(tmp_path / "out" / old, "good")

    errors, status = on_a_full_disk(home, *arguments)

    assert (status, "no space left for out" in errors) == (1, True), errors
    assert files_in(tmp_path / "out") == {tmp_path / "out" / old: b"good"}


@pytest.mark.slow
@pytest.mark.sqlite
def test_a_full_disk_is_named_by_backup_and_restore_and_both_work_once_there_is_room(home, tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "homes" / "0.1.0.zip", tmp_path)

    for place, command in ((home, "backup"), (tmp_path / "restored", "restore")):
        errors, status = on_a_full_disk(place, command, "home.zip", room=100_000)
        assert (status, "no space left" in errors, list(tmp_path.glob(".*"))) == (1, True, []), errors
        assert on_a_full_disk(place, command, "home.zip", room=10**9)[1] == 0


def test_the_draft_of_a_killed_process_is_removed_by_the_next_and_that_of_a_living_one_is_not(tmp_path):
    code = (
        "from pathlib import Path; from cubemark_runtime.storage.drafts import whole_file\n"
        "with whole_file(Path('a')) as draft: draft.write_text('half'); input('ready')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, **pipes) as writer:
        writer.stdout.read(5)
        write(tmp_path / "b", "whole")
        assert sorted(files_in(tmp_path).values()) == [b"half", b"whole"]
        writer.kill()

    write(tmp_path / "b", "whole")

    assert list(tmp_path.iterdir()) == [tmp_path / "b"]


def test_a_folders_files_are_written_together_or_not_at_all(tmp_path):
    (tmp_path / "z").mkdir()

    with pytest.raises(BadInput, match="it is a folder"):
        write_folder(tmp_path, {"a": "new", "z": "new"})

    assert list(tmp_path.iterdir()) == [tmp_path / "z"]


def test_an_output_keeps_its_mode_and_its_link_and_may_be_a_pipe(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    reading, writing = os.pipe()

    write(tmp_path / "link", "new")
    write(Path(f"/dev/fd/{writing}"), "piped")
    os.close(writing)

    with os.fdopen(reading) as pipe:
        assert pipe.read() == "piped"
    assert ((tmp_path / "real").read_text(), (tmp_path / "real").stat().st_mode & 0o777) == ("new", 0o600)
