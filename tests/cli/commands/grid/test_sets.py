import gzip
import json

import pytest

from cubemark.all_cores import LEAST_ITEMS_EACH
from cubemark.commands.grid.simulate import simulate
from cubemark_simulation.design import Design
from cubemark_simulation.release import write_set
from cubemark_tracks.grid.dataset import parse_dataset
from tests.support.needs import ROOT
from tests.support.processes import cubemark

SMALL = ["--family", "MOVE,metric_paint", "--shape", "3x4", "--history", "10", "--trajectories", "1", "--json"]
GOOD = {"id": "é", "family": "metric_paint", "shape": [2], "values": [0, 1], "initial": [0, 1]}
GOOD["events"] = [{"op": "SET", "p": [0], "v": 1}]


def test_simulate_reads_grid_benchs_instances_in_each_of_their_layouts(tmp_path, capsys):
    rows = (ROOT / "tests/vectors/grid/dataset/data/benchmark.jsonl").read_text().splitlines()[-2:]
    instances = [json.loads(json.loads(row)["instance_json"]) for row in rows]
    expected = [list(row.reference) for row in parse_dataset("\n".join(rows), "rows")]

    def finals(text):
        (tmp_path / "instances").write_text(text)
        simulate(tmp_path / "instances")
        return [json.loads(line)["final"] for line in capsys.readouterr().out.splitlines()]

    assert finals(json.dumps(instances[0], indent=2)) == expected[:1]
    assert finals(json.dumps(instances)) == finals("\n".join(map(json.dumps, instances))) == expected
    assert finals("\n".join(rows)) == expected


def test_simulate_answers_every_line_and_then_exits_2_if_any_was_refused(home, tmp_path):
    lines = [
        json.dumps(GOOD | {"id": "bad", "shape": [float("nan")]}),
        "",
        "[" * 5000,
        json.dumps(GOOD, ensure_ascii=False),
    ]
    (tmp_path / "lines.jsonl.gz").write_bytes(gzip.compress("\r\n".join(lines).encode("utf-8-sig")))

    done = cubemark(home, "grid", "simulate", "lines.jsonl.gz")

    refused, unreadable, simulated = map(json.loads, done.stdout.splitlines())
    assert (refused["id"], set(refused), set(unreadable)) == ("bad", {"id", "error"}, {"id", "error"})
    assert simulated == {"id": "é", "final": [1, 1]}
    assert done.returncode == 2
    assert "Refused 2 of 3" in done.stderr


def test_generate_gives_the_same_bytes_in_every_process(home, tmp_path):
    first = cubemark(home, "grid", "generate", "--out", "a", *SMALL, PYTHONHASHSEED="1")
    second = cubemark(home, "grid", "generate", "--out", "b", *SMALL, PYTHONHASHSEED="2")

    manifest = json.loads(first.stdout)
    assert manifest == json.loads(second.stdout)
    assert manifest["design"]["history_lengths"] == [0, 1, 8, 10]
    assert manifest["views"]["all"] == {"trajectories": 2, "instances": 8}
    assert "2/2 trajectories" in first.stderr
    assert not home.exists()


@pytest.mark.slow
def test_a_set_that_is_spread_over_the_cores_has_the_bytes_of_one_made_in_order(home, tmp_path):
    families, count = ("metric_paint", "obstructed_motion"), LEAST_ITEMS_EACH
    design = Design(families=families, shapes=((3, 4),), history_lengths=(0, 1, 8, 10), repeats=count)

    spread = cubemark(home, "grid", "generate", "--out", "a", *SMALL, "--trajectories", count)

    assert json.loads(spread.stdout) == write_set(design, tmp_path / "b")


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("--history=4097", "0 to 4,096 events"),
        ("--shape=100x100", "8 to 4,096 cells"),
        ("--shape=big", "such as 8x8x8"),
        ("--family=life", "Choose from metric_paint"),
        ("--intermediate-states", "--split train"),
    ],
)
def test_a_bad_option_exits_2_and_writes_nothing(home, tmp_path, option, complaint):
    done = cubemark(home, "grid", "generate", "--out", "set", option)

    assert (done.returncode, complaint in done.stderr) == (2, True)
    assert not (tmp_path / "set").exists()
