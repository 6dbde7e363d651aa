"""What an agent is sent, and the one rule that trims it.

A conversation only grows, because providers refuse signed thinking once anything before it has changed. When it passes
`MOST_CHARACTERS` or `MOST_PICTURES`, a new one begins, whose opening also holds the latest steps as plain text.
"""

from cubemark_schema.models import Prompt, Turn

MOST_CHARACTERS = 150_000
MOST_PICTURES = 8
RECAP_CHARACTERS = 30_000


class AgentHistory:
    def __init__(self, opening: Prompt) -> None:
        self.prompt = opening
        self._opening = opening
        self._log = ""
        self._characters = 0
        self._pictures = 0

    def add(self, turn: Turn, scene_summary: str) -> None:
        entry = _as_text(turn)
        pictures = tuple(picture for output in turn.outputs for picture in output.pictures)
        self._log = (self._log + entry)[-RECAP_CHARACTERS:]
        self._characters += len(entry) + len(turn.reply.reasoning)
        self._pictures += len(pictures)
        if self._characters <= MOST_CHARACTERS and self._pictures <= MOST_PICTURES:
            self.prompt = self.prompt.model_copy(update={"turns": (*(self.prompt.turns or ()), turn)})
            return
        # The last turn's pictures come along, since the model has yet to see them.
        pictures = pictures[-MOST_PICTURES // 2 :]
        user = (
            f"{self._opening.user}\n\nYou have been at work for a while, and your earlier steps are no longer shown. "
            f"{scene_summary} Go on from there. Your latest steps were:\n\n{self._log}"
        )
        self.prompt = self._opening.model_copy(update={"user": user, "pictures": pictures})
        self._characters, self._pictures = len(self._log), len(pictures)


def _as_text(turn: Turn) -> str:
    said = [f"You wrote: {turn.reply.text}"] if turn.reply.text.strip() else []
    calls = [f"You called {call.name}: {call.arguments}" for call in turn.reply.tool_calls]
    return "".join(f"{line}\n" for line in [*said, *calls, *(f"Result: {output.text}" for output in turn.outputs)])
