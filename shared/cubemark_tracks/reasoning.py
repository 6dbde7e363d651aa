"""Separates a model's answer from the thinking that it wrote between tags. Every track reads only the answer."""

import re

from cubemark_tracks.voxel.javascript import hide_literals

REASONING_TAG = re.compile(r"<(?P<closing>/)?(?:think|thinking|thought|reasoning)>", re.IGNORECASE)


def without_reasoning(text: str) -> str:
    """The reply with its thinking left out, since a draft in there is not the answer."""
    if not REASONING_TAG.search(text):
        return text
    visible = ""

    def is_quoted(start: int) -> bool:
        nonlocal visible
        if start == 0 or text[start - 1] == "\n":
            return False
        # Line by line, because reasoning is prose, whose quotes and backticks need not pair up.
        visible = visible or "\n".join(hide_literals(line) for line in text.split("\n"))
        return visible[start] != "<"

    kept: list[str] = []
    resume: int | None = 0
    for tag in REASONING_TAG.finditer(text):
        start, end = tag.span()
        if tag["closing"] and resume is None:
            resume = end
        elif tag["closing"] and not is_quoted(start):
            # Some servers put the opening tag in the prompt, so the reply starts in mid-thought.
            kept, resume = [], end
        elif resume is not None and not is_quoted(start) and not _is_mid_sentence(text, start, end):
            kept.append(text[resume:start])
            resume = None
    if resume is not None:
        kept.append(text[resume:])
    return "\n".join(kept).strip()


def _is_mid_sentence(text: str, start: int, end: int) -> bool:
    return text[max(start - 2, 0) : start].removesuffix(" ").isalpha() and text[end : end + 1] == " "
