"""Finding out whether a model can call tools and see, before a run spends on it."""

import base64
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cubemark_generation.runs.callers import Callers
from cubemark_generation.runs.entrants import Entrant
from cubemark_generation.runs.gate import Call, Gate
from cubemark_generation.runs.plans import PlannedRun
from cubemark_generation.runs.side_calls import findings, keep_side_call, probes_of
from cubemark_generation.tables import SideCallRow
from cubemark_models.errors import RequestRefused
from cubemark_runtime.storage.database import Database
from cubemark_schema.models import Picture, Prompt, Reply, Tool

_PLAIN = Prompt(user="Reply with the word ready.")

_REPORT = Tool(
    name="report",
    description="Hand in a word.",
    parameters={"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
)


@dataclass(frozen=True)
class Probe:
    ability: str
    prompt: Callable[[], Prompt]
    is_right: Callable[[Reply], bool]
    without: str
    """What a failure means for the run."""

    def passes(self, reply: Reply) -> bool:
        """A reply that ran out of tokens proves nothing against a server that took the request."""
        return reply.ending == "cut_off" or self.is_right(reply)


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
        "did not call a tool when asked, so it works through fenced code",
    ),
    Probe(
        "vision",
        _vision_prompt,
        lambda reply: all(re.search(colour, reply.text, re.IGNORECASE) for colour in ("yellow", "green")),
        "did not see a picture, so it works without screenshots",
    ),
)


def probes_due(entrant: Entrant, found: dict[str, bool]) -> list[Probe]:
    wanted = [] if entrant.mock_name else [probe for probe in PROBES if getattr(entrant.spec, probe.ability)]
    return [probe for probe in wanted if probe.ability not in found]


@dataclass(frozen=True)
class Probing:
    """Probes pass a batch's gate like any other call. What they find is kept for the entrant's draw."""

    database: Database
    callers: Callers
    gate: Gate
    batch_id: str
    spent: Callable[[float | None], None]

    def probe(self, run: PlannedRun, notice: Callable[[str], None]) -> None:
        due, refused = probes_due(run.entrant, self._findings(run)), []
        for probe in due:
            try:
                self._ask(run, probe, notice)
            except RequestRefused:
                refused.append(probe)
        if due and refused == due:
            # What the server refuses may be one of the model's settings. Then this raises, and nothing is concluded.
            self._ask(run, None, notice)
        for probe in refused:
            keep_side_call(self.database, self._row(run, probe, passed=False))
        found = self._findings(run)
        for probe in PROBES:
            if found.get(probe.ability) is False:
                notice(f"{run.label} {probe.without}. The run records that; --fresh probes again.")

    def _ask(self, run: PlannedRun, probe: Probe | None, notice: Callable[[str], None]) -> None:
        def on_wait(seconds: float, reason: str) -> None:
            notice(f"{run.label}: {reason}; probing again in {seconds:.0f} s.")

        entrant, prompt = run.entrant, probe.prompt() if probe else _PLAIN
        call = Call(0, entrant.identity.endpoint, entrant.pricing.worst_case(prompt) if entrant.pricing else 0)
        charged_usd = 0.0
        self.gate.enter(call)
        try:
            reply = self.callers.probe(entrant, prompt, on_wait, self.gate.closed)
            charged_usd = call.worst_usd if reply.cost_usd is None else reply.cost_usd
        finally:
            self.gate.leave(call, charged_usd)
        found = {"passed": probe.passes(reply) if probe else None, "reply": reply.model_dump(mode="json")}
        keep_side_call(self.database, self._row(run, probe, charged_usd=charged_usd, **found))
        self.spent(reply.cost_usd)

    def _row(self, run: PlannedRun, probe: Probe | None, **found: Any) -> SideCallRow:
        purpose = probe.ability if probe else "plain"
        return SideCallRow(batch_id=self.batch_id, purpose=purpose, model_id=run.entrant.id, draw=run.draw, **found)

    def _findings(self, run: PlannedRun) -> dict[str, bool]:
        with self.database.read() as session:
            return findings(probes_of(session, run.entrant.id, run.draw))
