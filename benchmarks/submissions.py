"""Full grid submissions to a real server: against `cubemark grid evaluate`, twenty at once, and one of 200 MB."""

import json
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cubemark
from benchmarks.measure import CUBEMARK, Result, measure
from cubemark_schema.text.reading import MEGABYTE
from tests.support import processes

AT_ONCE = 20
LARGE_BYTES = 200 * MEGABYTE


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        home, data = folder / "home", folder / "set"
        subprocess.run([CUBEMARK, "grid", "generate", "--out", data], check=True, capture_output=True)
        (folder / "full.yaml").write_text("{track: grid, data: set, view: all, private: false}")
        processes.cubemark(home, "suites", "add", folder / "full.yaml").check_returncode()
        key = processes.cubemark(home, "keys", "create", "benchmark").stdout.strip()
        rows = [json.loads(line) for line in (data / "data" / "benchmark.jsonl").read_bytes().splitlines()]
        files = [folder / f"{seed}.jsonl" for seed in range(AT_ONCE)]
        expected = [_write_answers(file, rows, seed) for seed, file in enumerate(files)]
        paths = ["--data", str(data), "--predictions", str(files[0]), "--out", str(folder / "out")]
        evaluate = measure([CUBEMARK, "grid", "evaluate", "--view", "all", *paths])

        with processes.server(home, "--no-demo") as server:

            def submit(file: Path) -> tuple[float, float | None]:
                started = time.perf_counter()
                sent = cubemark.submit(file, suite="full", model="m", server=server, key=key, again=True, quiet=True)
                return time.perf_counter() - started, sent.score

            first, *later = (submit(files[0])[0] for _ in range(4))
            before = _server_peak_bytes()
            large = _write_answers(folder / "large.jsonl", rows, 0, padding=LARGE_BYTES // len(rows))
            large_seconds, large_score = submit(folder / "large.jsonl")
            grown = (_server_peak_bytes() - before) / LARGE_BYTES
            with ThreadPoolExecutor(AT_ONCE) as pool:
                seconds, scores = zip(*pool.map(submit, files), strict=True)

    pairs = zip([*scores, large_score], [*expected, large], strict=True)
    wrong = sum(score is None or abs(score - right) > 1e-12 for score, right in pairs)
    unit, detail = "× grid evaluate", f"s, against {evaluate.seconds:.2f} s"
    results = [
        Result("from POST to scored", min(later) / evaluate.seconds, 2, unit, f"{min(later):.2f} {detail}"),
        Result("the first on a fresh server", first / evaluate.seconds, 2, unit, f"{first:.2f} {detail}"),
        Result(f"{AT_ONCE} at once", wrong, 0, "wrong scores", f"the last after {max(seconds):.1f} s"),
    ]
    memory = Result("a 200 MB upload", grown, 0.25, "× its size in more memory", f"{large_seconds:.1f} s")
    return [*results, memory] if before else results


def _write_answers(path: Path, rows: list[dict[str, Any]], seed: int, padding: int = 0) -> float:
    """Returns their score, which is known because a wrong answer is made by dropping a cell."""
    chance, pooled = random.Random(seed), []
    with path.open("w") as file:
        for row in rows:
            cells = json.loads(row["reference_json"])["final_state"]["cells"]
            given = cells[chance.choice([0, 0, 1, 4, 20]) :]
            response = f"{'hmm ' * (padding // 4)}The final grid is:\n{json.dumps({'cells': given})}"
            print(json.dumps({"public_id": row["public_id"], "response": response}), file=file)
            if 8 <= row["history_length"] <= 64:
                pooled.append(given == cells)
    return sum(pooled) / len(pooled)


def _server_peak_bytes() -> int:
    """Of gunicorn's worker, which is this process's only grandchild. 0 where there is no /proc."""

    def children(pid: str) -> list[str]:
        return [child for file in Path("/proc", pid).glob("task/*/children") for child in file.read_text().split()]

    statuses = [
        Path("/proc", worker, "status").read_text() for server in children("self") for worker in children(server)
    ]
    return max((int(status.partition("VmHWM:")[2].split()[0]) * 1024 for status in statuses), default=0)
