import numpy as np
import pytest

from cubemark_schema.sandbox import ProgramFailed
from cubemark_schema.voxel.builds import VoxelConditions
from cubemark_tracks.voxel.acceptance import Minimums, check, minimums
from cubemark_tracks.voxel.expansion import conclude

CONDITIONS = VoxelConditions(grid=64, palette="simple", block_limit=216)


def solid(*spans):
    return conclude(np.ones(spans, np.uint8), (5, 5, 5), [], None)[1]


def test_the_minimums_are_minebenchs():
    assert [minimums(grid) for grid in (64, 256, 512)] == [
        Minimums(200, 9, 6),
        Minimums(500, 38, 25),
        Minimums(800, 76, 51),
    ]


def test_a_larger_grid_never_asks_for_fewer_blocks():
    counts = [minimums(grid).blocks for grid in range(16, 513)]

    assert counts == sorted(counts)


@pytest.mark.parametrize("spans", [(9, 6, 4), (4, 6, 9), (10, 10, 2)])
def test_a_build_exactly_at_the_limits_is_accepted(spans):
    assert check(solid(*spans), CONDITIONS) is None


@pytest.mark.parametrize(
    ("spans", "name", "numbers"),
    [
        ((2, 2, 2), "too_few_blocks", "8, .* 200"),
        ((31, 7, 1), "too_many_blocks", "217, .* 216"),
        ((8, 9, 3), "too_narrow", "8 along x and 3 along z, .* 9"),
        ((10, 5, 4), "too_low", "5 along y, .* 6"),
    ],
)
def test_a_refusal_gives_the_value_found_and_the_value_needed(spans, name, numbers):
    with pytest.raises(ProgramFailed, match=numbers) as caught:
        check(solid(*spans), CONDITIONS)

    assert caught.value.name == name
