import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubemark_tracks.voxel.replies import NoProgram, Program, find_program

CODE = """const top = 9; // the tower's height
for (let y = 0; y < top; y++) {
\tbox(0, y, 0, 4, y, 4, "stone");
}
block(2, top, 2, 'glowstone');"""
DRAFT = 'const top = 3;\nbox(0, 0, 0, 4, top, 4, "dirt");\nblock(2, top, 2, "sand");'
INPUT = {"code": CODE, "gridSize": 64, "palette": "simple", "seed": 7}

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def envelope(**changes):
    return json.dumps({"tool": "voxel.exec", "input": INPUT | changes})


def fenced(code, tag="js"):
    return f"```{tag}\n{code}\n```"


ENVELOPES = {
    "alone": envelope(),
    "indented": json.dumps(json.loads(envelope()), indent=2),
    "fenced": fenced(envelope(), "json"),
    "fenced as JavaScript": fenced(envelope()),
    "fenced on one line": f"```json {envelope()}```",
    "input alone": json.dumps(INPUT),
    "call with an object": json.dumps({"name": "voxel_exec", "arguments": INPUT}),
    "call with a string": json.dumps({"tool_calls": [{"function": {"arguments": json.dumps(INPUT)}}]}),
    "call in tags": f"<tool_call>\n{json.dumps({'name': 'voxel.exec', 'arguments': INPUT})}\n</tool_call>",
    "call as a function": f"voxel.exec({json.dumps(INPUT)});",
    "after an empty object": f"Start from {{}} and fill it in: {envelope()}",
    "after a draft": f"{envelope(code=DRAFT, seed=1)}\nBetter:\n{envelope()}",
    "after a fenced draft": f"{fenced(DRAFT)}\n{envelope()}",
    "after a bare draft": f"{DRAFT}\n\n{envelope()}",
    "after an abandoned draft": '{"tool": "voxel.exec", "input": {"code": "box(1, \nNo, again.\n' + envelope(),
    "before the format's description": f"{envelope()}\nThat follows {envelope(code='...')}.",
    "after a stray quote": f'A 6" tower. {envelope()}',
    "amid stray braces": f"Use }} or {{ freely. {envelope()} Done }}",
    "raw newlines and tabs": envelope().replace("\\n", "\n").replace("\\t", "\t"),
    "needless escapes": envelope().replace("'glowstone'", "\\'glowstone\\'"),
    "trailing comma": envelope().replace("7}", "7,}"),
    "last brace missing": envelope()[:-1],
    "extra keys": envelope(notes={"seed": "none", "parts": [1, {"a": 2}]}),
    "numbers loosely written": envelope(gridSize="64", seed=7.0),
    "fence in the code": envelope(code=fenced(CODE)),
    "after reasoning": f"<think>{envelope(code=DRAFT)}</think>{envelope()}",
}

REPLIES = {
    "fence": f"Here's the tower:\n\n{fenced(CODE, 'javascript')}\n\nEnjoy!",
    "no tag": fenced(CODE, ""),
    "wrong tag": fenced(CODE, "json"),
    "tag and title": fenced(CODE, 'js title="tower.js"'),
    "CRLF": f"Here:\n{fenced(CODE)}\n".replace("\n", "\r\n"),
    "tildes": f"~~~js\n{CODE}\n~~~",
    "four backticks": f"````js\n{CODE}\n````",
    "indented": "1. The program:\n" + "\n".join(f"    {line}" for line in fenced(CODE).split("\n")),
    "unclosed": f"Sure.\n```js\n{CODE}\n",
    "markers on shared lines": f"Here it is: ```js\n{CODE}```\nDone.",
    "code on the marker's line": f"```js {CODE}\n```",
    "marker named in prose": f"You asked for a ```js block, so:\n{fenced(CODE)}",
    "after a draft": f"{fenced(DRAFT)}\nToo low. Again:\n{fenced(CODE)}",
    "after an unclosed draft": f"```js\n{DRAFT}\n{fenced(CODE)}",
    "announced after a long draft": f"{fenced(DRAFT * 20)}\nThe final version:\n\n{fenced(CODE)}",
    "after a plan": f"{fenced('base: 5 by 5', 'text')}\n{fenced(CODE)}",
    "before a command": f"{fenced(CODE)}\nRun it:\n{fenced('node tower.js', 'sh')}",
    "before a usage example": f"{fenced(CODE)}\nUse it so:\n{fenced('tower(1, 2);' * 9)}",
    "before a snippet": f"{fenced(CODE)}\nFor a flag, add:\n" + fenced("block(2, 10, 2, 'sand');"),
    "before unrelated JSON": fenced(CODE) + '\nOn failure you get {"code": 404}.',
    "reasoning": f"<think>\n{fenced(DRAFT * 20)}\n</think>\n{fenced(CODE)}",
    "reasoning with an open fence": f'<thinking>A 6" wall ```js\n{DRAFT}</thinking>{fenced(CODE)}',
    "closing tag alone": f"{fenced(DRAFT * 20)}\nThat's it.</think>\n{CODE}",
    "closing tag after bare code": f"{DRAFT}\n</think>\n{CODE}",
    "unfinished afterthought": f"{fenced(CODE)}\n<think>Or perhaps\n{fenced(DRAFT)}",
    "tag named in prose": f"I need no <think> tags.\n{fenced(CODE)}",
    "sentence before": f"Here's a tower (with a lamp):\n{CODE}",
    "sentence after": f"{CODE}\n\nThis builds a tower; it's 9 high.",
    "sentences around": f"Sure!\n\n## Tower\n{CODE}\n\nNotes:\n- `box(...)` makes a floor;\nbox() is used nine times.",
    "other language": f"这是代码：\n{CODE}\n希望你喜欢。",
}

FILES = [
    CODE,
    f"\n\n  {CODE}\n\n",
    CODE.replace("\n", "\r\n"),
    f"/*\nA tower.\n{fenced(DRAFT)}\n*/\n{CODE}",
    f"// {envelope()}\n{CODE}\n// That is all.",
    f"{CODE}\n/*\nThe end.\n</think>\n*/",
    f'"use strict"\nconst tags = ["<think>", "```"];\n{CODE}',
    f"const note = `\n<think>\n~~~\n{json.dumps({'code': 'box(1)'})}\nThe end.\n`\n{CODE}",
    f"const quotes = /[`'\"]/;\nconst tag = `\n</think>`;\n{CODE}",
    f"const example = {envelope()};\n{CODE}",
    f"{{\n{CODE}\n}}",
    "(() => {\n  box(0, 0, 0, 1, 1, 1, 'stone')\n})()",
    "[1, 2].forEach((x) => block(x, 0, 0, 'stone'))",
    f"{CODE}\nROWS[0].forEach(draw)",
    f"{CODE}\nTOWERS && draw()",
    "while (true) {}",
    "throw new Error('Not like this.')",
    "import fs from 'node:fs'",
    f"cosnt a = 1;\n{CODE}",
    f"{CODE}\nthis is not javascript\n",
    "box(0, 0, 0,",
]


@pytest.mark.parametrize("reply", ENVELOPES.values(), ids=ENVELOPES)
def test_an_envelope_gives_its_code_and_settings(reply):
    assert find_program(reply) == Program(CODE, 64, "simple", 7)


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_the_final_program_is_found_in_a_reply(reply):
    assert find_program(reply) == Program(CODE)


@pytest.mark.parametrize("source", FILES, ids=range(len(FILES)))
def test_a_plain_file_passes_through_untouched(source):
    assert find_program(source) == Program(source)


def test_a_fenced_program_may_mention_tags_and_envelopes():
    code = f'const tag = "</think>"; // <think>\nconst example = {envelope()};\n{CODE}'

    assert find_program(f"Here:\n{fenced(code)}") == Program(code)


def test_backslashes_meant_for_javascript_survive_in_an_envelope():
    code = r"const digit = /\d\./, name = 'it\'s';"

    assert find_program(f'{{"code": "{code}", "seed": null}}') == Program(code)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (" \n", "empty"),
        ("I'm sorry, I can't build that (it is too large); try a smaller one.", "No JavaScript"),
        ("let me think about it\nfor (what it is worth) I would call box() twice", "No JavaScript"),
        (fenced("A tower, then a wall.", "text"), "No JavaScript"),
        (json.dumps({"version": "1.0", "blocks": [{"x": 1}]}, indent=2), "No JavaScript"),
        (f"<think>\n{fenced(CODE)}", "after the reasoning"),
        (f"<think>\n{fenced(CODE)}\n</think>\nAll done.", "after the reasoning"),
        ('{"tool": "voxel.exec", "input": {}}', 'no "code"'),
        (envelope()[:90], "cut off"),
        (envelope().replace('\\"', '"'), "not escaped"),
        (envelope(code=" "), "non-empty"),
        (envelope(code=12), "JSON string"),
        (envelope(code=None), "JSON string"),
        (envelope(gridSize=1024), "\"gridSize\" is '1024', but it must be from 16 to 512"),
        (envelope(gridSize=True), "whole number"),
        (envelope(palette="neon"), '"simple" or "advanced"'),
        (envelope(seed=1.5), "\"seed\" is '1.5'"),
        (envelope(seed=10**400), "18 digits"),
        (envelope().replace("voxel.exec", "python"), "\"tool\" is 'python'"),
    ],
    ids=lambda value: value[:24],
)
def test_a_reply_without_a_usable_program_is_told_why(reply, message):
    with pytest.raises(NoProgram, match=message):
        find_program(reply)


@seeded
@given(comment=st.text(), before=st.text("ab {}[]\"':,\\\n"), after=st.text("ab {}[]\"':,\\\n"), ascii=st.booleans())
def test_any_code_survives_an_envelope_amid_any_punctuation(comment, before, after, ascii):
    code = f"{CODE} // {comment}"
    written = json.dumps({"tool": "voxel.exec", "input": {"code": code}}, ensure_ascii=ascii)

    assert find_program(f"Well {before} so: {written} and {after}").code == code


PIECES = ["```", "~~~", "js", "\n", " ", "<think>", "</think>", "{", "}", '"', "'", "`", "\\", '"code":', "/*", "=/["]
PIECES += ['"arguments":"', "box(1);", "Here it is.", "\\u", "\\ud800", ",", "\r"]
jumbles = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@seeded
@given(jumbles)
def test_a_file_is_untouched_whatever_its_strings_hold(jumble):
    source = f"const note = {json.dumps(jumble)};\n{CODE}\n"

    assert find_program(source).code == source


@seeded
@given(jumbles)
def test_any_text_gives_code_or_a_cure(jumble):
    try:
        outcome = find_program(jumble).code
    except NoProgram as error:
        outcome = str(error)

    assert outcome.strip().encode()
