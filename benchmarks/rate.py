"""`cubemark rate`, as a whole process."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import CUBEMARK, Result, measure, numpy_import_seconds

MODELS = 100


def run() -> list[Result]:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for votes, limit in ((100, 5), (1_000_000, 30)):
            path = Path(folder, "votes.csv")
            path.write_text(_simulated_votes(votes))
            taken = measure([CUBEMARK, "rate", str(path), "--json"])
            ratio, detail = taken.seconds / numpy_import_seconds(), f"{taken.seconds:.2f} s, {taken.mebibytes:.0f} MiB"
            results.append(Result(f"rate {votes:,} votes", ratio, limit, "× importing NumPy", detail))
    return results


def _simulated_votes(count: int) -> str:
    random = np.random.default_rng(0)
    strengths = random.normal(size=MODELS)
    a = random.integers(MODELS, size=count)
    b = (a + random.integers(1, MODELS, size=count)) % MODELS
    winners = np.where(random.logistic(size=count) < strengths[a] - strengths[b], "model_a", "model_b")
    return "model_a,model_b,winner\n" + "".join(map("model-{},model-{},{}\n".format, a, b, winners))
