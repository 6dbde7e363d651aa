"""One try at a reply: an HTTP request to a provider, read to its end."""

import json
import time
from collections.abc import Callable, Iterable
from typing import Any

import httpx

from cubemark_models.connection import open_transport
from cubemark_models.credentials import Credentials
from cubemark_models.events import DONE, read_at_most, read_events
from cubemark_models.faults import CallFault, fault_of_event, fault_of_response
from cubemark_models.model_names import is_same_model, output_limit
from cubemark_models.providers import Route
from cubemark_models.wires.base import Draft, Event
from cubemark_schema.base import JsonObject
from cubemark_schema.totals import total_usage

MAX_REPLY_CHARACTERS = 8_000_000
"""This is several times what the longest token limit allows. A reply that runs past it counts as cut off."""

MAX_CONTINUATIONS = 64
CONNECT_SECONDS = 8
_MAX_ERROR_BYTES = 100_000
_GATEWAY_TIMEOUTS = (504, 524)
_SLOW_SECONDS = 10
MALFORMED = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)


class ModelServer:
    """Sends requests to one server, from any number of threads."""

    def __init__(self, route: Route, credentials: Credentials, idle_seconds: float) -> None:
        self.answered = False
        """Whether anything has ever answered at this address."""
        self.streams = False
        """Whether any reply has come as a stream of events."""
        self._wire = route.wire
        self._address = route.address
        self._credentials = credentials
        self._url = route.address.url(route.wire.route(route.address.path))
        self._idle_seconds = idle_seconds
        self._transport = open_transport(httpx.URL(self._url))

    def send(self, body: JsonObject) -> Draft:
        """Returns a reply that has an ending, or raises a CallFault. A paused reply is continued."""
        draft = Draft()
        self._post(body, draft)
        for _ in range(MAX_CONTINUATIONS):
            if draft.ending:
                return draft
            if self._reached_limit(draft):
                draft.ending = "cut_off"
            else:
                self._continue(body, draft)
        if draft.ending:
            return draft
        raise CallFault("unclear", f"it paused {MAX_CONTINUATIONS} times in one reply", billed=True, usage=draft.usage)

    def context_window(self) -> int | None:
        """The tokens that a self-hosted server can hold for this model, if it will say.

        Ollama says so only once the model is loaded.
        """
        root, name = self._address.path.removesuffix("/v1"), self._wire.name
        questions: dict[str, Callable[[Any], object]] = {
            f"{root}/api/ps": lambda answer: next(
                each["context_length"] for each in answer["models"] if is_same_model(name, each["name"])
            ),
            f"{root}/props": lambda answer: answer["default_generation_settings"]["n_ctx"],
            f"{root}/v1/models": lambda answer: next(
                each["max_model_len"] for each in answer["data"] if each["id"] == name
            ),
        }
        for path, read in questions.items():
            try:
                response = self.request("GET", self._address.at(path).url(""), b"", CONNECT_SECONDS)
                if isinstance(window := read(json.loads(short_body(response))), int) and window > 0:
                    return window
            except (CallFault, StopIteration, *MALFORMED):
                continue
        return None

    def close(self) -> None:
        self._transport.close()

    def _reached_limit(self, draft: Draft) -> bool:
        limit = self._wire.token_limit or output_limit(self._wire.name)
        return bool(limit and draft.usage and draft.usage.output >= limit)

    def _continue(self, body: JsonObject, draft: Draft) -> None:
        """Ask for the rest of a paused reply. Each such request is billed, so their tokens are added up."""
        earlier, fields = draft.usage, draft.continuation or {}
        draft.usage = draft.continuation = None
        try:
            self._post(body | fields, draft)
        except CallFault as fault:
            fault.billed, fault.usage = True, total_usage([earlier, fault.usage]) or earlier
            raise
        draft.usage = total_usage([earlier, draft.usage])

    def _post(self, body: JsonObject, draft: Draft) -> None:
        started = time.monotonic()
        response = self.request("POST", self._url, json.dumps(body).encode(), self._idle_seconds)
        if response.status_code != 200:
            fault = fault_of_response(response.status_code, response.headers, short_body(response))
            fault.billed = _gave_up_on_the_model(response.status_code, time.monotonic() - started)
            raise fault
        try:
            self.read(response, draft)
        finally:
            response.close()

    def request(
        self, method: str, url: str, body: bytes, seconds: float, content_type: str = "application/json"
    ) -> httpx.Response:
        """Send any request with the model's credentials. Raises a CallFault if no response comes."""
        # A connection for each call costs little beside the call, and none can go stale in a pool.
        headers = {"content-type": content_type, "user-agent": "cubemark", "connection": "close"}
        headers |= self._credentials.headers(method, str(httpx.URL(url)), body)
        timeout = httpx.Timeout(seconds, connect=CONNECT_SECONDS).as_dict()
        request = httpx.Request(method, url, headers=headers, content=body, extensions={"timeout": timeout})
        try:
            response = self._transport.handle_request(request)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            raise CallFault("certificate" if untrusted else "unreachable", f"cannot connect: {error}") from None
        except httpx.TransportError as error:
            raise _interruption(error, Draft()) from None
        self.answered = True
        return response

    def read(self, response: httpx.Response, draft: Draft) -> None:
        """Read a 200 response into the draft. Raises a CallFault unless the reply ends or can be continued."""
        fault = CallFault("broken_reply", "the reply ended with no finish reason")
        self.streams = self.streams or "event-stream" in response.headers.get("content-type", "")
        failed_at_once = False
        try:
            failed_at_once = self._read_events(read_events(response.iter_bytes()), draft)
        except httpx.RequestError as error:
            fault = _interruption(error, draft)
        except MALFORMED:
            page = "html" in response.headers.get("content-type", "")
            fault = (
                CallFault("address", "the answer is a web page")
                if page
                else CallFault("broken_reply", "a malformed reply")
            )
        # A reply that has its ending is whole and paid for, whatever went wrong afterwards.
        if draft.ending or draft.continuation:
            draft.fault = None
            return
        if draft.fault:
            fault = draft.fault
            if fault.blame == "passing" and draft.characters:
                fault.kind = "broken_reply"
            if fault.kind in ("refused", "bad_call") and draft.characters:
                draft.ending = "refused" if fault.kind == "refused" else "complete"
                return
        elif draft.closed and draft.characters and draft.usage:
            # Some servers give no finish reason. One that has counted the reply and closed the stream has finished.
            draft.ending = "cut_off" if self._reached_limit(draft) else "complete"
            return
        fault.billed, fault.usage = not failed_at_once and fault.kind != "address", draft.usage
        raise fault

    def _read_events(self, events: Iterable[Event], draft: Draft) -> bool:
        """Returns whether the very first event was an error, so that the model had done no work."""
        for number, event in enumerate(events):
            if error := _error_in(event):
                draft.fault = fault_of_event(error)
                return number == 0 and not event.get("usage")
            if event is DONE:
                draft.closed = True
            else:
                self._wire.read(event, draft)
            if draft.characters > MAX_REPLY_CHARACTERS:
                draft.ending, draft.closed = "cut_off", True
                # What a stream has counted so far is less than what will be billed.
                draft.usage = None
            if draft.closed or draft.fault:
                break
        return False


def _error_in(event: Event) -> Any:
    says_so = "error" in (event.get("type"), event.get("object"))
    is_only_words = "choices" not in event and isinstance(event.get("message") or event.get("detail"), str)
    return event.get("error") or (event if says_so or (is_only_words and "type" not in event) else None)


def _gave_up_on_the_model(status: int, seconds: float) -> bool:
    """A gateway that stops waiting does not stop the model behind it, whose work is still billed."""
    return status in _GATEWAY_TIMEOUTS or (status in (408, 502) and seconds > _SLOW_SECONDS)


def _interruption(error: httpx.RequestError, draft: Draft) -> CallFault:
    if isinstance(error, httpx.TimeoutException):
        return CallFault("broken_reply", "the server fell silent for longer than CUBEMARK_IDLE_SECONDS", billed=True)
    return CallFault("broken_reply" if draft.characters else "dropped", "the connection was dropped", billed=True)


def short_body(response: httpx.Response) -> str:
    """Read the start of a response that should be short, such as an error, and close it."""
    try:
        return read_at_most(response.iter_bytes(), _MAX_ERROR_BYTES).decode(errors="replace")
    except httpx.RequestError:
        return ""
    finally:
        response.close()
