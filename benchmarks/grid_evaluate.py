"""`cubemark grid evaluate`, as a whole process, on a generated set in which most answers are nearly right."""

import json
import random
import subprocess
import tempfile
from pathlib import Path

from benchmarks.measure import CUBEMARK, Measurement, Result, measure, numpy_import_seconds


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([CUBEMARK, "grid", "generate", "--out", folder / "set"], check=True, capture_output=True)
        once, tenfold = _evaluate(folder, copies=1), _evaluate(folder, copies=10)
    ratio = once.seconds / numpy_import_seconds()
    return [
        Result("evaluate 1,152 answers", ratio, 10, "× importing NumPy", _detail(once)),
        Result("evaluate ten times the rows", tenfold.seconds / once.seconds, 12, "× the time", _detail(tenfold)),
    ]


def _detail(taken: Measurement) -> str:
    return f"{taken.seconds:.2f} s, {taken.mebibytes:.0f} MiB"


def _evaluate(folder: Path, copies: int) -> Measurement:
    data, predictions, chance = folder / "rows.jsonl", folder / "answers.jsonl", random.Random(0)
    lines = (folder / "set" / "data" / "benchmark.jsonl").read_bytes().splitlines()
    with data.open("w") as rows, predictions.open("w") as answers:
        for copy in range(copies):
            for row in map(json.loads, lines):
                row |= {key: f"{copy}-{row[key]}" for key in ("public_id", "public_trajectory_id")}
                cells = json.loads(row["reference_json"])["final_state"]["cells"][chance.choice([0, 0, 1, 4, 20]) :]
                response = f"The final grid is:\n{json.dumps({'cells': cells})}"
                print(json.dumps(row), file=rows)
                print(json.dumps({"public_id": row["public_id"], "response": response}), file=answers)
    files = ["--data", str(data), "--predictions", str(predictions), "--out", str(folder / "out")]
    return measure([CUBEMARK, "grid", "evaluate", *files])
