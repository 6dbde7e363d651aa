import hashlib
import json

import numpy as np
import pytest

from cubemark_schema.sandbox import ProgramFailed
from cubemark_tracks.voxel.palette import BLOCKS
from tests.support.programs import VECTORS, run

CASES = json.loads((VECTORS / "expected.json").read_text())
FAILURES = {"execution": "runtime_error", "expansion_budget": "over_budget"}


def cases(failing):
    return pytest.mark.parametrize("case", [c for c in CASES if ("error" in c) == failing], ids=lambda c: c["name"])


def run_case(case):
    return run((VECTORS / case["program"]).read_text(), case["grid"], case["palette"], case["seed"])


def listing_hash(build):
    """SHA-256 of a line `x,y,z,type` for each block, in numerical order."""
    left, bottom, front = build.origin
    endings = np.array([[f"{front + z},{name}\n" for name in ("", *BLOCKS)] for z in range(512)], object)
    digest = hashlib.sha256()
    for x, y in np.argwhere(build.cells.any(axis=2)).tolist():
        row, start = build.cells[x, y], f"{left + x},{bottom + y},"
        digest.update((start + start.join(endings[row.nonzero()[0], row[row != 0]].tolist())).encode())
    return digest.hexdigest()


@cases(failing=False)
def test_a_program_gives_the_blocks_that_minebench_gives(case):
    build, result = run_case(case)

    assert result.block_count == case["block_count"]
    assert result.counts == case["counts"]
    assert result.bounds.model_dump(mode="json") == case["bounds"]
    assert listing_hash(build) == case["sha256"]
    for kind, count in case["dropped"].items():
        assert [text.split()[1] for text in result.warnings if kind in text] == ([f"{count:,}"] if count else [])


@cases(failing=True)
def test_a_program_that_fails_in_minebench_fails_here(case):
    with pytest.raises(ProgramFailed) as caught:
        run_case(case)

    assert caught.value.name == FAILURES[case["error"]]
