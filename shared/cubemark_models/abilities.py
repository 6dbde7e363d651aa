"""Two small questions that show whether a model can call tools and see pictures."""

import base64
import io
import re
from collections.abc import Callable
from dataclasses import dataclass

from cubemark_schema.models import Picture, Prompt, Reply, Tool

PLAIN = Prompt(user="Reply with the word ready.")

_REPORT = Tool(
    name="report",
    description="Hand in a word.",
    parameters={"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
)


@dataclass(frozen=True)
class Probe:
    ability: str
    """The name of the field in a model's entry that switches this ability off."""
    prompt: Callable[[], Prompt]
    is_right: Callable[[Reply], bool]
    failure: str
    consequence: str

    def passes(self, reply: Reply) -> bool:
        """A reply that ran out of tokens passes, since the server accepted the request."""
        return reply.ending == "cut_off" or self.is_right(reply)

    def explain(self, response: str) -> str:
        """Say what a failure means for a scene agent. The text is meant to follow the model's name."""
        return f"{self.failure} ({response}), so it {self.consequence}"


def describe_reply(reply: Reply) -> str:
    """Say on one line what the server or the model answered to a probe."""
    if reply.detail:
        return f"the server said: {reply.detail}"
    text = " ".join(reply.text.split())
    return f"it answered {text[:120] + '…' * (len(text) > 120)!r}" if text else "it answered nothing"


def _tool_prompt() -> Prompt:
    return Prompt(user="Call the tool named report, with the word ready. Do nothing else.", tools=(_REPORT,), turns=())


def _vision_prompt() -> Prompt:
    from PIL import Image

    image, file = Image.new("RGB", (256, 128), (250, 230, 20)), io.BytesIO()
    image.paste((20, 160, 40), (128, 0, 256, 128))
    image.save(file, "PNG")
    picture = Picture(caption="The picture:", media_type="image/png", base64=base64.b64encode(file.getvalue()).decode())
    return Prompt(user="Name the two colours of this picture, in English.", pictures=(picture,))


PROBES = (
    Probe(
        "tool_calling",
        _tool_prompt,
        lambda reply: any(call.name == _REPORT.name for call in reply.tool_calls),
        "did not call a tool when asked",
        "works through fenced code",
    ),
    Probe(
        "vision",
        _vision_prompt,
        lambda reply: all(re.search(colour, reply.text, re.IGNORECASE) for colour in ("yellow", "green")),
        "did not see a picture",
        "works without screenshots",
    ),
)
