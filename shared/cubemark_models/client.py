"""Asking a model, through faults, until there is a reply or a reason to stop."""

import base64
import hashlib
import json
import math
import threading
import time
from collections.abc import Callable, Mapping
from typing import Protocol, TypeVar

from cubemark_models.backoff import Backoff
from cubemark_models.errors import ModelUnusable, ProviderDown, RequestRefused
from cubemark_models.exchange import MAX_REPLY_CHARACTERS, Line
from cubemark_models.faults import Fault, fault_of_event
from cubemark_models.prices import price_of
from cubemark_models.providers import Route, route_of
from cubemark_models.redaction import Redactor, storable
from cubemark_models.wires.base import Draft
from cubemark_schema.errors import BadInput, CubemarkError, Interrupted
from cubemark_schema.models import FailedTry, ModelSpec, Prompt, Reply, ToolCall, ToolOutput, Usage

RETRY_SECONDS = 300
IDLE_SECONDS = 3600

Illustrated = TypeVar("Illustrated", Prompt, ToolOutput)


class Meter(Protocol):
    """Keeps the bill of one call, which may take several requests. The caller charges the reply itself."""

    def reserve(self) -> None:
        """Called before every request. It raises if the request must not be sent."""

    def failed(self, failure: FailedTry) -> None:
        """Called after every request that brought no reply."""


def connect(spec: ModelSpec, environ: Mapping[str, str]) -> "ModelClient":
    """Check a model's settings and that its key is present. It sends nothing."""
    return ModelClient(route_of(spec, environ), environ)


class ModelClient:
    """One model. Any number of threads may ask it at once."""

    def __init__(self, route: Route, environ: Mapping[str, str]) -> None:
        self._route = route
        self._model = route.wire.spec.model
        self._pricing = price_of(route.wire.spec, environ)
        self._patience = _seconds(environ, "CUBEMARK_RETRY_SECONDS", RETRY_SECONDS, least=0)
        idle_seconds = _seconds(environ, "CUBEMARK_IDLE_SECONDS", IDLE_SECONDS, least=0.01)

        self._key_variable, key = _find_key(route, environ)
        headers = route.wire.headers(key)
        secrets = [key or "", *route.address.secrets]
        if route.address.login:
            secrets.append(base64.b64encode(":".join(route.address.login).encode()).decode())
            headers["authorization"] = f"Basic {secrets[-1]}"
        self._redactor = Redactor(secrets)
        self._line = Line(route.wire, route.address, headers, idle_seconds)

    def ask(
        self, prompt: Prompt, on_wait: Callable[[float, str], None], stop: threading.Event, meter: Meter | None = None
    ) -> Reply:
        """Get one reply. Before each back-off, `on_wait` is told its length in seconds and its reason.

        Once `stop` is set, no request starts and a back-off ends with Interrupted; a request in flight finishes.
        """
        texts = {"system": storable(prompt.system) if prompt.system else None, "user": storable(prompt.user)}
        prompt = prompt.model_copy(update=texts)
        body = json.dumps(self._route.wire.body(prompt))
        backoff = Backoff(self._patience)
        while not stop.is_set():
            if meter:
                meter.reserve()
            started = time.monotonic()
            try:
                return self._reply(self._line.send(body.encode()), prompt, started)
            except Fault as raised:
                # Dealt with outside this block, so that no traceback chains to text that may echo a key.
                fault = raised
            detail = self._redactor.message(fault.detail)
            if fault.kind == "context_overflow" or fault.kind == "refused":
                turned_away = Draft(ending=fault.kind, usage=fault.usage if fault.billed else Usage())
                return self._reply(turned_away, prompt, started).model_copy(update={"detail": detail})
            if meter:
                cost_usd = self._cost(fault.usage)
                meter.failed(FailedTry(detail=detail, billed=fault.billed, usage=fault.usage, cost_usd=cost_usd))
            wait = self._wait_after(fault, backoff)
            on_wait(wait, detail)
            stop.wait(wait)
        raise Interrupted

    def close(self) -> None:
        self._line.close()

    def _wait_after(self, fault: Fault, backoff: Backoff) -> float:
        if fault.kind not in ("passing", "broken_reply", "dropped", "unreachable"):
            raise self._unusable(fault)
        wait = backoff.wait_after(fault, ever_answered=self._line.answered)
        if wait is not None:
            return wait
        if fault.kind in ("dropped", "unreachable") and not self._line.answered:
            raise self._unusable(fault)
        raise self._down(fault, backoff)

    def _reply(self, draft: Draft, prompt: Prompt, started: float) -> Reply:
        assert draft.ending
        text = self._redactor.reply("".join(draft.text))[:MAX_REPLY_CHARACTERS]
        ending = "refused" if draft.refused else draft.ending
        # Words that took no tokens were not counted, and are not free.
        usage = None if draft.characters and draft.usage and not draft.usage.output else draft.usage
        return Reply(
            text=text,
            reasoning=self._redactor.reply("".join(draft.reasoning))[:MAX_REPLY_CHARACTERS],
            tool_calls=tuple(
                ToolCall(
                    id=self._redactor.reply(call.id),
                    name=self._redactor.reply("".join(call.names)),
                    arguments=self._redactor.reply("".join(call.arguments)),
                )
                for call in draft.calls
            ),
            echo=() if prompt.turns is None else tuple(map(self._redactor.document, filter(None, draft.echo))),
            ending="empty" if ending == "complete" and not text.strip() and not draft.calls else ending,
            usage=usage,
            cost_usd=self._cost(usage),
            seconds=time.monotonic() - started,
            sent=self._redactor.document(self._route.wire.body(_abridged(prompt))),
            served_by=self._redactor.reply(str(draft.served_by))[:200] if draft.served_by else None,
            detail=self._redactor.message(fault_of_event(draft.error).detail) if draft.error else None,
        )

    def _cost(self, usage: Usage | None) -> float | None:
        return self._pricing.cost(usage) if self._pricing and usage else None

    def _unusable(self, fault: Fault) -> CubemarkError:
        route = self._route
        address = f"{route.address_setting} (now {route.address})"
        address_cure = f"Check {address}; the base URL of a compatible server usually ends in /v1."
        if self._key_variable:
            key_cure = f"Check the key in {self._key_variable}, and that it may use this model."
        elif route.key_variables:
            key_cure = f"No key was sent: set {route.key_variables[0]}, or add it to .env."
        else:
            key_cure = "No key was sent: put it in a variable, and name that in the model's key_variable."
        cures = {
            "key": key_cure,
            "credit": "Add credit to the account, or raise its spending limit.",
            "not_found": f"Check the model's name. {address_cure}" if route.custom else "Check the model's name.",
            "address": address_cure,
            "unreachable": f"Check the network, that the server is running, and {address}.",
            "dropped": f"It has never answered. Check the port and the http or https in {address}.",
            "setting": "Check the model's name, and change or remove the setting that the provider refuses.",
        }
        detail = self._redactor.message(fault.detail)
        kind = RequestRefused if fault.kind == "setting" else ModelUnusable
        return kind(f"Cannot use {self._model} ({detail}). {cures[fault.kind]}")

    def _down(self, fault: Fault, backoff: Backoff) -> CubemarkError:
        tries = "1 try" if backoff.faults == 1 else f"{backoff.faults} tries"
        when = f"in {math.ceil(fault.retry_after):,} s, as the provider asks" if fault.retry_after else "later"
        return ProviderDown(
            f"No reply from {self._model} after {tries} ({self._redactor.message(fault.detail)}). "
            f"Try again {when}, or raise CUBEMARK_RETRY_SECONDS (now {self._patience:g}) to wait longer."
        )


def _abridged(prompt: Prompt) -> Prompt:
    """What is worth storing. Each earlier turn is in the record of an earlier request."""
    turns = prompt.turns and tuple(
        turn.model_copy(update={"outputs": tuple(map(_hashed, turn.outputs))}) for turn in prompt.turns[-1:]
    )
    return _hashed(prompt).model_copy(update={"turns": turns})


def _hashed(holder: Illustrated) -> Illustrated:
    pictures = tuple(
        picture.model_copy(update={"base64": hashlib.sha256(base64.b64decode(picture.base64)).hexdigest()})
        for picture in holder.pictures
    )
    return holder.model_copy(update={"pictures": pictures})


def _find_key(route: Route, environ: Mapping[str, str]) -> tuple[str | None, str | None]:
    """The variable that holds the key, and the key."""
    model = route.wire.spec.model
    for variable in route.key_variables:
        if key := environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise ModelUnusable(
                    f"Cannot call {model}: {variable} holds a character that no key has. Copy it again."
                )
            return variable, key
    if route.needs_key:
        raise ModelUnusable(
            f"Cannot call {model}: {' or '.join(route.key_variables)} is not set. Export it or add it to .env."
        )
    return None, None


def _seconds(environ: Mapping[str, str], variable: str, default: float, least: float) -> float:
    try:
        seconds = float(environ.get(variable) or default)
    except ValueError:
        seconds = math.nan
    if not least <= seconds <= 604_800:
        raise BadInput(f"{variable} must be a number of seconds from {least} to 604800. Correct it or unset it.")
    return seconds
