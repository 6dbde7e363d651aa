"""Calling a service over HTTP, in this process or across a network."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self, TypeVar

import httpx
from pydantic import ValidationError

from cubemark_runtime.logs import current_request_id
from cubemark_schema import errors
from cubemark_schema.base import Problem, Shape, ShapeT
from cubemark_schema.paging import MAX_LIMIT, Page

INTERNAL_PREFIX = "/internal"
OPENAPI_PATH = "/openapi.json"
"""Where each service describes its own public routes."""
SERVICE_TOKEN_HEADER = "Cubemark-Service-Token"
REQUEST_ID_HEADER = "X-Request-Id"
TIMEOUT_SECONDS = 90

PageT = TypeVar("PageT", bound=Page)

_ERRORS_BY_STATUS = {
    kind.status: kind
    for kind in (
        errors.BadInput,
        errors.NotFound,
        errors.Conflict,
        errors.TooLarge,
        errors.Unauthorized,
        errors.Forbidden,
    )
}
_PASSING_ERRORS_BY_STATUS = {kind.status: kind for kind in (errors.Unavailable, errors.RateLimited)}


def read_reply(shape: type[ShapeT], content: bytes) -> ShapeT:
    """The service may be of a later release, so fields that this one does not know are ignored."""
    return shape.model_validate_json(content, extra="ignore")


class ServiceClient:
    """Holds no cookies or other state, so one client can serve many visitors."""

    service: ClassVar[str]
    slow_paths: ClassVar[Mapping[str, float]] = {}
    """Paths that may take longer than the rest, with the seconds to wait for each."""

    def __init__(
        self, transport: httpx.BaseTransport, service_token: str, headers: Mapping[str, str] | None = None
    ) -> None:
        self._transport = transport
        self._service_token = service_token
        self._headers = dict(headers or {})

    def as_visitor(self, headers: Mapping[str, str]) -> Self:
        """A client that presents a visitor's credentials, and none of its own."""
        return type(self)(self._transport, "", headers)

    def openapi(self) -> dict[str, Any]:
        document: dict[str, Any] = self.request("GET", OPENAPI_PATH).json()
        return document

    def fetch(self, shape: type[ShapeT], path: str, **query: str | int | None) -> ShapeT:
        return read_reply(shape, self.request("GET", path, query=query).content)

    def post(self, shape: type[ShapeT], path: str, body: Shape | None = None) -> ShapeT:
        return read_reply(shape, self.request("POST", path, body).content)

    def fetch_whole(
        self, shape: type[PageT], field: str, path: str, limit: int = MAX_LIMIT, **query: str | None
    ) -> PageT:
        """Every page of the list in `field`, as one."""
        page = self.fetch(shape, path, limit=limit, **query)
        items = list(getattr(page, field))
        while page.next:
            page = self.fetch(shape, path, offset=len(items), limit=limit, **query)
            items += getattr(page, field)
        return page.model_copy(update={field: items})

    def request(
        self, method: str, path: str, body: Shape | None = None, query: Mapping[str, str | int | None] | None = None
    ) -> httpx.Response:
        """Send a request, and raise the error that a problem document stands for."""
        response = self.send(method, path, body, query)
        if response.is_error:
            raise self.error_from(response)
        return response

    def send(
        self, method: str, path: str, body: Shape | None = None, query: Mapping[str, str | int | None] | None = None
    ) -> httpx.Response:
        """Send a request and return the response, whatever its status."""
        headers = {"Content-Type": "application/json", **self._headers}
        if request_id := current_request_id():
            headers[REQUEST_ID_HEADER] = request_id
        if path.startswith(INTERNAL_PREFIX):
            headers[SERVICE_TOKEN_HEADER] = self._service_token
        request = httpx.Request(
            method,
            f"http://{self.service}{path}",
            params={name: value for name, value in (query or {}).items() if value is not None},
            headers=headers,
            content=body.model_dump_json() if body else None,
            extensions={"timeout": httpx.Timeout(self.slow_paths.get(path, TIMEOUT_SECONDS)).as_dict()},
        )
        try:
            response = self._transport.handle_request(request)
            response.read()
        except httpx.TransportError as error:
            raise errors.Unavailable(f"The {self.service} service cannot be reached. Try again shortly.") from error
        return response

    @classmethod
    def error_from(cls, response: httpx.Response) -> errors.CubemarkError:
        try:
            problem = Problem.model_validate_json(response.content)
        except ValidationError:
            return errors.Unavailable(f"The {cls.service} service answered {response.status_code}. Try again shortly.")
        error: errors.CubemarkError
        if passing := _PASSING_ERRORS_BY_STATUS.get(problem.status):
            error = passing(problem.detail, float(response.headers.get("Retry-After", 1)))
        else:
            error = _ERRORS_BY_STATUS.get(problem.status, errors.CubemarkError)(problem.detail)
        error.status, error.code = problem.status, problem.code
        return error
