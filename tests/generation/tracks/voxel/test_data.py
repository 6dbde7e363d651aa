"""The prompts and programs that ship with the voxel track."""

from collections import Counter

import pytest
import yaml

from cubemark_generation.tracks.voxel.suites import DATA
from cubemark_sandbox.confinement import HEAP_MEBIBYTES
from cubemark_sandbox.runner import run_program
from cubemark_schema.sandbox import BuildRequest
from cubemark_schema.voxel.builds import VoxelConditions
from cubemark_tracks.voxel import acceptance
from cubemark_tracks.voxel.instructions import instructions
from cubemark_tracks.voxel.replies import find_program

DEMO = yaml.safe_load((DATA / "demo" / "suite.yaml").read_text(encoding="utf-8"))


def accepted_build(path, grid, seed=1):
    code = find_program(path.read_text(encoding="utf-8")).code
    _, result = run_program(BuildRequest(code=code, grid=grid, palette="simple", seed=seed), seconds=30)
    acceptance.check(result, VoxelConditions(grid=grid, palette="simple"))
    assert result.warnings == []
    return result


def test_half_of_the_thirty_prompts_are_of_the_harder_kinds():
    prompts = yaml.safe_load((DATA / "prompts.yaml").read_text(encoding="utf-8"))
    strata = Counter(prompt["stratum"] for prompt in prompts)

    assert len({prompt["id"] for prompt in prompts}) == len({prompt["prompt"] for prompt in prompts}) == 30
    assert strata == {"subject": 6, "composition": 9, "counting": 4, "position": 4, "interlocking": 4, "interior": 3}


@pytest.mark.parametrize("grid", [16, 64, 100, 256, 512])
@pytest.mark.parametrize("model", ["good", "plain"])
def test_a_mock_program_is_accepted_and_small_at_any_grid(model, grid):
    assert accepted_build(DATA / "mock" / f"{model}.js", grid, seed=grid).block_count < max(1000, 30 * grid)


@pytest.mark.parametrize("model", ["good", "plain"])
def test_a_mock_program_varies_with_its_seed(model):
    first, second = (accepted_build(DATA / "mock" / f"{model}.js", 64, seed) for seed in (1, 2))

    assert first.build_id != second.build_id


@pytest.mark.parametrize("task", [prompt["id"] for prompt in DEMO["prompts"]])
def test_each_demo_entrant_is_accepted_and_uses_more_materials_than_the_one_below(task):
    crude, modest, detailed = (
        accepted_build(DATA / "demo" / entrant / f"{task}.js", DEMO["grid"])
        for entrant in ("crude", "modest", "detailed")
    )

    assert len(crude.counts) <= len(modest.counts) < len(detailed.counts)


def test_the_instructions_state_the_memory_limit_that_the_sandbox_enforces():
    assert f"under {HEAP_MEBIBYTES} MB" in instructions(VoxelConditions(grid=64, palette="simple"))
