"""Who is calling, when proxies stand in between."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

SUBSCRIBER_PREFIX = 64
"""One IPv6 subscriber has at least this network, and can use any address in it."""
_REMEMBERED = 4096
_LONGEST = 100


def subscriber(address: str | None) -> str:
    """One spelling for all the addresses that count as the same caller."""
    parsed = _parse(address or "")
    if isinstance(parsed, IPv6Address):
        return str(IPv6Network((int(parsed), SUBSCRIBER_PREFIX), strict=False))
    return str(parsed or "unknown")


class BehindProxies:
    """WSGI middleware that believes X-Forwarded-For, -Proto and -Host, but only from the proxies named.

    Werkzeug's ProxyFix counts hops instead, so it also believes whoever reaches the service directly.
    """

    def __init__(self, app: WSGIApplication, proxies: Sequence[IPv4Network | IPv6Network]) -> None:
        self._app = app
        self._proxies = proxies
        self._is_proxy = lru_cache(_REMEMBERED)(self._among_proxies)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self._is_proxy(environ.get("REMOTE_ADDR", "")):
            # Each proxy appends its own caller. Whatever stands before the first stranger, that stranger wrote.
            for hop in _nearest_first(environ, "FOR"):
                if len(hop) > _LONGEST or (address := _parse(hop)) is None:
                    break
                environ["REMOTE_ADDR"] = str(address)
                if not self._is_proxy(hop):
                    break
            if (scheme := _nearest_first(environ, "PROTO")[0].lower()) in ("http", "https"):
                environ["wsgi.url_scheme"] = scheme
            if host := _nearest_first(environ, "HOST")[0]:
                environ["HTTP_HOST"] = host
        return self._app(environ, start_response)

    def _among_proxies(self, text: str) -> bool:
        address = _parse(text)
        return address is not None and any(address in network for network in self._proxies)


def _nearest_first(environ: WSGIEnvironment, header: str) -> list[str]:
    return [value.strip() for value in reversed(environ.get(f"HTTP_X_FORWARDED_{header}", "").split(","))]


@lru_cache(_REMEMBERED)
def _parse(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port, and a dual-stack socket writes an IPv4 caller as ::ffff:192.0.2.1."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
