import pytest

from cubemark_schema.voxel.builds import VoxelConditions
from cubemark_tracks.voxel.instructions import MAX_QUOTED_CHARACTERS, instructions, repair_request, request
from cubemark_tracks.voxel.palette import PALETTES
from cubemark_tracks.voxel.replies import find_program

CODE = 'const price = "$5";\nbox(0, 0, 0, 4, 4, 4, "stone");'


@pytest.mark.parametrize(
    ("grid", "figures"),
    [
        (64, ["0 to 63", "x = 32", "least 200 blocks", "most 262,144,", "least 9 cells", "least 6 from", "524,288"]),
        (256, ["0 to 255", "least 500 blocks", "least 38 cells", "least 25 from", "33,554,432 cell writes"]),
        (512, ["0 to 511", "least 800 blocks", "least 76 cells", "least 51 from", "268,435,456 cell writes"]),
    ],
)
def test_the_model_is_told_the_limits_of_its_grid(grid, figures):
    text = instructions(VoxelConditions(grid=grid, palette="simple"))

    assert [figure for figure in figures if figure not in text] == []


def test_the_model_is_told_a_suites_block_limit_and_attempts():
    strict = instructions(VoxelConditions(grid=64, palette="simple", block_limit=5000, attempts=1))

    assert "at most 5,000," in strict
    assert "one attempt" in strict
    assert "up to 3 attempts" in instructions(VoxelConditions(grid=64, palette="simple", attempts=3))


def test_the_model_is_offered_its_own_palette_and_no_other():
    simple, advanced = (instructions(VoxelConditions(grid=64, palette=name)) for name in ("simple", "advanced"))

    assert all(name in simple for name in PALETTES["simple"])
    assert all(name in advanced for name in PALETTES["advanced"])
    assert not any(name in simple for name in ("lava", "tinted_glass", "flowering_azalea_leaves"))


def test_the_envelope_in_the_instructions_is_one_that_is_accepted():
    example = find_program(instructions(VoxelConditions(grid=64, palette="advanced")).splitlines()[-1])

    assert (example.grid, example.palette) == (64, "advanced")


def test_a_repair_request_holds_the_task_the_error_and_the_program_alone():
    text = repair_request("A $9 hat", f"<think>musing</think>Here:\n```js\n{CODE}\n```", "Line 2: no such thing.")

    assert text.startswith(request("A $9 hat"))
    assert "Line 2: no such thing." in text
    assert f"```js\n{CODE}\n```" in text
    assert "musing" not in text


def test_a_reply_without_a_program_is_quoted_inside_a_longer_fence():
    assert "````text\nI cannot.\n```\n````" in repair_request("A hat", "I cannot.\n```", "No program.")


def test_a_long_program_is_quoted_whole_and_a_longer_one_says_that_it_is_cut():
    long = "\n".join([CODE] * 3000)
    cut = repair_request("A hat", long * 3, "Too low.")

    assert long in repair_request("A hat", long, "Too low.")
    assert "only the first 200,000" in cut
    assert len(cut) < MAX_QUOTED_CHARACTERS + 500
