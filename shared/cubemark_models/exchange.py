"""One HTTP request to a provider, read to its end."""

import socket
import ssl
import time
import urllib.request
from collections.abc import Iterable, Mapping
from functools import cache

import httpx

from cubemark_models.addresses import Address
from cubemark_models.errors import ModelUnusable
from cubemark_models.events import read_at_most, read_events
from cubemark_models.faults import Fault, fault_of_event, fault_of_response
from cubemark_models.wires.base import Draft, Wire

MAX_REPLY_CHARACTERS = 8_000_000
"""Several times what the longest token limit allows. A reply that runs past it counts as cut off."""

CONNECT_SECONDS = 8
_MAX_ERROR_BYTES = 100_000
_GATEWAY_TIMEOUTS = (504, 524)
_SLOW_SECONDS = 10
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Line:
    """Sends requests to one URL, from any number of threads.

    It uses a bare transport, because httpx.Client logs each URL, keeps cookies and cannot combine socket options
    with the environment's proxy.
    """

    def __init__(self, wire: Wire, address: Address, headers: Mapping[str, str], idle_seconds: float) -> None:
        self.answered = False
        """Something has answered at this address."""
        self._wire = wire
        self._url = httpx.URL(address.url(wire.route(address.path)))
        # A connection for each call costs little beside the call, and none can go stale in a pool.
        self._headers = {"content-type": "application/json", "user-agent": "cubemark", "connection": "close", **headers}
        self._timeout = httpx.Timeout(idle_seconds, connect=CONNECT_SECONDS).as_dict()
        try:
            self._transport = httpx.HTTPTransport(
                verify=_trusted_authorities(),
                limits=httpx.Limits(max_connections=None),
                proxy=_proxy_for(self._url),
                socket_options=_keep_alive(),
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            raise ModelUnusable(
                "Cannot set up a connection. Check that HTTPS_PROXY and HTTP_PROXY, if set, are http:// URLs, "
                "and that SSL_CERT_FILE, if set, is a file of certificates."
            ) from None

    def send(self, body: bytes) -> Draft:
        """A reply that has an ending, or else a Fault."""
        request = httpx.Request(
            "POST", self._url, headers=self._headers, content=body, extensions={"timeout": self._timeout}
        )
        started = time.monotonic()
        try:
            response = self._transport.handle_request(request)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise Fault("unreachable", f"cannot connect: {error}") from None
        except httpx.TransportError as error:
            raise _interruption(error, Draft()) from None
        self.answered = True
        try:
            if response.status_code != 200:
                fault = fault_of_response(response.status_code, response.headers, _error_text(response))
                fault.billed = _gave_up_on_the_model(response.status_code, time.monotonic() - started)
                raise fault
            return self._read(response)
        finally:
            response.close()

    def close(self) -> None:
        self._transport.close()

    def _read(self, response: httpx.Response) -> Draft:
        draft = Draft()
        fault = Fault("broken_reply", "the reply ended with no finish reason")
        at_once = False
        try:
            at_once = self._take_in(read_events(response.iter_bytes()), draft)
        except httpx.RequestError as error:
            fault = _interruption(error, draft)
        except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
            page = "html" in response.headers.get("content-type", "")
            fault = Fault("address", "the answer is a web page") if page else Fault("broken_reply", "a malformed reply")
        # A reply that has its ending is whole and paid for, whatever went wrong afterwards.
        if draft.ending:
            return draft
        if draft.error:
            fault = fault_of_event(draft.error)
            if fault.kind == "passing" and draft.characters:
                fault.kind = "broken_reply"
            if fault.kind in ("refused", "context_overflow") and draft.characters:
                draft.ending = "refused" if fault.kind == "refused" else "cut_off"
                return draft
        fault.billed, fault.usage = not at_once and fault.kind != "address", draft.usage
        raise fault

    def _take_in(self, events: Iterable[dict[str, object]], draft: Draft) -> bool:
        """Returns whether the very first event was an error, so that the model had done no work."""
        for number, event in enumerate(events):
            if event.get("error") or "error" in (event.get("type"), event.get("object")):
                draft.error = event.get("error") or event
                return number == 0 and not event.get("usage")
            self._wire.read(event, draft)
            if draft.characters > MAX_REPLY_CHARACTERS:
                draft.ending, draft.closed = "cut_off", True
                # What a stream has counted so far is less than what will be billed.
                draft.usage = None
            if draft.closed or draft.error:
                break
        return False


def _gave_up_on_the_model(status: int, seconds: float) -> bool:
    """A gateway that stops waiting does not stop the model behind it, whose work is still billed."""
    return status in _GATEWAY_TIMEOUTS or (status in (408, 502) and seconds > _SLOW_SECONDS)


def _interruption(error: httpx.RequestError, draft: Draft) -> Fault:
    if isinstance(error, httpx.TimeoutException):
        return Fault("broken_reply", "the server fell silent for longer than CUBEMARK_IDLE_SECONDS", billed=True)
    return Fault("broken_reply" if draft.characters else "dropped", "the connection was dropped", billed=True)


def _error_text(response: httpx.Response) -> str:
    try:
        return read_at_most(response.iter_bytes(), _MAX_ERROR_BYTES).decode(errors="replace")
    except httpx.RequestError:
        return ""


@cache
def _trusted_authorities() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _proxy_for(url: httpx.URL) -> str | None:
    if url.host in _LOOPBACK or urllib.request.proxy_bypass(url.host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def _keep_alive() -> list[tuple[int, int, int]]:
    """Routers forget a connection that is silent for minutes, as one is while a model thinks."""
    timers = ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL")
    return [
        (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
        *((socket.IPPROTO_TCP, getattr(socket, name), 30) for name in timers if hasattr(socket, name)),
    ]
