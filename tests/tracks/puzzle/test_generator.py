import hashlib
from itertools import islice, pairwise
from math import prod

import pytest

from cubemark_schema.errors import BadInput
from cubemark_schema.puzzle.puzzles import PackPuzzle
from cubemark_tracks.puzzle.cells import as_boxes
from cubemark_tracks.puzzle.checking import check_boxes
from cubemark_tracks.puzzle.families import FAMILIES
from cubemark_tracks.puzzle.families.base import SearchTooLong
from cubemark_tracks.puzzle.generator import generate
from cubemark_tracks.puzzle.prompts import prompt
from tests.support import plain_puzzles as plain
from tests.support.puzzles import OVER_AND_UNDER, TWO_CORNERS, generated, planted


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("level", [1, 3, *(pytest.param(level, marks=pytest.mark.slow) for level in (2, 8, 20))])
def test_a_generated_puzzle_is_sound_and_its_planted_solution_solves_it(family, level):
    for puzzle in generated(family, level):
        assert (puzzle.level, list(FAMILIES[family].flaws(puzzle))) == (level, [])
        assert check_boxes(puzzle, planted(puzzle))[0].solved


@pytest.mark.parametrize(
    ("family", "sha256"), [("pack", "6da30d954a96149f"), ("pipes", "85e2171f740f9a14"), ("copy", "fea7dec1c679d24b")]
)
def test_a_seed_always_gives_the_same_puzzles(family, sha256):
    text = "".join(puzzle.model_dump_json() for level in (1, 3, 5) for puzzle in generated(family, level))

    assert hashlib.sha256(text.encode()).hexdigest()[:16] == sha256
    assert generated(family, 3, seed=2) != generated(family, 3)


@pytest.mark.parametrize("family", FAMILIES.values())
def test_each_level_has_a_larger_box_and_a_level_past_the_limit_is_refused(family):
    volumes = [prod(family.size_at(level)) for level in range(1, family.highest_level + 1)]

    assert all(lower < higher for lower, higher in pairwise(volumes))
    for level in (0, family.highest_level + 1):
        with pytest.raises(BadInput, match=f"Choose from 1 to {family.highest_level}"):
            next(generate(1, family.title.lower(), level))


@pytest.mark.parametrize("family", ["pack", "pipes"])
@pytest.mark.slow
def test_the_greedy_method_solves_some_of_the_first_level_and_none_of_the_third(family):
    def solved(level):
        puzzles = generated(family, level, 12)
        return sum(check_boxes(puzzle, as_boxes(FAMILIES[family].greedy(puzzle)))[0].solved for puzzle in puzzles)

    assert solved(1) > 0
    assert solved(3) == 0


@pytest.mark.slow
def test_pieces_from_the_third_level_are_neither_flat_nor_symmetric():
    for puzzle in generated("pack", 3, 12):
        for cells in puzzle.pieces.values():
            assert len(plain.turns(cells)) == 24
            assert all(len({cell[axis] for cell in cells}) > 1 for axis in range(3))


@pytest.mark.slow
def test_training_examples_share_no_set_of_pieces_with_a_test_set_even_where_there_are_few():
    def kinds(puzzles):
        return {str(sorted(min(map(sorted, plain.turns(cells))) for cells in p.pieces.values())) for p in puzzles}

    testing, training = generated("pack", 1, 40), generated("pack", 1, 40, seed=2, training=True)

    assert len({prompt(puzzle) for puzzle in testing}) == 40
    assert kinds(testing).isdisjoint(kinds(training))


def test_a_puzzle_keeps_its_identity_when_it_is_mirrored_and_relabelled():
    pipes, copy = generated("pipes", 3)[0], generated("copy", 2)[0]
    ends = {label.lower(): tuple((z, 2 - y, x) for x, y, z in ends[::-1]) for label, ends in pipes.ends.items()}
    boxes = [("red", z1, y1, x1, z2, y2, x2) for _, x1, y1, z1, x2, y2, z2 in copy.boxes]

    for puzzle, changes in ((pipes, {"ends": ends}), (copy, {"boxes": boxes})):
        identity, twin = (
            FAMILIES[puzzle.family].identity,
            puzzle.model_copy(update=changes | {"size": puzzle.size[::-1]}),
        )
        assert identity(twin) == identity(puzzle) != identity(generated(puzzle.family, puzzle.level)[1])


def test_a_question_does_not_depend_on_where_or_in_what_order_things_were_listed():
    moved = {label: [(x + 5, y - 1, z) for x, y, z in cells[::-1]] for label, cells in TWO_CORNERS.pieces.items()}
    swapped = {label: ends[::-1] for label, ends in reversed(OVER_AND_UNDER.ends.items())}

    assert prompt(PackPuzzle(size=(3, 2, 1), pieces=dict(reversed(moved.items())))) == prompt(TWO_CORNERS)
    assert prompt(OVER_AND_UNDER.model_copy(update={"ends": swapped})) == prompt(OVER_AND_UNDER)


@pytest.mark.slow
def test_a_piece_s_label_and_position_say_nothing_of_where_it_goes():
    puzzles = generated("pack", 3, 12)
    placed = [{label: plain.cells_labelled(label, p.solution) for label in p.pieces} for p in puzzles]
    first_corner = {label for parts in placed for label, cells in parts.items() if (0, 0, 0) in cells}
    unturned = [
        plain.at_origin(parts[label]) == plain.at_origin(cells)
        for puzzle, parts in zip(puzzles, placed, strict=True)
        for label, cells in puzzle.pieces.items()
    ]

    assert len(first_corner) >= 4
    assert sum(unturned) <= len(unturned) / 8


@pytest.mark.parametrize("name", ["pack", "pipes"])
@pytest.mark.slow
def test_the_search_solves_small_puzzles_and_gives_up_on_large_ones(name):
    for puzzle in [*generated(name, 1), *generated(name, 2), *islice(generated(name, 3), name == "pipes")]:
        assert plain.check(puzzle.model_dump(), as_boxes(FAMILIES[name].search(puzzle, 1_000_000))) == (True, 1)
    with pytest.raises(SearchTooLong):
        FAMILIES[name].search(generated(name, 8)[0], 200)


def test_the_search_knows_when_there_is_no_solution():
    bar_and_corner = TWO_CORNERS.pieces | {"A": [(0, 0, 0), (1, 0, 0), (2, 0, 0)]}

    assert FAMILIES["pack"].search(TWO_CORNERS.model_copy(update={"pieces": bar_and_corner}), 1_000) is None
    assert FAMILIES["pipes"].search(OVER_AND_UNDER.model_copy(update={"size": (3, 1, 3)}), 1_000) is None
