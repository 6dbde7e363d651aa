"""One model's batches, over the same wire, credentials and back-off as its direct calls."""

import json
import re
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import Any

import httpx

from cubemark_models.backoff import Backoff
from cubemark_models.batches.formats import AnthropicBatches, BatchFormat, GoogleBatches, OpenAiBatches
from cubemark_models.client import ModelClient
from cubemark_models.errors import ModelUnusable, ProviderDown
from cubemark_models.events import split_lines
from cubemark_models.exchange import MALFORMED, short_body
from cubemark_models.faults import CallFault, fault_of_response
from cubemark_models.prices import price_of
from cubemark_models.providers import PROVIDERS, Route
from cubemark_models.replies import ReplyWriter
from cubemark_models.wires.base import Draft, Event
from cubemark_schema.base import JsonObject
from cubemark_schema.batches import BatchMissing, BatchStatus, MaybeSent, QueueFull
from cubemark_schema.errors import BadInput, CubemarkError, Interrupted
from cubemark_schema.models import FailedTry, Prompt, Reply, WireName

REQUEST_SECONDS = 600
"""How long a server may stay silent. A provider checks a large batch before it answers."""
_ENVELOPE_BYTES = 1000

_FORMATS: dict[WireName, type[BatchFormat]] = {
    "chat": OpenAiBatches,
    "responses": OpenAiBatches,
    "messages": AnthropicBatches,
    "gemini": GoogleBatches,
}
_OTHER_BATCH_APIS = ("openrouter", "deepseek", "xai", "mistral", "ollama", "llamacpp", "vllm")
"""These have no batch API, or one of their own design."""
_NO_ROOM = re.compile(r"queue|quota|RESOURCE_EXHAUSTED", re.IGNORECASE)


def check_batches(route: Route) -> None:
    """Refuse a provider that is known to have no batch API that Cubemark speaks."""
    if route.provider in _OTHER_BATCH_APIS or PROVIDERS[route.provider].cloud:
        raise BadInput(
            f"{route.wire.spec.model} cannot be run in batches. That needs OpenAI, Anthropic, Google, or a server with "
            "OpenAI's Batch API. Leave out --batch."
        )


class BatchClient(ModelClient):
    """Implements `BatchApi` for one model. Once `stop` is set, a back-off ends with Interrupted."""

    def __init__(self, route: Route, environ: Mapping[str, str], stop: threading.Event) -> None:
        super().__init__(route, environ)
        pricing = price_of(route.wire.spec, environ, batch=True)
        self._batch_replies = ReplyWriter(route.wire, pricing, self._redactor, lambda: None)
        self._format = _FORMATS[route.wire_name](self, route.wire.route(route.address.path))
        self._stop = stop
        self.most_lines = self._format.most_lines
        self.most_bytes = self._format.most_bytes - _ENVELOPE_BYTES

    def encode(self, key: str, prompt: Prompt) -> bytes:
        return json.dumps(self._format.line(key, _unstreamed(self._route.wire.body(prompt)))).encode()

    def prepare(self, name: str, lines: Sequence[bytes]) -> str:
        with self._explaining("upload a batch"):
            return self._format.prepare(name, lines)

    def create(self, ticket: str, lines: Sequence[bytes]) -> str:
        with self._explaining("create a batch"):
            try:
                return self._format.create(ticket, lines)
            except (httpx.RequestError, *MALFORMED):
                raise MaybeSent(f"The answer to a new batch for {self._model} could not be read.") from None

    def find(self, ticket: str, sent_at: float, size: int, known_ids: Collection[str]) -> str | None:
        with self._explaining("list batches", BatchMissing):
            return self._format.find(ticket, sent_at, size, known_ids)

    def status(self, batch_id: str) -> BatchStatus:
        with self._explaining(f"look up batch {batch_id}", BatchMissing):
            status = self._format.status(batch_id)
        return replace(status, failure=status.failure and self._redactor.message(status.failure))

    def results(self, status: BatchStatus) -> Iterator[tuple[str, Any]]:
        with self._explaining("fetch a batch's results", BatchMissing):
            yield from self._format.results(status.document)

    def read(self, result: Event | CallFault, prompt: Prompt) -> Reply | FailedTry:
        try:
            reply = self._reply(result, prompt)
        except CallFault as fault:
            cost_usd, detail = self._batch_replies.cost(fault.usage), self._redactor.message(fault.detail)
            return FailedTry(detail=detail, billed=fault.billed, usage=fault.usage, cost_usd=cost_usd)
        return reply.model_copy(update={"sent": _unstreamed(reply.sent)})

    def cancel(self, batch_id: str) -> None:
        try:
            with self._explaining(f"cancel batch {batch_id}", BatchMissing):
                self._format.cancel(batch_id)
        except ModelUnusable:
            # A batch that has just ended cannot be cancelled, and need not be.
            if not self.status(batch_id).ended:
                raise

    def get(self, route: str) -> Event:
        return _document(self._request("GET", route))

    def get_lines(self, route: str) -> Iterator[Event]:
        with closing(self._request("GET", route)) as response:
            for line in split_lines(response.iter_bytes()):
                # A line that cannot be read must not keep the others from being collected.
                with suppress(ValueError):
                    yield json.loads(line)

    def post(self, route: str, body: bytes = b"", content_type: str = "application/json") -> Event:
        return _document(self._request("POST", route, body, content_type))

    def buy(self, route: str, body: bytes) -> Event:
        return _document(self._request("POST", route, body, buying=True))

    def _reply(self, result: Event | CallFault, prompt: Prompt) -> Reply:
        draft = Draft()
        try:
            if isinstance(result, CallFault):
                raise result
            self._server.read(httpx.Response(200, content=json.dumps(result)), draft)
        except CallFault as fault:
            if self._stands_as_reply(fault, prompt):
                return self._batch_replies.from_fault(fault, prompt, seconds=0)
            raise
        if not draft.ending:
            raise CallFault(
                "unclear", "the reply was paused, and a batch cannot continue it", billed=True, usage=draft.usage
            )
        return self._batch_replies.from_draft(draft, prompt, seconds=0)

    def _request(
        self, method: str, route: str, body: bytes = b"", content_type: str = "application/json", buying: bool = False
    ) -> httpx.Response:
        backoff, url = Backoff(self._patience), self._route.address.url(route)
        while True:
            status = 0
            try:
                response = self._server.request(method, url, body, REQUEST_SECONDS, content_type)
                if (status := response.status_code) in (200, 201, 202):
                    return response
                fault = fault_of_response(status, response.headers, short_body(response))
            except CallFault as raised:
                fault = raised
            detail = self._redactor.message(fault.detail)
            if buying and (fault.billed or status >= 500 or status == 408):
                raise MaybeSent(f"A new batch for {self._model} was not confirmed ({detail}).")
            if body and (
                status == 413 or (buying and status == 429 and fault.kind != "credit" and _NO_ROOM.search(detail))
            ):
                raise QueueFull(detail)
            if status in (404, 405, 501):
                raise _NoSuchRoute(detail)
            fault.billed = False
            if self._stop.wait(self._wait_after(fault, backoff)):
                raise Interrupted

    @contextmanager
    def _explaining(self, action: str, missing: type[CubemarkError] = ModelUnusable) -> Iterator[None]:
        try:
            yield
        except _NoSuchRoute as error:
            cure = "Check the model's name, and that its server has a batch API. If it has none, leave out --batch."
            if missing is BatchMissing:
                cure = "Use the key that sent the batch, or give it up with `cubemark runs cancel`."
            raise missing(f"Cannot {action} for {self._model} ({error}). {cure}") from None
        except (httpx.RequestError, *MALFORMED):
            raise ProviderDown(f"Cannot {action} for {self._model}: the answer was broken. Try again.") from None


class _NoSuchRoute(Exception):
    """The server answered 404, 405 or 501."""


def _unstreamed(body: JsonObject) -> JsonObject:
    return {name: value for name, value in body.items() if name not in ("stream", "stream_options")}


def _document(response: httpx.Response) -> Event:
    with closing(response):
        return dict(json.loads(response.read() or "{}"))
