"""`cubemark grid simulate` and `cubemark grid generate`, as whole processes."""

import gzip
import json
import tempfile
from pathlib import Path

from benchmarks.measure import CUBEMARK, Result, measure, numpy_import_seconds

ROOT = Path(__file__).parents[1]
OUR_SET = ROOT / "services/cubemark_generation/tracks/grid/data/trajectories.jsonl.gz"
GRID_BENCH_SET = ROOT.parent / "shared/vectors/grid/benchmark.jsonl.gz"
"""Not ours to ship. Where it is absent our set stands in, with as many events of the same kinds."""

UNIT = "× importing NumPy"


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        return [*_simulating(Path(folder)), *_generating(Path(folder))]


def _simulating(folder: Path) -> list[Result]:
    def seconds(lines: list[bytes], repeats: int) -> float:
        (folder / "lines.jsonl").write_bytes(b"\n".join(lines))
        return measure([CUBEMARK, "grid", "simulate", str(folder / "lines.jsonl")], repeats).seconds

    source, whose = (GRID_BENCH_SET, "Grid-Bench's") if GRID_BENCH_SET.exists() else (OUR_SET, "our")
    lines = gzip.decompress(source.read_bytes()).splitlines()
    events = sum(len(json.loads(line)["events"]) for line in lines)
    nothing = {"family": "metric_paint", "shape": [1], "values": [0, 1], "initial": [0], "events": []}
    start_up = seconds([json.dumps(nothing).encode()], 7)
    once, tenfold = seconds(lines, 7) - start_up, seconds(lines * 10, 3) - start_up
    detail = f"{events / once:,.0f} a second, after {start_up:.2f} s of start-up"
    return [
        Result(f"simulate {whose} {events:,} events", once / numpy_import_seconds(), 2, UNIT, detail),
        Result("simulate ten times the rows", tenfold / once, 12, "× the time"),
    ]


def _generating(folder: Path) -> list[Result]:
    command = [CUBEMARK, "grid", "generate", "--out", str(folder / "set"), "--force"]
    whole, one, ten = (measure([*command, "--trajectories", count], repeats=1) for count in ("8", "1", "10"))
    detail = f"{whole.seconds:.1f} s, {whole.mebibytes:.0f} MiB"
    return [
        Result("generate the whole set", whole.seconds / numpy_import_seconds(), 50, UNIT, detail),
        Result("generate ten times the rows", ten.seconds / one.seconds, 12, "× the time"),
    ]
