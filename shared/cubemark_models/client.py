"""Asking a model, through faults, until there is a reply or a reason to stop."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from typing import Protocol

from cubemark_models.backoff import Backoff
from cubemark_models.context_window import blames_token_limit
from cubemark_models.credentials import Credentials
from cubemark_models.errors import ModelUnusable, ProviderDown, RequestRefused
from cubemark_models.exchange import ModelServer
from cubemark_models.faults import CallFault, Kind
from cubemark_models.prices import price_of
from cubemark_models.providers import Route, route_of
from cubemark_models.redaction import storable
from cubemark_models.replies import ReplyWriter
from cubemark_schema.errors import BadInput, CubemarkError, Interrupted
from cubemark_schema.models import FailedTry, ModelSpec, Prompt, Reply

RETRY_SECONDS = 300
IDLE_SECONDS = 3600


class CostMeter(Protocol):
    """Keeps the bill of one call, which may take several requests. The caller charges the reply itself."""

    def reserve(self) -> None:
        """Called before every request. It raises if the request must not be sent."""

    def failed(self, failure: FailedTry) -> None:
        """Called after every request that brought no reply."""


def connect(spec: ModelSpec, environ: Mapping[str, str]) -> "ModelClient":
    """Check a model's settings and that its key is present. It sends nothing."""
    return ModelClient(route_of(spec, environ), environ)


class ModelClient:
    """Asks one model. Any number of threads may use it at once."""

    def __init__(self, route: Route, environ: Mapping[str, str], clock: Callable[[], float] = time.monotonic) -> None:
        self._route = route
        self._clock = clock
        self._model = route.wire.spec.model
        self._patience = _seconds(environ, "CUBEMARK_RETRY_SECONDS", RETRY_SECONDS, least=0)
        idle_seconds = _seconds(environ, "CUBEMARK_IDLE_SECONDS", IDLE_SECONDS, least=0.01)
        self.credentials = Credentials(route, environ)
        self._redactor = self.credentials.redactor
        self._server = ModelServer(route, self.credentials, idle_seconds)
        self._replies = ReplyWriter(route.wire, price_of(route.wire.spec, environ), self._redactor, self.context_window)

    def ask(
        self,
        prompt: Prompt,
        on_wait: Callable[[float, str], None],
        stop: threading.Event,
        meter: CostMeter | None = None,
    ) -> Reply:
        """Get one reply. Before each back-off, `on_wait` is told its length in seconds and its reason.

        Once `stop` is set, no request starts and a back-off ends with Interrupted; a request in flight finishes.
        """
        texts = {"system": storable(prompt.system) if prompt.system else None, "user": storable(prompt.user)}
        prompt, wire = prompt.model_copy(update=texts), self._route.wire
        backoff, renewed = Backoff(self._patience, self._clock), False
        while not stop.is_set():
            body = wire.body(prompt)
            if meter:
                meter.reserve()
            started = self._clock()
            try:
                draft = self._server.send(body)
            except CallFault as raised:
                # Dealt with outside this block, so that no traceback chains to text that may echo a key.
                fault = raised
            else:
                return self._replies.from_draft(draft, prompt, self._clock() - started)
            if self._stands_as_reply(fault, prompt):
                return self._replies.from_fault(fault, prompt, self._clock() - started)
            detail = self._redactor.message(fault.detail)
            if meter:
                cost_usd = self._replies.cost(fault.usage)
                meter.failed(FailedTry(detail=detail, billed=fault.billed, usage=fault.usage, cost_usd=cost_usd))
            if fault.kind in ("setting", "unclear") and wire.adapt(prompt, body, fault.detail):
                continue
            if fault.kind == "key" and not renewed and (renewed := self.credentials.renew()):
                continue
            wait = self._wait_after(fault, backoff)
            on_wait(wait, detail)
            stop.wait(wait)
        raise Interrupted

    @property
    def streams(self) -> bool:
        """Whether a reply has come as a stream."""
        return self._server.streams

    def context_window(self) -> int | None:
        """The tokens that a self-hosted server can hold for this model, if it will say. Asking is free."""
        return self._server.context_window()

    def close(self) -> None:
        self._server.close()

    def _stands_as_reply(self, fault: CallFault, prompt: Prompt) -> bool:
        """Whether a fault concerns only this prompt, so that it is stored as the reply and is not tried again.

        An overflow that the token limit caused would hit every prompt, so its kind is changed to `token_limit`.
        """
        # A conversation that got this far with the same token limit has simply grown too long.
        limit = self._route.wire.token_limit
        if fault.kind == "context_overflow" and not prompt.turns and blames_token_limit(fault.detail, limit):
            fault.kind = "token_limit"
        return fault.blame == "model" or fault.kind == "context_overflow"

    def _wait_after(self, fault: CallFault, backoff: Backoff) -> float:
        if fault.blame != "passing":
            raise self._unusable_error(fault)
        wait = backoff.wait_after(fault, ever_answered=self._server.answered)
        if wait is not None:
            return wait
        if fault.kind in ("dropped", "unreachable") and not self._server.answered:
            raise self._unusable_error(fault)
        raise self._outage_error(fault, backoff)

    def _unusable_error(self, fault: CallFault) -> CubemarkError:
        route = self._route
        address = f"{route.address_setting} (now {route.address})"
        address_cure = f"Check {address}; the base URL of a compatible server usually ends in /v1."
        cures: dict[Kind, str] = {
            "key": self.credentials.cure,
            "credit": "Add credit to the account, or raise its spending limit.",
            "not_found": f"Check the model's name. {address_cure}" if route.custom else "Check the model's name.",
            "address": address_cure,
            "certificate": "Add its authority to the system's certificates, or name a file of them in SSL_CERT_FILE.",
            "wire": "Give it `wire: responses` in a models file (--models-file).",
            "unreachable": f"Check the network, that the server is running, and {address}.",
            "dropped": f"It has never answered. Check the port and the http or https in {address}.",
            "setting": "Check the model's name, and change or remove the setting that the provider refuses.",
            "token_limit": "Give the server a larger context, or set a lower max_tokens (--max-tokens).",
            "unclear": "It is unclear whose fault that is, so it is not scored. Check the model's name and settings.",
        }
        detail = self._redactor.message(fault.detail)
        message = f"Cannot use {self._model} ({detail}). {cures[fault.kind]}"
        return RequestRefused(message, detail) if fault.kind in ("setting", "unclear") else ModelUnusable(message)

    def _outage_error(self, fault: CallFault, backoff: Backoff) -> CubemarkError:
        tries = "1 try" if backoff.faults == 1 else f"{backoff.faults} tries"
        when = f"in {math.ceil(fault.retry_after):,} s, as the provider asks" if fault.retry_after else "later"
        return ProviderDown(
            f"No reply from {self._model} after {tries} ({self._redactor.message(fault.detail)}). "
            f"Try again {when}, or raise CUBEMARK_RETRY_SECONDS (now {self._patience:g}) to wait longer."
        )


def _seconds(environ: Mapping[str, str], variable: str, default: float, least: float) -> float:
    try:
        seconds = float(environ.get(variable) or default)
    except ValueError:
        seconds = math.nan
    if not least <= seconds <= 604_800:
        raise BadInput(f"{variable} must be a number of seconds from {least} to 604800. Correct it or unset it.")
    return seconds
