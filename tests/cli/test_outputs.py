import pytest
from typer.testing import CliRunner

from cubemark import BadInput, submit
from cubemark.commands import runs


@pytest.mark.parametrize("arguments", [["export"], ["predictions", "RUN"]])
def test_writing_runs_in_a_missing_folder_is_bad_input(tmp_path, monkeypatch, arguments):
    monkeypatch.setenv("CUBEMARK_HOME", str(tmp_path / "home"))

    with pytest.raises(BadInput, match="there is no folder"):
        CliRunner().invoke(runs.app, [*arguments, "-o", str(tmp_path / "nowhere" / "a.jsonl")], catch_exceptions=False)


def test_a_receipt_that_cannot_be_written_is_refused_before_anything_is_sent(tmp_path):
    with pytest.raises(BadInput, match="there is no folder"):
        submit(tmp_path / "answers.jsonl", suite="s", model="m", server="", receipt=tmp_path / "nowhere" / "r.json")
