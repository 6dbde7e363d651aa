import pytest

from cubemark_tracks.puzzle.cells import is_inside, normalised
from cubemark_tracks.puzzle.generator import generate
from cubemark_web.tracks.puzzle.figures import puzzle_figure


@pytest.mark.parametrize("level", [1, 2, 4, 8])
def test_the_pieces_of_a_pack_keep_their_shapes_and_nothing_covers_another(level):
    puzzle = next(generate("figures", "pack", level, training=True))

    figure = puzzle_figure(puzzle)

    cells = [cell for part in figure.parts for cell in part.cells] + [cell for _, cell in figure.names]
    assert len(set(cells)) == len(cells)
    assert all(is_inside(cell, figure.size) for cell in cells)
    assert {part.label: normalised(part.cells) for part in figure.parts} == {
        label: normalised(piece) for label, piece in puzzle.pieces.items()
    }
