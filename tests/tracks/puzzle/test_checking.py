import random

import pytest

from cubemark_schema.puzzle.puzzles import CopyPuzzle, PackPuzzle, PipesPuzzle
from cubemark_tracks.puzzle.answers import write_answer
from cubemark_tracks.puzzle.checking import check_reply
from tests.support import plain_puzzles as plain
from tests.support.puzzles import (
    OVER_AND_UNDER,
    OVER_AND_UNDER_BOXES,
    STEP,
    TWO_CORNERS,
    TWO_CORNERS_ANSWER,
    generated,
    planted,
)

SNAKE = PipesPuzzle(size=(3, 1, 3), ends={"A": ((0, 0, 0), (2, 0, 0)), "B": ((1, 0, 0), (1, 0, 1))}, fill=True)


def check(puzzle, boxes):
    return check_reply(puzzle, write_answer(boxes))


def singles(boxes):
    labels = dict.fromkeys(box[0] for box in boxes)
    return [(label, *cell, *cell) for label in labels for cell in sorted(plain.cells_labelled(label, boxes))]


def mutated(puzzle, draw):
    """The planted solution, after up to three slips."""
    boxes = singles(planted(puzzle))
    labels = sorted({box[0] for box in boxes})
    for _ in range(draw.choice([0, 1, 1, 1, 2, 3])):
        place, label = draw.randrange(len(boxes)), draw.choice(labels)
        cell = [draw.randrange(side) for side in puzzle.size]
        match draw.choice(["drop", "drop", "relabel", "relabel", "add", "add", "swap", "stretch", "unknown"]):
            case "drop":
                del boxes[place]
            case "relabel":
                boxes[place] = (label.swapcase(), *boxes[place][1:])
            case "add":
                boxes.append((label, *cell, *cell))
            case "swap":
                first, second = boxes[place], boxes[0]
                boxes[place], boxes[0] = (second[0], *first[1:]), (first[0], *second[1:])
            case "stretch":
                boxes[place] = (*boxes[place][:4], *(axis + draw.choice([-1, 0, 0, 1]) for axis in boxes[place][4:]))
            case "unknown":
                boxes.append(("nobody", *cell, *cell))
    return boxes


@pytest.mark.parametrize(
    ("family", "level", "answers"),
    [
        *[(family, level, 20) for family in ("pack", "pipes") for level in (1, 3)],
        ("copy", 1, 2),
        *[
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [("pack", 8, 20), ("pipes", 8, 20), ("copy", 2, 10), ("copy", 3, 4)]
        ],
    ],
)
def test_the_plain_checker_agrees_on_solutions_with_slips(family, level, answers):
    draw, verdicts = random.Random(level), set()
    for puzzle in generated(family, level):
        for boxes in [planted(puzzle), *(mutated(puzzle, draw) for _ in range(answers))]:
            found = check(puzzle, boxes)
            solved, partial = plain.check(puzzle.model_dump(), boxes)
            assert (found.solved, found.partial) == (solved, pytest.approx(partial)), boxes
            assert (found.reason is None) == solved
            verdicts.add(solved)
    assert verdicts == {True, False}


@pytest.mark.slow
def test_the_plain_checker_agrees_on_every_labelling_of_a_small_box():
    rocky = SNAKE.model_copy(update={"size": (3, 1, 2), "rock": [(0, 0, 1)], "ends": {"A": ((0, 0, 0), (2, 0, 1))}})
    for puzzle in (TWO_CORNERS, rocky, rocky.model_copy(update={"fill": False})):
        cells = sorted(plain.cells_labelled("", [("", 0, 0, 0, *(side - 1 for side in puzzle.size))]))
        for number in range(3**6):
            labels = ["AB "[number // 3**place % 3] for place in range(6)]
            boxes = [(label, *cell, *cell) for label, cell in zip(labels, cells, strict=True) if label != " "]
            found = check(puzzle, boxes)
            assert (found.solved, found.partial) == plain.check(puzzle.model_dump(), boxes)


def test_any_answer_that_meets_the_rule_is_right():
    other_way_round = TWO_CORNERS_ANSWER.translate(str.maketrans("AB", "BA"))

    assert check_reply(TWO_CORNERS, TWO_CORNERS_ANSWER).solved
    assert check_reply(TWO_CORNERS, other_way_round).solved
    assert check(OVER_AND_UNDER, OVER_AND_UNDER_BOXES).solved
    assert check(OVER_AND_UNDER, [*OVER_AND_UNDER_BOXES, ("b", 2, 1, 2, 0, 1, 0)]).solved


def test_a_mirrored_piece_is_named():
    screw, rest = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)], [(0, 1, 0), (0, 1, 1), (0, 0, 1), (1, 0, 1)]
    puzzle = PackPuzzle(size=(2, 2, 2), pieces={"A": screw, "B": rest})
    boxes = [(label, *cell, *cell) for label, cells in puzzle.pieces.items() for cell in cells]

    found = check(puzzle, [(label, 1 - x, y, z, 1 - x, y, z) for label, x, y, z, *_ in boxes])

    assert check(puzzle, boxes).solved
    assert (found.solved, found.partial, found.reason) == (False, 0, "Piece A, at [0,0,0], is mirrored.")
    assert found.faults[0].cells == [(0, 0, 0), (0, 1, 0), (0, 1, 1), (1, 0, 0)]


A_CORNER = [("A", 0, 0, 0, 0, 1, 0), ("A", 1, 0, 0, 1, 0, 0)]
ROUND_THE_EDGE = [("A", 0, 0, 0, 0, 0, 2), ("A", 1, 0, 2, 1, 0, 2), ("A", 2, 0, 0, 2, 0, 2), ("B", 1, 0, 0, 1, 0, 1)]


@pytest.mark.parametrize(
    ("puzzle", "boxes", "partial", "reason"),
    [
        (TWO_CORNERS, [], 0, "Piece A is not in the box."),
        (
            TWO_CORNERS,
            [*A_CORNER, ("B", 2, 0, 0, 2, 1, 0)],
            0.5,
            "Piece B, at [2,0,0], should have 3 cells, but has 2.",
        ),
        (TWO_CORNERS, [("A", 0, 0, 0, 2, 0, 0)], 0, "Piece A, at [0,0,0], does not have its shape."),
        (TWO_CORNERS, [("A", 0, 0, 0, 2, 1, 0)], 0, "Piece A, at [0,0,0], should have 3 cells, but has 6."),
        (TWO_CORNERS, [*A_CORNER, ("B", 1, 0, 0, 2, 1, 0)], 0, "The cell [1,0,0] is given to both A and B."),
        (TWO_CORNERS, [*A_CORNER, ("C", 1, 1, 0, 1, 1, 0)], 0.5, "'C' is not a label of this puzzle."),
        (TWO_CORNERS, [*A_CORNER, ("A", 0, 0, 0, 0, 0, 1)], 0, "A reaches [0,0,1], which is outside the 3×2×1 box."),
        (OVER_AND_UNDER, OVER_AND_UNDER_BOXES[:3], 0.5, "Pipe B does not include its end at [1,0,2]."),
        (
            OVER_AND_UNDER,
            [box for box in OVER_AND_UNDER_BOXES if box[2] == 0],
            0.5,
            "Pipe B is broken: [1,0,2] is not joined to its end at [1,0,0].",
        ),
        (OVER_AND_UNDER, [("A", 0, 0, 0, 2, 1, 2)], 0, "Pipe A runs into an end of pipe B at [1,0,0]."),
        (
            OVER_AND_UNDER.model_copy(update={"rock": [(1, 1, 1)]}),
            OVER_AND_UNDER_BOXES,
            0.5,
            "Pipe B runs into rock at [1,1,1].",
        ),
        (
            OVER_AND_UNDER.model_copy(update={"fill": True}),
            OVER_AND_UNDER_BOXES,
            1,
            "The cell [0,0,0] is left empty, and so are 9 more.",
        ),
        (SNAKE, ROUND_THE_EDGE, 1, None),
        (
            SNAKE.model_copy(update={"size": (3, 2, 3)}),
            [*ROUND_THE_EDGE, ("A", 1, 1, 2, 1, 1, 2)],
            0.5,
            "Pipe A branches or touches itself: [1,0,2] has 3 neighbours of its label, and should have 2.",
        ),
        (STEP, [("RED", 1, 0, 0, 0, 0, 0), ("Blue", 1, 1, 0, 1, 1, 0)], 1, None),
        # The build shows 12 faces: 5 of the blue cube, 4 of the red at the end, and 3 of the red under the blue.
        (
            STEP,
            [STEP.boxes[0], ("green", 1, 1, 0, 1, 1, 0)],
            7 / 12,
            "The cube at [1,1,0] is green, but should be blue.",
        ),
        (STEP, STEP.boxes[:1], 14 / 19, "The blue cube at [1,1,0] is missing."),
        (STEP, [*STEP.boxes, ("red", 2, 0, 2, 2, 0, 2)], 24 / 29, "The red cube at [2,0,2] is not in the pictures."),
        (STEP, [("red", 0, 0, 0, 2, 2, 2)], 6 / 57, "The red cube at [0,0,1] is not in the pictures."),
    ],
)
def test_a_reason_names_the_piece_and_the_cell(puzzle, boxes, partial, reason):
    found = check(puzzle, boxes)

    assert (found.solved, found.partial, found.reason) == (reason is None, pytest.approx(partial), reason)


def test_what_no_picture_shows_is_free():
    solid = CopyPuzzle(size=(3, 3, 3), boxes=[("red", 0, 0, 0, 2, 2, 2)])
    shell = [box for box in singles(solid.boxes) if box[1:4] not in [(1, 0, 1), (1, 1, 1)]]

    assert check(solid, shell).solved
    assert check(solid, [*shell, ("blue", 1, 0, 1, 1, 1, 1)]).solved


@pytest.mark.slow
def test_cubes_that_show_only_as_slivers_may_all_be_left_out_or_recoloured():
    for puzzle in generated("copy", 5, 2):
        boxes = singles(puzzle.boxes)
        missed = {fault.cells[0] for fault in every_missing_cube(puzzle, boxes)}
        needed, free = [b for b in boxes if b[1:4] in missed], [b for b in boxes if b[1:4] not in missed]

        assert free
        assert check(puzzle, needed).solved
        assert check(puzzle, [*needed, *(("black", *box[1:]) for box in free)]).solved


def every_missing_cube(puzzle, boxes):
    """Only so many faults are kept, so cubes are left out a few at a time."""
    for start in range(0, len(boxes), 40):
        yield from check(puzzle, boxes[:start] + boxes[start + 40 :]).faults
