import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_schema.puzzle.puzzles import PipesPuzzle
from cubemark_tracks.puzzle.answers import read_boxes
from cubemark_tracks.puzzle.checking import check_reply
from tests.support.puzzles import STEP, TWO_CORNERS
from tests.support.puzzles import TWO_CORNERS_ANSWER as RIGHT

WRONG = '{"boxes": [["A", 0, 0, 0, 2, 1, 0]]}'
REPLIES = {
    "fenced": f"Here it is.\n```json\n{RIGHT}\n```\nBoth pieces {{fit}}.",
    "after a draft": f"First {WRONG}, but no. So: {RIGHT}",
    "after thinking": f"<think>{WRONG}</think>{RIGHT}",
    "after thinking that the prompt opened": f"{WRONG}</think>\n{RIGHT}",
    "before thinking": f"{RIGHT}\n<thinking>Or {WRONG}</thinking>",
    "before the form of an answer": RIGHT
    + ' as in {"boxes": [["LABEL", x1, y1, z1, x2, y2, z2], ...]} {"boxes": [...]}',
    "before other objects": f'{RIGHT} {{"confidence": 1}} The boxes: [0,0,0] and so on.',
    "in other cases": RIGHT.swapcase(),
    "indented, with a mark and CRLF": "\ufeff" + json.dumps(json.loads(RIGHT), indent=2).replace("\n", "\r\n"),
    "as Python": RIGHT.replace('"', "'").replace("['", "('").replace("0],", "0),").replace("0]]", "0),]"),
    "with no quotes": RIGHT.replace('"', ""),
    "with curly quotes": RIGHT.replace('"A"', "“A”").replace('"boxes"', "“boxes”"),
    "with comments": RIGHT.replace("], ", "], // next [1]\n /* piece */ "),
    "with other numbers": RIGHT.replace("1", "1.0").replace("2", '"2"'),
    "among other keys": '{"why": "it fits", "answer": ' + RIGHT + ', "done": true}',
    "as a string": json.dumps({"arguments": RIGHT.replace(" ", "\n")}),
    "with no last brace": RIGHT[:-1],
    "after megabytes": "Hmm. " * 1_000_000 + RIGHT,
}


@pytest.mark.parametrize("name", REPLIES)
def test_an_answer_is_found_however_it_is_dressed(name):
    assert check_reply(TWO_CORNERS, REPLIES[name]).solved


BAD_REPLIES = {
    "empty": ("", "No answer was found"),
    "only thinking": (f"<think>{RIGHT}", "No answer was found"),
    "cut off after a right draft": (RIGHT + '{"boxes": [["A", 0, 0', "never closed"),
    "wrong after a right draft": (RIGHT + WRONG, "should have 3 cells"),
    "five numbers": ('{"boxes": [["A",0,0,0,0,1,0], ["A",1,0,0,1,0]]}', "Box 2 is not a label and six whole numbers"),
    "a fraction": ('{"boxes": [["A",0,0,0,0,0.5,0]]}', "Box 1 is not"),
    "not a number": ('{"boxes": [["A",0,0,0,true,NaN,null]]}', "Box 1 is not"),
    "far corners": ('{"boxes": [["A",0,0,0,1e15,1e15,1e15]]}', "A reaches [1000000000000000,1000000000000000,"),
    "beyond floats": ('{"boxes": [["A",-1e999,0,0,' + "9" * 100_000 + ",0,0]]}", "outside the 3×2×1 box"),
    "nested lists": ('{"boxes": ' + "[" * 200_000 + "]" * 200_000 + "}", "Box 1 is not"),
    "nested objects": ('{"boxes":' * 50_000, "No answer was found"),
    "many openings": ('{"boxes":[' * 50_000, "never closed"),
    "half a character": ('{"boxes": [["\ud800\0",0,0,0,0,0,0]]}', r"'\ud800\x00' is not a label"),
}


@pytest.mark.parametrize("name", BAD_REPLIES)
def test_a_bad_reply_gets_a_short_reason(name):
    reply, reason = BAD_REPLIES[name]

    found = check_reply(TWO_CORNERS, reply)

    assert not found.solved
    assert reason in found.reason
    assert len(found.model_dump_json()) < 2_000


def test_boxes_that_cover_the_largest_box_over_and_over_are_refused():
    puzzle = PipesPuzzle(size=(32, 32, 32), ends={"A": ((0, 0, 0), (0, 0, 1))})
    reply = json.dumps({"boxes": [["A", 0, 0, 0, 31, 31, 31 + beyond] for beyond in range(1_000)]})

    assert "cover more than 500,000 cells" in check_reply(puzzle, reply).reason


@given(
    st.lists(st.tuples(st.sampled_from(["A", "bb", "red"]), *[st.integers(-(10**15), 10**15)] * 6), max_size=5),
    st.sampled_from([None, 0, 2]),
)
def test_whatever_json_writes_is_read_back(boxes, indent):
    assert read_boxes(json.dumps({"boxes": boxes}, indent=indent)) == boxes


@given(st.lists(st.sampled_from(['{"boxes":[', '["red"', ",0", ",-1", ",1e9", ",0,0,0", "]", "}", "<think>", "\n"])))
def test_no_reply_raises(pieces):
    assert not check_reply(STEP, "".join(pieces)).solved
