"""Another installation's API, as a team reaches it."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import httpx
from pydantic import ValidationError

from cubemark_models.connection import open_transport
from cubemark_runtime.clients.submissions import SubmissionsClient
from cubemark_runtime.settings import read_environment
from cubemark_schema.base import ShapeT
from cubemark_schema.errors import BadInput, CubemarkError, Unavailable

KEY_VARIABLE = "CUBEMARK_API_KEY"
TRIES = 5
LONGEST_WAIT_SECONDS = 30
TIMEOUT_SECONDS = 300


class Remote:
    """Every call is safe to repeat, so one that meets an outage is tried again."""

    def __init__(self, server: str, key: str | None, *, needs_key: bool = True) -> None:
        self.address = server.rstrip("/")
        try:
            url = httpx.URL(self.address)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query:
            raise BadInput("That is not a server's address. Write it like https://cubemark.example.")
        key = (key or read_environment().get(KEY_VARIABLE, "")).strip()
        if (needs_key and not key) or not (key.isascii() and key.isprintable()):
            raise BadInput(f"Set {KEY_VARIABLE} to the key that the server's operator gave you.")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=TIMEOUT_SECONDS, transport=open_transport(url))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def call(
        self,
        shape: type[ShapeT],
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        body: Callable[[], Iterable[bytes]] | None = None,
    ) -> ShapeT:
        """Fields that a newer server has added are ignored."""
        params = {name: value for name, value in (query or {}).items() if value is not None}
        error: CubemarkError
        for attempt in range(1, TRIES + 1):
            try:
                content = body() if body else None
                response = self._http.request(method, f"/api/v1{path}", params=params, headers=headers, content=content)
            except httpx.TransportError as cause:
                error = Unavailable(f"Cannot reach {self.address}: {cause}. Check the address.", attempt / 4)
            else:
                if not response.is_error:
                    return self._read(shape, response)
                error = SubmissionsClient.error_from(response)
            if not isinstance(error, Unavailable) or error.retry_after > LONGEST_WAIT_SECONDS or attempt == TRIES:
                break
            time.sleep(error.retry_after)
        raise error

    def _read(self, shape: type[ShapeT], response: httpx.Response) -> ShapeT:
        try:
            return shape.model_validate_json(response.content, extra="ignore")
        except ValidationError:
            raise BadInput(
                f"{self.address} does not answer as Cubemark does (status {response.status_code}). "
                "Give the address of its home page."
            ) from None
