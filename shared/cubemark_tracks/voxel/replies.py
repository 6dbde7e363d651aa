"""Find the program in a model's reply, or in a file."""

import re
from dataclasses import dataclass

from cubemark_schema.errors import BadInput
from cubemark_schema.voxel.builds import PaletteName
from cubemark_tracks.reasoning import REASONING_TAG, without_reasoning
from cubemark_tracks.voxel.envelopes import TOOL, Envelope, find_envelopes
from cubemark_tracks.voxel.fences import find_fences
from cubemark_tracks.voxel.javascript import blank, hide_literals, places_blocks, starts_as_code, without_prose

_CURE = "Give the whole program in one fenced JavaScript block."
_MARKUP = re.compile(rf'```|^[ \t]*+~~~|^\{{\s*+"|{REASONING_TAG.pattern}', re.IGNORECASE | re.MULTILINE)
_ANNOUNCEMENT = re.compile(r"\b(?:final|corrected|revised|simpler|simplified)\b[^\n]*+\s*+\Z", re.IGNORECASE)
_ANNOUNCEMENT_REACH = 120
_SNIPPET_SHARE = 0.25
_PALETTES: tuple[PaletteName, ...] = ("simple", "advanced")


class NoProgram(BadInput):
    """The text holds no usable program. The message is fit to show to the model that wrote it."""

    code = "no_program"


@dataclass(frozen=True)
class Program:
    """JavaScript, with the settings that its envelope named, if it came in one."""

    code: str
    grid: int | None = None
    palette: PaletteName | None = None
    seed: int | None = None


@dataclass(frozen=True)
class _Candidate:
    start: int
    code: str
    envelope: Envelope | None = None


def find_program(text: str) -> Program:
    """Return the final program in `text`. Text that is all JavaScript comes back untouched, so its lines stay put."""
    text = text.removeprefix("\ufeff")
    if starts_as_code(text) and not _MARKUP.search(hide_literals(text)) and without_prose(text) == text:
        return Program(text)

    answer = without_reasoning(text)
    if candidates := _candidates(answer):
        final = _final(candidates, answer)
        return _open_envelope(final.envelope) if final.envelope else Program(final.code)
    if code := without_prose(answer):
        return Program(code)
    raise NoProgram(f"{_why_none(text, answer)} {_CURE}")


def _candidates(answer: str) -> list[_Candidate]:
    """Fenced programs and envelopes, in order. JSON inside a fenced program is that program's own business."""
    candidates, outside, position = [], [], 0
    for fence in find_fences(answer):
        if starts_as_code(fence.body) or (without_prose(fence.body) and not any(find_envelopes(fence.body))):
            candidates.append(_Candidate(fence.start, fence.body))
            outside += [answer[position : fence.start], blank(answer[fence.start : fence.end])]
            position = fence.end
    for envelope in find_envelopes("".join(outside) + answer[position:]):
        candidates.append(_Candidate(envelope.start, envelope.values["code"], envelope))
    return sorted(candidates, key=lambda candidate: candidate.start)


def _final(candidates: list[_Candidate], answer: str) -> _Candidate:
    """The last program, passing over the short examples and excerpts that often follow it."""
    builders = [candidate for candidate in candidates if places_blocks(candidate.code)]
    final, *later = builders or candidates
    for candidate in later:
        lead_in = answer[max(candidate.start - _ANNOUNCEMENT_REACH, 0) : candidate.start]
        is_snippet = len(candidate.code) < _SNIPPET_SHARE * len(final.code)
        if candidate.envelope or not is_snippet or _ANNOUNCEMENT.search(lead_in):
            final = candidate
    return final


def _open_envelope(envelope: Envelope) -> Program:
    values = {key: value for key, value in envelope.values.items() if value != "null"}
    if values.get("tool", TOOL).replace("_", ".") != TOOL:
        raise _bad_field("tool", values["tool"], f'"{TOOL}"')
    if "code" not in envelope.strings or not values.get("code", "").strip():
        raise NoProgram(
            'The envelope\'s "code" is not one complete, non-empty JSON string: it may be cut off, '
            f"or hold a quote that is not escaped. {_CURE}"
        )
    code = values["code"]
    if code.lstrip().startswith("```"):
        code = next(find_fences(code.lstrip())).body

    grid = _whole_number(values, "gridSize")
    if grid is not None and not 16 <= grid <= 512:
        raise _bad_field("gridSize", values["gridSize"], "from 16 to 512")
    palette = next((name for name in _PALETTES if name == values.get("palette", "").lower()), None)
    if palette is None and "palette" in values:
        raise _bad_field("palette", values["palette"], '"simple" or "advanced"')
    return Program(code, grid, palette, _whole_number(values, "seed"))


def _whole_number(values: dict[str, str], key: str) -> int | None:
    if key not in values:
        return None
    if match := re.fullmatch(r"(-?[0-9]{1,18})(?:\.0+)?", values[key]):
        return int(match[1])
    raise _bad_field(key, values[key], "a whole number of at most 18 digits")


def _bad_field(key: str, value: str, wanted: str) -> NoProgram:
    return NoProgram(f'The envelope\'s "{key}" is {value[:40]!r}, but it must be {wanted}. Correct it or leave it out.')


def _why_none(text: str, answer: str) -> str:
    if not text.strip():
        return "The reply is empty."
    if answer != text:
        return "No JavaScript program was found after the reasoning, and drafts inside it do not count."
    if f'"{TOOL}"' in answer:
        return f'The {TOOL} envelope has no "code" in its "input".'
    return "No JavaScript program was found."
