"""The parsers of text that we wrote, each with the pieces that steer it."""

from contextlib import suppress

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.scores import score_answer
from cubemark_tracks.grid.worlds import World
from cubemark_tracks.voxel.build_json import read_build_json
from cubemark_tracks.voxel.sources import BuildJson, identify

_COMMON = [*"{}[]()\"'`\\,: \n\t-1a", "```", "```json\n", "//", "\ufeff", "é", "\\u", "\\ud800", "1e999", "null"]
_REPLY = [
    *("```js\n", "~~~", "/*", "*/", "/", "${", "=", ";", "<", "<think>", "</think>", "Here is the final one:\n", "# "),
    *("block(", "block(0, 0, 0, 'stone');\n", "const a = ", "for (", "function ", "=>", "> ", "    ", "* ", "<script>"),
    *('{"tool": "voxel.exec", "input": ', '{"code": "', '"code":', '"arguments": "', '"gridSize": ', '"seed": '),
    *('{"version": "1.0", ', '"blocks": [', '"lines": [', '{"x": 0, "y": 0, "z": 0, "type": "stone"}', "]}", '{"'),
]
_ANSWER = ['{"cells":', "cells", "cells = [", "[[[", "[[0,1],1]", "[0,1]", "]}", "\\boxed{", "1.0", "true", "9" * 700]


def read_reply(text):
    with suppress(BadInput):
        if isinstance(source := identify(text), BuildJson):
            read_build_json(source.text, 16)


def read_answer(text):
    score_answer(World((2, 2), (0, 1)), (0, 0, 0, 0), (0, 1, 0, 0), text)


PARSERS = {"replies": (read_reply, _COMMON + _REPLY), "grid answers": (read_answer, _COMMON + _ANSWER)}
