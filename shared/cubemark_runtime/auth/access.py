"""The API key that the current request presents."""

from flask import request

from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.http.service import current_runtime
from cubemark_schema.keys import Key, Scope


def require_key(scope: Scope) -> Key:
    return Keys(current_runtime().database).require(request.headers.get("Authorization"), scope)


def presented_key() -> Key | None:
    """For a route that works without a key. One that is sent must be good."""
    return require_key("submit") if request.headers.get("Authorization") else None


def is_operator() -> bool:
    return (key := presented_key()) is not None and key.scope == "admin"
