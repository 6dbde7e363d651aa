import functools
import json

import pytest

from tests.support.programs import VECTORS, run

CASES = [case for case in json.loads((VECTORS / "expected.json").read_text()) if "error" not in case]


@functools.cache
def _build(index):
    case = CASES[index]
    return run((VECTORS / case["program"]).read_text(), case["grid"], case["palette"], case["seed"])[0]


def _param(index, case):
    quick = case["name"] in ("lines", "type_names_advanced", "rng_seed_123")
    return pytest.param(index, id=case["name"], marks=[] if quick else [pytest.mark.slow])


@pytest.fixture(params=[_param(index, case) for index, case in enumerate(CASES)])
def vector(request):
    """Each test vector's build."""
    return _build(request.param)
