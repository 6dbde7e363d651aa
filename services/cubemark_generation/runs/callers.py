"""One way to ask any entrant, be it a language model or a mock."""

import threading
from collections.abc import Callable, Iterable, Mapping

from cubemark_generation.runs.entrants import Entrant
from cubemark_generation.runs.plans import PlannedSample
from cubemark_generation.tracks import generation_part
from cubemark_models.client import connect
from cubemark_schema.models import Prompt, Reply, Usage


class Callers:
    """Creating it checks every key and setting, and sends nothing."""

    def __init__(self, entrants: Iterable[Entrant], environ: Mapping[str, str]) -> None:
        self._clients = {entrant.id: connect(entrant.spec, environ) for entrant in entrants if not entrant.mock_name}

    def ask(
        self, sample: PlannedSample, prompt: Prompt, on_wait: Callable[[float, str], None], stop: threading.Event
    ) -> Reply:
        entrant, suite = sample.run.entrant, sample.run.suite
        if not entrant.mock_name:
            return self._clients[entrant.id].ask(prompt, on_wait, stop)
        text = generation_part(suite.track).mock_reply(entrant.mock_name, suite.conditions, sample.task)
        return Reply(text=text, ending="complete", usage=Usage(), cost_usd=0, seconds=0, sent={})

    def probe(
        self, entrant: Entrant, prompt: Prompt, on_wait: Callable[[float, str], None], stop: threading.Event
    ) -> Reply:
        return self._clients[entrant.id].ask(prompt, on_wait, stop)

    def close(self) -> None:
        for client in self._clients.values():
            client.close()
