"""Reaching a server over the network: through the environment's proxy, and trusting the system's certificates."""

import os
import socket
import ssl
import urllib.request
from functools import cache

import certifi
import httpx

from cubemark_models.errors import ModelUnusable

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def open_transport(url: httpx.URL) -> httpx.HTTPTransport:
    """Use a bare transport, because httpx.Client logs each URL, keeps cookies and asks the system for its proxies."""
    try:
        return httpx.HTTPTransport(
            verify=_trusted_authorities(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")),
            limits=httpx.Limits(max_connections=None),
            proxy=_proxy_for(url),
            socket_options=_keep_alive(),
        )
    except (ImportError, OSError, ValueError, httpx.InvalidURL):
        raise ModelUnusable(
            "Cannot set up a connection. Check that HTTPS_PROXY and HTTP_PROXY, if set, are http:// URLs, "
            "and that SSL_CERT_FILE, if set, is a file of certificates."
        ) from None


@cache
def _trusted_authorities(file: str | None, folder: str | None) -> ssl.SSLContext:
    if file or folder:
        return ssl.create_default_context(cafile=file or None, capath=folder or None)
    context = ssl.create_default_context()
    # Some builds of Python, such as python.org's for macOS, find no certificates of the system's.
    context.load_verify_locations(certifi.where())
    return context


def _proxy_for(url: httpx.URL) -> str | None:
    """Read only the environment: on macOS, asking the system crashes a process that has forked."""
    proxies = urllib.request.getproxies_environment()
    # The standard library has this function on every platform, but its type stubs leave it out.
    exempt = urllib.request.proxy_bypass_environment(url.netloc.decode(), proxies)  # type: ignore[attr-defined]
    proxy = None if exempt or url.host in _LOOPBACK else proxies.get(url.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def _keep_alive() -> list[tuple[int, int, int]]:
    """Routers forget a connection that is silent for minutes, as one is while a model thinks."""
    timers = ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL")
    return [
        (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
        *((socket.IPPROTO_TCP, getattr(socket, name), 30) for name in timers if hasattr(socket, name)),
    ]
