import json

from tests.support.processes import cubemark


def test_a_spreadsheets_file_is_rated_without_a_home(home, tmp_path):
    text = "Model A;Model B;Winner\r\n" + "élan;birch;B\r\n" * 3 + "élan;birch;TIE\r\n"
    (tmp_path / "votes.csv").write_bytes(text.encode("utf-16"))

    done = cubemark(home, "rate", "votes.csv", "--json")

    best, worst = json.loads(done.stdout)["rows"]
    assert (best["model"], best["wins"], best["ties"], worst["model"]) == ("birch", 3, 1, "élan")
    assert best["lower"] < best["rating"] < best["upper"]
    assert not home.exists()


def test_the_table_keeps_groups_apart_and_names_as_text(home, tmp_path):
    (tmp_path / "votes.csv").write_text("model_a,model_b,winner\n[red]ash,birch,a\ncedar\x1b[2J,elm,b\n")

    printed = cubemark(home, "rate", "votes.csv").stdout

    assert "2 groups" in printed
    assert "[red]ash" in printed
    assert "\x1b" not in printed


def test_an_unknown_label_exits_2_and_names_its_line(home, tmp_path):
    (tmp_path / "votes.csv").write_text("model_a,model_b,winner\nash,birch,tie\nash,birch,skip\n")

    done = cubemark(home, "rate", "votes.csv", "--json")

    assert (done.returncode, done.stdout) == (2, "")
    assert "line 3: 'skip'" in done.stderr


def test_names_that_differ_only_in_case_get_a_warning(home, tmp_path):
    (tmp_path / "votes.csv").write_text("model_a,model_b,winner\nash,birch,a\nAsh,birch,b\n")

    done = cubemark(home, "rate", "votes.csv", "--json")

    assert len(json.loads(done.stdout)["rows"]) == 3
    assert "'ash' and 'Ash' are rated as two models" in done.stderr


def test_equal_size_reports_what_blocks_are_worth_and_needs_their_counts(home, tmp_path):
    rows = "ash,birch,a,900,100\nash,birch,b,100,900\n" * 30
    (tmp_path / "sized.csv").write_text("model_a,model_b,winner,blocks_a,blocks_b\n" + rows)
    (tmp_path / "plain.csv").write_text("model_a,model_b,winner\nash,birch,a\n")

    sized, plain = (cubemark(home, "rate", name, "--equal-size", "--json") for name in ("sized.csv", "plain.csv"))

    assert json.loads(sized.stdout)["points_per_doubling"]["lower"] > 100
    assert plain.returncode == 2
    assert "blocks_a and blocks_b" in plain.stderr
