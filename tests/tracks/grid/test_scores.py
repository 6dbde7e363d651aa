import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_tracks.grid.answers import extract
from cubemark_tracks.grid.scores import score_answer
from cubemark_tracks.grid.worlds import World

VECTORS = Path(__file__).parents[2] / "vectors" / "grid"
ANSWERS = {answer["id"]: answer for answer in map(json.loads, (VECTORS / "answers.jsonl").read_bytes().splitlines())}
LINE = World((3,), (0, 1, 2))
RIGHT = '{"cells":[[[0],2],[[2],1]]}'


def score(response, **options):
    return score_answer(LINE, (1, 0, 1), (2, 0, 1), response, **options).score


def test_every_vector_gets_its_scores():
    for name, answer in ANSWERS.items():
        world = World.of(answer["shape"], answer["values"])

        scored, _ = score_answer(world, tuple(answer["initial"]), tuple(answer["reference"]), answer["response"])

        assert scored.model_dump(include=set(answer["expected"])) == pytest.approx(answer["expected"]), name
        assert (scored.score_error is None) == scored.valid_state, name


@pytest.mark.parametrize(
    "response",
    [
        f"\\boxed{{{RIGHT}}}",
        '$\\boxed{\\{\\text{"cells"}: [[[0],2],[[2],1]]\\}}$',
        f"{RIGHT} The values are {{1, 2}}.",
        f"The set {{1,2 moved. {RIGHT}",
        f"{RIGHT}\nThe cells: [0] and [2] are filled {{",
        '{"cells":[[[0],2],[[1],0],[[2],1]]}',
        "{'Cells': [((0), 2.0), // moved\n [[2], \"1\"], [[2], 1],]}",
        "[[[0],2],[[2],1]]",
        '{"answer":{"cells":[[0,2],[2,1]]}}',
    ],
)
def test_a_slip_of_formatting_costs_only_the_official_score(response):
    assert (score(response).em, score(response).forgiving_em) == (False, True)


@pytest.mark.parametrize(
    "response",
    [
        f'{RIGHT} or \\boxed{{{{"cells":[[[0],1]]}}}}',
        '{"cells":[[[0],2],[[2],1],[[2],0]]}',
        '{"cells":[[[0],2.5],[[2],1]]}',
        '{"cells":[[[0],2],[[2],true]]}',
        RIGHT[:-2],
    ],
)
def test_forgiveness_never_guesses(response):
    assert not score(response).forgiving_em


def test_a_reply_is_cut_off_if_it_stops_among_its_cells_or_meets_its_limit_without_an_answer():
    assert score(RIGHT[:-5]).cut_off
    assert score("", hit_token_limit=True).cut_off
    assert not score(RIGHT, hit_token_limit=True).cut_off
    assert not score("I give up.").cut_off


@pytest.mark.parametrize("piece", ["[", "{", "{}", '{"a":', '{"\\', "9", "cells: ", "[ ", ", ", "```\n", "\ud800"])
def test_long_runs_of_anything_are_merely_invalid(piece):
    assert score(piece * 50_000).answer_status == "invalid"
    assert score('{"cells":[[' + piece * 50_000).answer_status == "invalid"


def test_a_key_that_is_not_valid_unicode_is_merely_invalid():
    assert score('{"\\ud800":[]}').answer_status == "invalid"


def test_deep_nesting_and_huge_integers_inside_an_answer_are_merely_invalid():
    for depth in [*range(900, 1000), 1490, 9990]:
        assert not score('{"cells":[' + "[" * depth + "]" * depth + "]}").valid_state
    huge = score('{"cells":[[[0],' + "9" * 100_000 + "]]}")
    assert (huge.valid_json, huge.valid_state) == (True, False)


@given(st.lists(st.sampled_from(["{", "}", '"', "\\", "x", "{}", '{"a":1}', '{"b":"}\\""}'])).map("".join))
def test_extraction_agrees_with_a_walk_over_single_characters(text):
    depth, in_string, shielded, last, start = 0, False, False, "", 0
    for place, character in enumerate(text):
        if in_string:
            in_string, shielded = shielded or character != '"', not shielded and character == "\\"
        elif character == "{":
            start, depth = start if depth else place, depth + 1
        elif character == "}" and depth:
            depth, last = depth - 1, text[start : place + 1]
        else:
            in_string = character == '"' and depth > 0
    expected = None
    with contextlib.suppress(ValueError):
        expected = None if depth else json.loads(last)

    assert extract(text).answer == expected


@given(
    st.lists(st.tuples(st.tuples(st.integers(0, 2), st.integers(0, 2)), st.sampled_from([-1, 1, 12])), max_size=4),
    st.lists(st.sampled_from([((0, 3), 1), ((0,), 1), ((0, 0), 0), ((0, 0), 3), ((0, 0), 1.0), ((0, 0), True)])),
    st.sampled_from([(",", ":"), (", ", ": "), (",", ": "), (", ", ":")]),
    st.sampled_from(["{}", "So {}", "```json\n{}\n```", "{}]}}", '{{"a": {}}}']),
)
def test_a_score_does_not_depend_on_the_spaces_in_an_answer(cells, faults, separators, surroundings):
    world, reference = World((3, 3), (-1, 0, 1, 12)), (1, 0, 0, 0, 12, 0, 0, 0, 0)

    def scored(cells, **spelling):
        return score_answer(world, (0,) * 9, reference, surroundings.format(json.dumps({"cells": cells}, **spelling)))

    for some in (cells, sorted(cells), cells * 5, cells + faults[:1]):
        assert scored(some, separators=separators) == scored(some, indent=1)
