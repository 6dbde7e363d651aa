"""Asking one judge about pairs, in both orders, and keeping every reply that was paid for."""

import secrets
import time
from functools import cached_property, lru_cache
from typing import Literal

from sqlalchemy import Connection, select
from sqlmodel import col

from cubemark_generation.arena_judge.question import PROTOCOL, mock_reply, needs_cut_away, question, read_opinion
from cubemark_generation.tables import JudgeReplyRow
from cubemark_models.client import ModelClient, connect
from cubemark_models.errors import ModelUnusable
from cubemark_models.identity import identify
from cubemark_models.model_names import output_limit
from cubemark_models.prices import price_of
from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.gate import Call
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.arena.judging import ArenaJudge, Kind, Opinion, PairOpinions, ViewSheet, ViewSheetRequest
from cubemark_schema.base import content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, Prompt, Reply, Usage

MOCK_JUDGES = ("first", "larger")
MAX_TOKENS = 8000
"""Enough to think and answer. A budget reserves this much for each call, so it is lower than a model's own limit."""
TRIES = 2
USUAL_CALL = Usage(input=3500, output=900)

_NO_PICTURE = ViewSheet(png_base64="", covered=0)


class NoVerdict(Exception):
    """The judge's answers on a pair could not be used."""


class PairJudge:
    """Creating it checks the judge's settings, and calls nothing."""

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
        export = runtime.client(ExportClient)
        self._sheet = lru_cache(64)(lambda *wanted: export.view_sheet(_sheet_request(*wanted)))

    def check_usable(self, budget_usd: float | None) -> None:
        if budget_usd is not None and not self._pricing:
            raise BadInput(
                f"The price of {self.judge.model} is unknown, so no budget can be kept. "
                "Give it a `price` in a models file (--models-file), or leave the budget out."
            )
        if not self._mock:
            _ = self._client

    def usual_usd(self, calls: int) -> float | None:
        return calls * self._pricing.cost(USUAL_CALL) if self._pricing else None

    def most_usd(self, calls: int, kind: Kind, prompt: str) -> float | None:
        longest = question(kind, prompt, _NO_PICTURE, _NO_PICTURE)
        return calls * self._pricing.worst_case(longest) if self._pricing else None

    def compare(
        self, scheduler: Scheduler, place: int, kind: Kind, prompt: str, ids: tuple[str, str], occasion: str = ""
    ) -> PairOpinions:
        """A stored answer is used again, unless it was given on another `occasion`. Raises `NoVerdict`."""
        cut_away = needs_cut_away(kind, prompt)
        scheduler.gate.step_out(place)
        sheets = [self._sheet(kind, each, cut_away) for each in ids]

        def opinion(shown_first: Literal["left", "right"]) -> Opinion:
            first, second = sheets if shown_first == "left" else reversed(sheets)
            key = content_hash([self.judge.id, prompt, *ids, shown_first, occasion])
            earlier = (read_opinion(reply, shown_first) for reply in self._stored(key))
            found = next((each for each in earlier if isinstance(each, Opinion)), None)
            fault = None
            for _ in range(0 if found else TRIES):
                asked = question(kind, prompt, first, second, fault)
                mock = mock_reply(self._mock, first, second) if self._mock else None
                answer = read_opinion(self._buy(scheduler, place, key, asked, mock), shown_first)
                if isinstance(answer, Opinion):
                    return answer
                fault = answer
            if found is None:
                raise NoVerdict(fault)
            return found

        left, right = (_sheet_request(kind, each, cut_away).url for each in ids)
        covered = sheets[0].covered, sheets[1].covered
        return PairOpinions(opinions=(opinion("left"), opinion("right")), pictures=(left, right), covered=covered)

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()

    @cached_property
    def _client(self) -> ModelClient:
        return connect(self._spec, self._runtime.environ)

    def _stored(self, key: str) -> list[Reply]:
        with self._runtime.database.connect() as connection:
            stored = connection.scalars(select(col(JudgeReplyRow.reply)).filter_by(question=key))
            return [Reply.model_validate(reply) for reply in stored]

    def _buy(self, scheduler: Scheduler, place: int, key: str, prompt: Prompt, mock: Reply | None) -> Reply:
        advice = f"Each call is reserved at its longest reply, {self._spec.max_tokens:,} tokens. Raise --budget."
        call = Call(place, self._endpoint, self._pricing.worst_case(prompt) if self._pricing else None, key, advice)

        def on_wait(seconds: float, reason: str) -> None:
            scheduler.notice(f"Waiting {seconds:.0f} s for {self.judge.name} ({reason}).")

        with scheduler.metered(call) as meter:
            if mock:
                meter.reserve()
            reply = mock or self._client.ask(prompt, on_wait, scheduler.stopping, meter)
            row = JudgeReplyRow(
                id=secrets.token_hex(16), question=key, answered_at=time.time(), reply=reply.model_dump(mode="json")
            )

            def store(transaction: Connection, _charged_usd: float) -> None:
                add = self._runtime.database.insert(JudgeReplyRow).on_conflict_do_nothing()
                transaction.execute(add, row.model_dump())

            meter.answered(reply.cost_usd, store)
        for warning in reply.warnings:
            scheduler.notice_once(warning)
        if reply.ending == "context_overflow":
            raise ModelUnusable(
                f"{self.judge.name} cannot hold two pictures ({reply.detail}). Give it a larger context."
            )
        return reply


def _sheet_request(kind: Kind, content_id: str, cut_away: bool) -> ViewSheetRequest:
    return ViewSheetRequest(kind=kind, id=content_id, cut_away=cut_away)
