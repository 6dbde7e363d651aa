"""Asking one judge about pairs, in both orders, and keeping every reply that was paid for."""

import threading
from functools import cached_property, lru_cache, partial
from typing import Literal

from sqlalchemy import Connection

from cubemark_generation.arena_judge.question import PROTOCOL, mock_reply, needs_cut_away, question, read_opinion
from cubemark_generation.arena_judge.replies import JudgeBatches, JudgeReplies, is_free_to_buy
from cubemark_models.batches.client import BatchClient, check_batches
from cubemark_models.client import ModelClient, connect
from cubemark_models.errors import ModelUnusable
from cubemark_models.identity import identify
from cubemark_models.model_names import output_limit
from cubemark_models.prices import price_of
from cubemark_models.providers import route_of
from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.gate import Call
from cubemark_runtime.spending.scheduler import Scheduler, TakenOver
from cubemark_schema.arena.judging import ArenaJudge, Kind, Opinion, PairOpinions, ViewSheet, ViewSheetRequest
from cubemark_schema.base import content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, Prompt, Reply, Usage

MOCK_JUDGES = ("first", "larger")
MAX_TOKENS = 8000
"""This leaves room to think. A budget reserves it for each call, so it is set lower than a model's own limit."""
TRIES = 2
USUAL_CALL = Usage(input=3500, output=900)

_NO_PICTURE = ViewSheet(png_base64="", covered=0)


class NoVerdict(Exception):
    """The judge's answers on a pair could not be used."""


class InBatch(Exception):
    """A pair waits for a batch."""

    def __init__(self, questions: dict[str, str | None]) -> None:
        self.questions = questions
        """The key of each question, with the fault of its last answer if it is being asked again."""


class PairJudge:
    """One command's use of one judge. Creating it checks the judge's settings, and calls nothing."""

    def __init__(self, runtime: Runtime, model: ModelSpec | str) -> None:
        spec = ModelSpec(model=model) if isinstance(model, str) else model
        provider, _, name = spec.model.partition("/")
        self._mock = name if provider == "mock" else None
        if self._mock is not None and self._mock not in MOCK_JUDGES:
            raise BadInput(f"{spec.model[:80]} is not a judge. The mock judges are mock/first and mock/larger.")
        if not spec.vision:
            raise BadInput(f"A judge must see pictures, and {spec.model} has `vision: false`. Choose another model.")
        identity = identify(spec, runtime.environ)
        self.judge = ArenaJudge(
            id=content_hash([identity.settings, PROTOCOL])[:12], name=identity.label, model=spec.model
        )
        self._runtime, self._endpoint = runtime, identity.endpoint
        limit = spec.max_tokens or min(MAX_TOKENS, output_limit(name) or MAX_TOKENS)
        self._spec = spec.model_copy(update={"max_tokens": limit})
        self._pricing = price_of(self._spec, runtime.environ)
        self._batch_pricing = price_of(self._spec, runtime.environ, batch=True)
        self._batch_client: BatchClient | None = None
        self._replies = JudgeReplies(runtime)
        export = runtime.client(ExportClient)
        self._sheet = lru_cache(256)(lambda *wanted: export.view_sheet(_sheet_request(*wanted)))

    def check_usable(self, budget_usd: float | None) -> None:
        if budget_usd is not None and not self._pricing:
            raise BadInput(
                f"The price of {self.judge.model} is unknown, so no budget can be kept. "
                "Give it a `price` in a models file (--models-file), or leave the budget out."
            )
        if not self._mock:
            _ = self._client

    def check_batchable(self) -> None:
        """Refuse a judge that has no batch API. A mock judge is accepted, and answers at once."""
        if not self._mock:
            check_batches(route_of(self._spec, self._runtime.environ))

    def usual_usd(self, calls: int, *, batch: bool = False) -> float | None:
        pricing = self._batch_pricing if batch else self._pricing
        return calls * pricing.cost(USUAL_CALL) if pricing else None

    def most_usd(self, calls: int, kind: Kind, prompt: str, *, batch: bool = False) -> float | None:
        pricing = self._batch_pricing if batch else self._pricing
        return calls * pricing.worst_case(question(kind, prompt, _NO_PICTURE, _NO_PICTURE)) if pricing else None

    def batch_api(self, stopping: threading.Event) -> BatchClient:
        environ = self._runtime.environ
        self._batch_client = self._batch_client or BatchClient(route_of(self._spec, environ), environ, stopping)
        return self._batch_client

    def compare(
        self,
        scheduler: Scheduler,
        place: int,
        kind: Kind,
        prompt: str,
        ids: tuple[str, str],
        occasion: str = "",
        batches: JudgeBatches | None = None,
    ) -> PairOpinions:
        """Get the judge's opinion in both orders. A stored reply is used again, unless it is from another `occasion`.

        Raises `NoVerdict`, `InBatch`, or `TakenOver` while another thread or process is buying the same reply.
        """
        cut_away = needs_cut_away(kind, prompt)
        scheduler.gate.step_out(place)
        sheets = [self._sheet(kind, each, cut_away) for each in ids]
        awaited: dict[str, str | None] = {}

        def on_wait(seconds: float, reason: str) -> None:
            scheduler.notice(f"Waiting {seconds:.0f} s for {self.judge.name} ({reason}).")

        def opinion(shown_first: Literal["left", "right"]) -> Opinion | None:
            first, second = sheets if shown_first == "left" else reversed(sheets)
            key = content_hash([self.judge.id, prompt, *ids, shown_first, occasion])
            while True:
                stored = self._replies.to(key)
                for reply in stored.recent:
                    self._check_reply(scheduler, reply)
                answers = [read_opinion(reply, shown_first) for reply in stored.all]
                if found := next((each for each in answers if isinstance(each, Opinion)), None):
                    return found
                fault = str(answers[-1]) if stored.recent else None
                if len(stored.recent) >= TRIES:
                    raise NoVerdict(fault)
                asked, check = question(kind, prompt, first, second, fault), partial(_check_free, key, len(answers))
                if batches and batches.sending and not self._mock and not batches.awaits(key):
                    with self._runtime.database.connect() as connection:
                        check(connection)
                    batches.add(self._call(place, key, asked, batch=True), asked, len(answers))
                if batches and batches.awaits(key):
                    awaited[key] = fault
                    return None
                with scheduler.metered(self._call(place, key, asked), check) as meter:
                    if self._mock:
                        meter.reserve()
                        reply = mock_reply(self._mock, first, second)
                    else:
                        reply = self._client.ask(asked, on_wait, scheduler.stopping, meter)
                    meter.answered(reply.cost_usd, self._replies.storing(key, reply))

        left_first, right_first = opinion("left"), opinion("right")
        if left_first is None or right_first is None:
            raise InBatch(awaited)
        left, right = (_sheet_request(kind, each, cut_away).url for each in ids)
        covered = sheets[0].covered, sheets[1].covered
        return PairOpinions(opinions=(left_first, right_first), pictures=(left, right), covered=covered)

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()
        if self._batch_client:
            self._batch_client.close()

    @cached_property
    def _client(self) -> ModelClient:
        return connect(self._spec, self._runtime.environ)

    def _call(self, place: int, key: str, prompt: Prompt, *, batch: bool = False) -> Call:
        advice = f"Each call is reserved at its longest reply, {self._spec.max_tokens:,} tokens. Raise --budget."
        pricing = self._batch_pricing if batch else self._pricing
        return Call(place, self._endpoint, pricing.worst_case(prompt) if pricing else None, key, advice)

    def _check_reply(self, scheduler: Scheduler, reply: Reply) -> None:
        for warning in reply.warnings:
            scheduler.notice_once(warning)
        if reply.ending == "context_overflow":
            raise ModelUnusable(
                f"{self.judge.name} cannot hold two pictures ({reply.detail}). Give it a larger context."
            )


def _check_free(key: str, replies_seen: int, connection: Connection) -> None:
    if not is_free_to_buy(connection, key, replies_seen):
        raise TakenOver


def _sheet_request(kind: Kind, content_id: str, cut_away: bool) -> ViewSheetRequest:
    return ViewSheetRequest(kind=kind, id=content_id, cut_away=cut_away)
