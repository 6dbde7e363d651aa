"""Reaching the other services across a network, each at its CUBEMARK_<NAME>_URL."""

from collections.abc import Mapping

import httpx

from cubemark_runtime.topology import SERVICES
from cubemark_schema.errors import BadInput, CubemarkError

CONNECT_RETRIES = 3
"""Only a connection is tried again, so no request is sent twice."""


class Network(httpx.BaseTransport):
    """The `transport` of a `Runtime`. A client puts the service's name where the host goes."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        given = {service: environ.get(_variable(service)) for service in SERVICES}
        self._addresses = {service: _parse(service, text) for service, text in given.items() if text}
        self._pool = httpx.HTTPTransport(retries=CONNECT_RETRIES)

    def __call__(self, _service: str) -> httpx.BaseTransport:
        return self

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        address = self._addresses.get(request.url.host)
        if address is None:
            raise CubemarkError(f"The {request.url.host} service has no address. Set {_variable(request.url.host)}.")
        request.url = request.url.copy_with(scheme=address.scheme, host=address.host, port=address.port)
        request.headers["Host"] = address.netloc.decode()
        return self._pool.handle_request(request)

    def close(self) -> None:
        self._pool.close()


def _variable(service: str) -> str:
    return f"CUBEMARK_{service.upper()}_URL"


def _parse(service: str, text: str) -> httpx.URL:
    try:
        address = httpx.URL(text)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or address.path != "/":
        raise BadInput(f"{_variable(service)} is not a service's address. Write it like http://{service}:8000.")
    return address
