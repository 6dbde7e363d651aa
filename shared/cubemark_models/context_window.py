"""A server's context window: what its errors say about it, and signs that it cut a prompt without saying so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cubemark_schema.models import Prompt, Usage

_SMALLEST_WINDOW = 250
"""A server that reports fewer tokens than this for a long prompt is not counting them."""

_NUMBER = r"(\d[\d,]{0,11}\d|\d)"
_WINDOWS = (
    rf"context (?:length|size|window|limit)(?: here)?(?: is| of)?(?: only)?[ :(=]+{_NUMBER}(?!\d| \+)",
    rf"(?:n_ctx|max_model_len|num_ctx)\D{{1,6}}{_NUMBER}",
    rf"(?:>|<=) ?{_NUMBER}",
    rf"(?:maximum|limit|allowed|less than|at most|up to)[a-z ]{{0,32}}[ :(=]+{_NUMBER}",
    rf"{_NUMBER}[ -](?:tokens? )?(?:maximum|context|limit)",
)
_PROMPT_SIZES = (
    rf"{_NUMBER} (?:tokens )?(?:in|of|from) (?:the |your )?(?:messages|prompt|(?:text )?input)",
    rf"{_NUMBER} `?(?:inputs?|prompt)`? tokens",
    rf"{_NUMBER} \+ \d",
)
_TOKEN_LIMIT = re.compile(
    r"max_?(completion_|new_|output_?)?tokens|(completion|output) tokens|the (completion|output)", re.I
)
_PROMPT = re.compile(r"context|prompt|input|messages", re.IGNORECASE)

# Tokenisers split text at these boundaries before they merge anything: words, groups of up to three digits, and runs
# of punctuation, of which a single mark may join the next word.
_PIECE = re.compile(r"[^\W\d]+|\d{1,3}|(?<![^\w\s])[^\w\s]+(?![^\w\s]|[^\W\d])")


def stated_window(message: str) -> int | None:
    """The size of the window, if an error about length gives it."""
    return _first_number(_WINDOWS, message)


def blames_token_limit(message: str, limit: int | None) -> bool:
    """Whether an error about length is about the room asked for the reply, while the prompt alone may fit."""
    if not _TOKEN_LIMIT.search(message):
        return False
    window, prompt_size = stated_window(message), _first_number(_PROMPT_SIZES, message)
    if (window and limit and limit >= window) or not _PROMPT.search(message):
        return True
    if window and prompt_size:
        return prompt_size < window
    return limit is not None and str(limit) in re.findall(r"\d+", message.replace(",", ""))


@dataclass(frozen=True)
class Truncation:
    explanation: str
    certain: bool
    window: int | None = None


class TruncationDetector:
    """Compares the tokens that one server counts with what it was sent."""

    def __init__(self) -> None:
        self._characters_by_count: dict[int, int] = {}

    def check(self, prompt: Prompt, usage: Usage, window: int | None) -> Truncation | None:
        """`window` is given if the server has said how large it is."""
        text = "\n".join(_texts(prompt))
        least, counted = int(0.95 * len(_PIECE.findall(text))), usage.input
        if window and (counted >= window or max(least, _least_after_last_turn(prompt)) > window):
            return Truncation(f"The server truncated the prompt to fit its context of {window:,} tokens.", True, window)
        if not _SMALLEST_WINDOW <= counted < least:
            return None
        if window or is_usual_window(counted):
            explanation = f"The server truncated the prompt: it read {counted:,} tokens of at least {least:,}."
            return Truncation(explanation, True, window)
        # Some proxies only estimate a count, at about four characters to the token, so a small shortfall proves little.
        earlier = self._characters_by_count.setdefault(counted, len(text))
        if counted < len(text) / 4.5 or abs(earlier - len(text)) > 0.03 * len(text):
            explanation = (
                "The server counted fewer tokens than the prompt holds, so it may have truncated the prompt. "
                "Check the size of its context."
            )
            return Truncation(explanation, False)
        return None


def is_usual_window(tokens: int) -> bool:
    """Whether a count is a power of two, give or take the few tokens that servers keep or add at the edge."""
    return any(abs(tokens - 2**power) <= 2 for power in range(9, 21))


def _texts(prompt: Prompt) -> Iterator[str]:
    """Yield the texts that every chat template includes. Some templates leave out earlier reasoning, or the tools."""
    yield from (prompt.system or "", prompt.user)
    for turn in prompt.turns or ():
        yield turn.reply.text.rpartition("</think>")[2]
        yield from (output.text for output in turn.outputs)


def _least_after_last_turn(prompt: Prompt) -> int:
    """A conversation only grows, so it holds at least the last request and what has been added since."""
    if not prompt.turns or any(turn.reply.reasoning or "</think>" in turn.reply.text for turn in prompt.turns):
        return 0
    last = prompt.turns[-1]
    added = [
        last.reply.text,
        *(call.arguments for call in last.reply.tool_calls),
        *(each.text for each in last.outputs),
    ]
    return last.reply.usage.input + len(_PIECE.findall("\n".join(added))) if last.reply.usage else 0


def _first_number(patterns: tuple[str, ...], message: str) -> int | None:
    matches = (re.search(pattern, message, re.IGNORECASE) for pattern in patterns)
    return next((int(match[1].replace(",", "")) for match in matches if match), None)
