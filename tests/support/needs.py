"""Skipping tests that need more than a fresh machine has."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def lacking(reason):
    """Skip for want of a tool. CI installs every tool and sets CUBEMARK_TEST_STRICT, which makes this a failure."""
    if os.environ.get("CUBEMARK_TEST_STRICT"):
        pytest.fail(f"CI must provide this: {reason}")
    pytest.skip(reason)


def reference_file(name):
    """Other projects' data, which is never committed here. Skips where the reference folder is absent."""
    path = ROOT.parent / "shared" / "vectors" / name
    if not path.exists():
        pytest.skip(f"the reference file {name} is not beside this checkout")
    return path
