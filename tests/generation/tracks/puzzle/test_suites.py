import gzip
import json
from collections import Counter

import pytest

from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.tracks.puzzle.suites import DATA, LISTING, shipped_text
from cubemark_generation.tracks.puzzle.track import mock_reply
from cubemark_schema.errors import BadInput
from cubemark_tracks.puzzle.track import check, place
from tests.support.puzzles import SUITE_FILE, TWO_CORNERS_ANSWER


def read(folder, text):
    (folder / "mine.yaml").write_text(text)
    return read_suite_file(folder / "mine.yaml")


def test_the_listing_is_up_to_date():
    assert [found.suite for found in LISTING.read()] == [LISTING.load(name).suite for name in LISTING.names]


@pytest.mark.slow
def test_the_stored_puzzles_are_what_the_generator_makes():
    assert gzip.decompress((DATA / "puzzles.jsonl.gz").read_bytes()) == shipped_text()


@pytest.mark.parametrize(
    ("name", "families", "levels", "each"),
    [
        ("puzzle-main", ["pack", "pipes"], 8, 10),
        ("puzzle-pictures", ["copy"], 8, 10),
        ("puzzle-quick", ["pack", "pipes"], 6, 2),
    ],
)
@pytest.mark.slow
def test_a_built_in_suite_is_balanced_and_every_puzzle_has_a_solution(name, families, levels, each):
    tasks = LISTING.load(name).tasks

    counts = Counter(tuple(place(task).facets.values()) for task in tasks)

    assert counts == {(family, level): each for family in families for level in range(1, levels + 1)}
    assert all(check(task, mock_reply("good", {}, task)).result.solved for task in tasks)


def test_the_quick_suite_shares_its_samples_with_the_main_one():
    quick, main = LISTING.load("puzzle-quick"), LISTING.load("puzzle-main")

    assert quick.suite.conditions_hash == main.suite.conditions_hash
    assert all(task in main.tasks for task in quick.tasks)


def test_puzzles_written_by_hand_are_read_and_can_be_solved(tmp_path):
    found = read(tmp_path, SUITE_FILE)

    assert [task.id for task in found.tasks] == ["two-corners", "over-and-under", "step"]
    assert check(found.tasks[0], TWO_CORNERS_ANSWER).reason is None
    assert [check(task, mock_reply("good", {}, task)).reason for task in found.tasks] == [None] * 3
    assert [check(task, mock_reply("empty", {}, task)).result.partial for task in found.tasks] == [0] * 3


def test_keys_and_families_may_be_in_any_case(tmp_path):
    shouted = SUITE_FILE.replace("family: pack", "Family: Pack").replace("size", "SIZE").replace("puzzles", "Puzzles")

    assert read(tmp_path, shouted) == read(tmp_path, SUITE_FILE)


def test_a_stored_result_never_quotes_the_reply(tmp_path):
    checked = check(read(tmp_path, SUITE_FILE).tasks[0], '{"boxes": [["my-secret", 0, 0, 0, 0, 0, 0]]}')

    assert "my-secret" in checked.reason
    assert "my-secret" not in checked.result.model_dump_json()


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[3, 2, 1]", "[3, 2, 2]", 4, "the pieces have 6 cells, but the 3×2×2 box has 12"),
        ("[3, 2, 1]", "[6, 1, 1]", 4, "piece A does not fit in the box"),
        ("[3, 2, 1]", "[3, 2]", 6, "size.2: Field required"),
        ("[3, 2, 1]", "[3, 2, 1000000]", 6, "less than or equal to 32"),
        ("[1, 0, 0], [0, 1, 0]]", "[1, 0, 0], [1, 0, 0]]", 4, "piece A lists a cell twice"),
        ("[1, 0, 0], [0, 1, 0]]", "[1, 0, 0], [2, 1, 0]]", 4, "[2,1,0] is not joined to the rest of piece A"),
        ("[1, 0, 0], [0, 1, 0]]", "[1, 0, 0], [2, 0, 0]]", 4, "finds no solution"),
        ("B: [[0, 0, 0]", "a: [[0, 0, 0]", 4, "2 labels are A but for their case"),
        ("family: pack", "family: stack", 5, "from pack, pipes, copy"),
        ("family: pack", "family: pack\n    solution: [[A, 0, 0, 0, 2, 0, 0]]", 4, "`solution` does not solve it"),
        ("[1, 0, 2]]", "[2, 0, 1]]", 8, "an end of pipe B shares the cell [2,0,1] with an end of pipe A"),
        ("[1, 0, 2]]", "[1, 0, 3]]", 8, "[1,0,3], is outside the 3×2×3 box"),
        ("[3, 2, 3]", "[3, 1, 3]", 8, "finds no solution"),
        ("rock: []", "rock: [[1, 0, 0]]", 8, "shares the cell [1,0,0] with rock"),
        ("rock: []", "rock: [[0, 0, 0], [0, 0, 2], [0, 1, 1], [1, 0, 1]]", 8, "wall off the ends of pipe A"),
        ("rock: []", "fill: true", 8, "cannot fill the box"),
        ("rock: []", "rocks: []", 12, "rocks: unknown field"),
        ("id: step", "id: two-corners", 13, "Two puzzles have the id 'two-corners'"),
        ("blue, 1, 1, 0", "teal, 1, 1, 0", 13, "'teal' is not a colour"),
        ("blue, 1, 1, 0", "blue, 1, 0, 0", 13, "[1,0,0] is both red and blue"),
        ("blue, 1, 1, 0", "blue, 1, 1000000000000000, 0", 13, "is outside the 3×3×3 box"),
        ("  - id: step", "  - just words\n  - id: step", 13, "Give each puzzle a `family`"),
    ],
)
def test_a_puzzle_that_cannot_be_solved_or_read_is_refused_with_its_line(tmp_path, old, new, line, cause):
    with pytest.raises(BadInput) as refusal:
        read(tmp_path, SUITE_FILE.replace(old, new, 1))

    assert f"mine.yaml, line {line}: " in str(refusal.value)
    assert cause in str(refusal.value)


@pytest.mark.slow
def test_a_file_of_too_many_large_boxes_is_refused(tmp_path):
    puzzles = [{"family": "copy", "size": [32] * 3, "boxes": [["red", 0, 0, 0, 0, n // 32, n % 32]]} for n in range(70)]

    with pytest.raises(BadInput, match="more than 2,000,000 cells"):
        read(tmp_path, json.dumps({"track": "puzzle", "puzzles": puzzles}))
