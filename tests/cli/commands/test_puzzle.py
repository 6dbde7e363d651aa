import hashlib
import inspect
import json

import pytest
from typer.testing import CliRunner

from cubemark.commands.puzzle import app, puzzle
from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.tracks.puzzle import sets
from cubemark_generation.tracks.puzzle.track import mock_reply
from cubemark_schema.errors import BadInput
from cubemark_tracks.puzzle.track import check

SMALL = ("--level", "1,3", "--count", "2", "--family", "pack,Pipes", "--family", "copy")


def generate(path, *flags, seed=7):
    arguments = ["generate", "--seed", str(seed), "-o", str(path), *flags]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_a_seed_always_gives_the_same_private_suite(tmp_path):
    printed = json.loads(generate(tmp_path / "held-out.yaml", *SMALL, "--json"))

    found = read_suite_file(tmp_path / "held-out.yaml")
    assert (found.suite.name, found.suite.private, len(found.tasks), printed["puzzles"]) == ("held-out", True, 12, 12)
    assert all(check(task, mock_reply("good", {}, task)).result.solved for task in found.tasks)
    assert hashlib.sha256((tmp_path / "held-out.yaml").read_bytes()).hexdigest()[:16] == "c85cfa486244d4df"


def test_asking_for_more_keeps_the_earlier_puzzles(tmp_path):
    generate(tmp_path / "few.yaml", "--level", "2", "--count", "1", "--family", "pipes", "--public")
    generate(tmp_path / "more.yaml", "--level", "1-2", "--count", "2")

    few, more = (read_suite_file(tmp_path / name) for name in ("few.yaml", "more.yaml"))
    assert few.tasks[0] in more.tasks
    assert not few.suite.private


@pytest.mark.slow
def test_training_examples_are_chats_and_none_is_in_the_test_set_of_the_same_seed(tmp_path):
    flags = ("--level", "1", "--count", "1", "--family", "pack,pipes,copy")
    generate(tmp_path / "test.yaml", *flags)
    generate(tmp_path / "train.jsonl", *flags, "--split", "train")

    chats = [json.loads(line)["messages"] for line in (tmp_path / "train.jsonl").read_text().splitlines()]
    asked, answered = ([chat[turn]["content"] for chat in chats] for turn in (0, 1))
    assert not {task.prompt for task in read_suite_file(tmp_path / "test.yaml").tasks} & set(asked[:2])
    assert [part["type"] for part in asked[2]].count("image_url") == 4
    assert all(json.loads(answer)["boxes"] for answer in answered)


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("set.yaml", ["--family", "loops"], "no family 'loops'"),
        ("set.yaml", ["--level", "0"], "no level 0 of pack"),
        ("set.yaml", ["--level", "8-9999"], "Choose from 1 to"),
        ("set.yaml", ["--level", "3-1"], "a range such as"),
        ("set.yaml", ["--split", "train"], r"with \.jsonl"),
        ("set.jsonl", [], "add --split train"),
        ("set.yaml", ["--level", "1"], "Lower --count"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_file(tmp_path, monkeypatch, name, flags, cause):
    monkeypatch.setattr(sets, "MAX_FILE_BYTES", 1_000)

    with pytest.raises(BadInput, match=cause):
        generate(tmp_path / name, *flags)

    assert list(tmp_path.iterdir()) == []


def test_the_suite_file_in_the_help_can_be_read(tmp_path):
    (tmp_path / "help.yaml").write_text(inspect.getdoc(puzzle).split("```")[1].removeprefix("yaml"))

    assert read_suite_file(tmp_path / "help.yaml").suite.task_count == 3
