"""Making puzzles from a seed. The same seed gives the same puzzles on every platform and with every library."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, product

from cubemark_schema.errors import BadInput
from cubemark_schema.puzzle.puzzles import MAX_SIDE, FamilyName, Puzzle
from cubemark_tracks.draws import Draws, digest
from cubemark_tracks.puzzle.families import FAMILIES

_TRIES_FOR_A_NEW_SHAPE = 30
_TRIES_FOR_A_NEW_PUZZLE = 2_000


def generate(seed: int | str, name: FamilyName, level: int, *, training: bool = False) -> Iterator[Puzzle]:
    """Different puzzles of one level, for as long as they are asked for.

    Every possible puzzle belongs either to training or to testing, by a hash that ignores labels, turning and
    mirroring. So no training example is in any test set, whatever the seeds. The lowest levels have few shapes, and
    when these run out, one may come again in another position.
    """
    highest = FAMILIES[name].highest_level
    if not 1 <= level <= highest:
        raise BadInput(
            f"There is no level {level} of {name}. Choose from 1 to {highest}, where the box reaches the limit of "
            f"{MAX_SIDE} cells a side."
        )
    return _puzzles(seed, name, level, training)


def numbered_puzzles(
    seed: int | str, families: Sequence[FamilyName], levels: Iterable[int], per_level: int, *, training: bool = False
) -> Iterator[tuple[str, Puzzle]]:
    """So many puzzles of each family and level, with their ids. Asking for more, or for others, changes none."""
    streams = [generate(seed, family, level, training=training) for level, family in product(levels, families)]
    return (
        (f"{puzzle.family}-{puzzle.level}-{number}", puzzle)
        for stream in streams
        for number, puzzle in enumerate(islice(stream, per_level), 1)
    )


def _puzzles(seed: int | str, name: FamilyName, level: int, training: bool) -> Iterator[Puzzle]:
    family = FAMILIES[name]
    shapes: set[int] = set()
    puzzles: set[str] = set()
    tries = 0
    for attempt in count():
        if (tries := tries + 1) > _TRIES_FOR_A_NEW_PUZZLE:
            raise BadInput(
                f"Level {level} of {name} has run out of new puzzles after {len(puzzles):,}. Ask for fewer, or for a "
                "higher level."
            )
        if (puzzle := family.plant(level, Draws("puzzle", seed, name, level, training, attempt))) is None:
            continue
        shape, text = digest(name, family.identity(puzzle)), puzzle.model_dump_json(exclude={"solution"})
        if shape % 2 != training or text in puzzles or (shape in shapes and tries < _TRIES_FOR_A_NEW_SHAPE):
            continue
        # Once a level has run out of shapes, looking for another one each time would only be slow.
        tries = _TRIES_FOR_A_NEW_SHAPE if shape in shapes else 0
        shapes.add(shape)
        puzzles.add(text)
        yield puzzle
