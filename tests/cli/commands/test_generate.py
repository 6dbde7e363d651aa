"""What the three `generate` commands have in common."""

import pytest
from typer.testing import CliRunner

from cubemark.commands import grid, puzzle, scene
from cubemark_schema.errors import BadInput


@pytest.mark.parametrize(
    ("module", "flags"),
    [
        (grid, ["--family", "paint", "--shape", "3x4", "--history", "1", "--trajectories"]),
        (puzzle, ["--family", "pack", "--level", "1", "--count"]),
        pytest.param(scene, ["--count"], marks=pytest.mark.slow),
    ],
)
def test_other_output_is_refused_before_the_work_and_replaced_only_by_force(tmp_path, module, flags):
    def generate(seed, count, *more):
        arguments = ["generate", "-o", str(tmp_path / "set.yaml"), "--seed", str(seed), *flags, str(count), *more]
        return CliRunner().invoke(module.app, arguments)

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    made, first = generate(7, 1), files()

    assert (made.exit_code, "1/1" in made.stderr, generate(7, 1).exit_code) == (0, True, 0)
    for refused in (generate(8, 1), generate(7, 2)):
        assert isinstance(refused.exception, BadInput)
        assert ("--force" in str(refused.exception), refused.stderr, files()) == (True, "", first)
    assert generate(8, 1, "--force").exit_code == 0
    assert (files().keys(), files() == first) == (first.keys(), False)
