"""Errors as RFC 9457 problem documents."""

import math
from http import HTTPStatus

import structlog
from flask import Response, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from cubemark_schema.base import Problem, explain
from cubemark_schema.errors import BadInput, CubemarkError, Unauthorized, Unavailable

log = structlog.get_logger()

PROBLEM_TYPE = "application/problem+json"


def describe(error: Exception) -> Problem:
    """What a caller may know of an error. An unforeseen one is logged, and its text kept back."""
    if isinstance(error, CubemarkError):
        status, code, detail = error.status, error.code, str(error)
    elif isinstance(error, HTTPException) and error.code:
        status, code, detail = error.code, error.name.lower().replace(" ", "_"), error.description or error.name
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            code, detail = "too_large", f"The body is over this route's limit of {request.max_content_length:,} bytes."
        elif status == HTTPStatus.NOT_FOUND and request.path.startswith("/api/"):
            detail = "No route has this address. /docs lists them."
    else:
        log.error("request failed", exc_info=error)
        status, code, detail = 500, "failed", "Something went wrong on our side. The server's log has the details."
    return Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)


def problem_response(error: Exception) -> Response:
    problem = describe(error)
    response = Response(problem.model_dump_json(), problem.status, mimetype=PROBLEM_TYPE)
    if isinstance(error, Unavailable):
        response.headers["Retry-After"] = str(math.ceil(error.retry_after))
    elif isinstance(error, Unauthorized):
        response.headers["WWW-Authenticate"] = "Bearer"
    elif isinstance(error, HTTPException):
        response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response


def invalid_request_response(error: ValidationError) -> Response:
    if request.method == "POST" and request.get_json(silent=True) is None:
        return problem_response(BadInput("Send a JSON object as the body, with Content-Type: application/json."))
    return problem_response(BadInput(f"{explain(error)}. See /docs for what this route takes."))
