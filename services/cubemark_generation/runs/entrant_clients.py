"""One way to ask any entrant, be it a language model or a mock."""

from collections.abc import Iterable, Mapping

from cubemark_generation.runs.entrants import Entrant
from cubemark_generation.runs.plans import PlannedRun, PlannedSample
from cubemark_generation.tracks import generation_part
from cubemark_models.batches.client import BatchClient
from cubemark_models.client import connect
from cubemark_models.providers import route_of
from cubemark_runtime.spending.meters import Meter
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.models import Prompt, Reply, Usage


class EntrantClients:
    """Creating it checks every key and setting, and sends nothing."""

    def __init__(self, entrants: Iterable[Entrant], environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._specs = {entrant.id: entrant.spec for entrant in entrants if not entrant.mock_name}
        self._clients = {entrant_id: connect(spec, environ) for entrant_id, spec in self._specs.items()}
        self._batch_clients: dict[str, BatchClient] = {}

    def ask(self, run: PlannedRun, about: str, prompt: Prompt, scheduler: Scheduler, meter: Meter) -> Reply:
        """`about` names the call in notices of its back-offs."""

        def on_wait(seconds: float, reason: str) -> None:
            scheduler.notice(f"{run.label}: {reason}; trying {about} again in {seconds:.0f} s.")

        return self._clients[run.entrant.id].ask(prompt, on_wait, scheduler.stopping, meter)

    def answer(self, sample: PlannedSample, prompt: Prompt, scheduler: Scheduler, meter: Meter) -> Reply:
        entrant, suite = sample.run.entrant, sample.run.suite
        if not entrant.mock_name:
            return self.ask(sample.run, sample.task.id, prompt, scheduler, meter)
        meter.reserve()
        text = generation_part(suite.track).mock_reply(entrant.mock_name, suite.conditions, sample.task)
        return Reply(text=text, ending="complete", usage=Usage(), cost_usd=0, seconds=0, sent={})

    def batch_api(self, entrant_id: str, scheduler: Scheduler) -> BatchClient:
        if entrant_id not in self._batch_clients:
            route = route_of(self._specs[entrant_id], self._environ)
            self._batch_clients[entrant_id] = BatchClient(route, self._environ, scheduler.stopping)
        return self._batch_clients[entrant_id]

    def close(self) -> None:
        for client in (*self._clients.values(), *self._batch_clients.values()):
            client.close()
