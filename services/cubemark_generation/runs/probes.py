"""Finding out whether a model can call tools and see, before a run spends on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, insert

from cubemark_generation.runs.entrant_clients import EntrantClients
from cubemark_generation.runs.entrants import Entrant
from cubemark_generation.runs.plans import PlannedRun
from cubemark_generation.runs.probe_records import findings, probe_subject, probes_of
from cubemark_generation.tables import SideCallRow
from cubemark_models.abilities import PLAIN, PROBES, Probe, describe_reply
from cubemark_models.errors import ModelUnusable, RequestRefused
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_runtime.storage.database import Database
from cubemark_schema.models import Reply, Usage

VISION_ONLY = tuple(probe for probe in PROBES if probe.ability == "vision")


def probes_due(entrant: Entrant, found: dict[str, bool], probes: Sequence[Probe] = PROBES) -> list[Probe]:
    wanted = [] if entrant.mock_name else [probe for probe in probes if getattr(entrant.spec, probe.ability)]
    return [probe for probe in wanted if probe.ability not in found]


@dataclass(frozen=True)
class Prober:
    """Probes count against the budget like any other call. Their findings are stored until the next --fresh."""

    database: Database
    clients: EntrantClients
    scheduler: Scheduler

    def probe(self, run: PlannedRun) -> None:
        for probe, response in self._failures(run, PROBES).items():
            self.scheduler.notice(f"{run.label} {probe.explain(response)}. The run records that; --fresh probes again.")

    def require_vision(self, run: PlannedRun) -> None:
        """Some servers drop pictures in silence, and their models would then score 0 through no fault of their own."""
        for response in self._failures(run, VISION_ONLY).values():
            raise ModelUnusable(
                f"{run.suite.name} has pictures, and {run.label} did not see a test picture ({response}), so it was "
                "given no task. Choose a model that can see, or a suite with no pictures. --fresh tests it again."
            )

    def _failures(self, run: PlannedRun, probes: Sequence[Probe]) -> dict[Probe, str]:
        """Make the probes that are due, and return each one that has failed, with the response that it got."""
        due, refusals = probes_due(run.entrant, findings(self._stored(run)), probes), {}
        for probe in due:
            try:
                self._ask(run, probe)
            except RequestRefused as error:
                refusals[probe] = error.reason
        if due and len(refusals) == len(due):
            # What the server refuses may be one of the model's settings. Then this raises, and nothing is concluded.
            self._ask(run, None)
        for probe, reason in refusals.items():
            reply = Reply(text="", ending="refused", usage=Usage(), cost_usd=0, seconds=0, sent={}, detail=reason)
            with self.database.write() as session:
                session.add(self._row(run, probe, passed=False, reply=reply.model_dump(mode="json")))
        stored = self._stored(run)
        responses = {row.purpose: describe_reply(Reply.model_validate(row.reply)) for row in stored if row.reply}
        failed = [probe for probe in probes if findings(stored).get(probe.ability) is False]
        return {probe: responses.get(probe.ability, "the server refused") for probe in failed}

    def _ask(self, run: PlannedRun, probe: Probe | None) -> None:
        prompt = probe.prompt() if probe else PLAIN
        with self.scheduler.metered(run.entrant.call(0, probe_subject(run.entrant.id, run.draw), prompt)) as meter:
            reply = self.clients.ask(run, "a probe", prompt, self.scheduler, meter)
            fits = reply.ending != "context_overflow"
            passed = probe.passes(reply) if probe and fits else None
            row = self._row(run, probe, passed=passed, reply=reply.model_dump(mode="json"))

            def store(transaction: Connection, charged_usd: float) -> None:
                transaction.execute(insert(SideCallRow), row.model_dump(exclude={"id"}) | {"charged_usd": charged_usd})

            meter.answered(reply.cost_usd, store)
        if not fits:
            raise ModelUnusable(f"Cannot probe {run.label} ({reply.detail}). Give its server a larger context.")

    def _row(self, run: PlannedRun, probe: Probe | None, **found: Any) -> SideCallRow:
        purpose = probe.ability if probe else "plain"
        return SideCallRow(
            batch_id=self.scheduler.budget.id, purpose=purpose, model_id=run.entrant.id, draw=run.draw, **found
        )

    def _stored(self, run: PlannedRun) -> list[SideCallRow]:
        with self.database.read() as session:
            return probes_of(session, run.entrant.id, run.draw)
