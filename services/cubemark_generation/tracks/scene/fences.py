"""Tool calls as fenced code, for servers that have no tool calling."""

import json
import re
from collections.abc import Sequence

from cubemark_schema.models import Tool, ToolCall
from cubemark_tracks.voxel.fences import find_fences

_TAG = re.compile(r"\s*[`~]+([\w+-]*)")
_JSON_CALL = re.compile(r'\{\s*"tool"\s*:\s*"([^"]{0,100})"')
_CODE_TAGS = ("", "js", "javascript", "mjs", "jsx", "ts", "typescript")


def fence_instructions(tools: Sequence[Tool]) -> str:
    others = "\n".join(
        f"{tool.name}: {tool.description} Arguments: {json.dumps(tool.parameters['properties'])}"
        for tool in tools
        if tool.name != "run_code"
    )
    return (
        "You call tools by writing fenced blocks, which are carried out in order. A block tagged js is run as a "
        "program, which is the tool run_code. For any other tool, write a block tagged json that names it first:\n\n"
        f'```json\n{{"tool": "list_catalog", "search": "tree, bench"}}\n```\n\n{others}'
    )


def fenced_calls(text: str) -> list[ToolCall]:
    """Blocks in other languages, such as a plan in plain text, are no calls."""
    # A server with no reasoning parser leaves the model's drafts in the text.
    text, calls = text.rpartition("</think>")[2], []
    for fence in find_fences(text):
        tag = _TAG.match(text, fence.start)
        if named := _JSON_CALL.match(fence.body):
            calls.append(ToolCall(name=named[1], arguments=fence.body))
        elif fence.body and tag and tag[1].lower() in _CODE_TAGS:
            calls.append(ToolCall(name="run_code", arguments=json.dumps({"code": fence.body})))
    return calls
