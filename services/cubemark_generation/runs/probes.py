"""Finding out whether a model can call tools and see, before a run spends on it."""

import base64
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, insert

from cubemark_generation.runs.callers import Callers
from cubemark_generation.runs.entrants import Entrant
from cubemark_generation.runs.plans import PlannedRun
from cubemark_generation.runs.side_calls import findings, keep_side_call, probe_subject, probes_of
from cubemark_generation.tables import SideCallRow
from cubemark_models.errors import ModelUnusable, RequestRefused
from cubemark_runtime.spending.scheduler import Scheduler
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


VISION_ONLY = tuple(probe for probe in PROBES if probe.ability == "vision")


def probes_due(entrant: Entrant, found: dict[str, bool], probes: Sequence[Probe] = PROBES) -> list[Probe]:
    wanted = [] if entrant.mock_name else [probe for probe in probes if getattr(entrant.spec, probe.ability)]
    return [probe for probe in wanted if probe.ability not in found]


@dataclass(frozen=True)
class Probing:
    """Probes pass the gate like any other call. What they find is kept for the entrant's draw."""

    database: Database
    callers: Callers
    scheduler: Scheduler

    def probe(self, run: PlannedRun) -> None:
        found = self._find_out(run, PROBES)
        for probe in PROBES:
            if found.get(probe.ability) is False:
                self.scheduler.notice(f"{run.label} {probe.without}. The run records that; --fresh probes again.")

    def require_vision(self, run: PlannedRun) -> None:
        """Some servers drop pictures in silence, and their models would then score 0 through no fault of their own."""
        if self._find_out(run, VISION_ONLY).get("vision") is False:
            raise ModelUnusable(
                f"{run.suite.name} has pictures, and {run.label} did not see a test picture, so it was given no task. "
                "Choose a model that can see, or a suite with no pictures. --fresh tests it again."
            )

    def _find_out(self, run: PlannedRun, probes: Sequence[Probe]) -> dict[str, bool]:
        due, refused = probes_due(run.entrant, self._findings(run), probes), []
        for probe in due:
            try:
                self._ask(run, probe)
            except RequestRefused:
                refused.append(probe)
        if due and refused == due:
            # What the server refuses may be one of the model's settings. Then this raises, and nothing is concluded.
            self._ask(run, None)
        for probe in refused:
            keep_side_call(self.database, self._row(run, probe, passed=False))
        return self._findings(run)

    def _ask(self, run: PlannedRun, probe: Probe | None) -> None:
        prompt = probe.prompt() if probe else _PLAIN
        with self.scheduler.metered(run.entrant.call(0, probe_subject(run.entrant.id, run.draw), prompt)) as meter:
            reply = self.callers.ask(run, "a probe", prompt, self.scheduler, meter)
            row = self._row(
                run, probe, passed=probe.passes(reply) if probe else None, reply=reply.model_dump(mode="json")
            )

            def store(transaction: Connection, charged_usd: float) -> None:
                transaction.execute(insert(SideCallRow), row.model_dump(exclude={"id"}) | {"charged_usd": charged_usd})

            meter.answered(reply.cost_usd, store)

    def _row(self, run: PlannedRun, probe: Probe | None, **found: Any) -> SideCallRow:
        purpose = probe.ability if probe else "plain"
        return SideCallRow(
            batch_id=self.scheduler.budget.id, purpose=purpose, model_id=run.entrant.id, draw=run.draw, **found
        )

    def _findings(self, run: PlannedRun) -> dict[str, bool]:
        with self.database.read() as session:
            return findings(probes_of(session, run.entrant.id, run.draw))
