"""The errors that are shown to people. Each message names the cause and the cure."""


class CubemarkError(Exception):
    """A failure to report without a traceback: exit code 1 from the command, a problem document over HTTP."""

    code = "failed"
    status = 500
    exit_code = 1


class BadInput(CubemarkError):
    """The caller has to change something: a flag, a file or a request."""

    code = "bad_input"
    status = 422
    exit_code = 2


class NotFound(BadInput):
    code = "not_found"
    status = 404


class Conflict(BadInput):
    code = "conflict"
    status = 409


class TooLarge(BadInput):
    code = "too_large"
    status = 413


class Unauthorized(BadInput):
    code = "unauthorized"
    status = 401


class Forbidden(BadInput):
    code = "forbidden"
    status = 403


class Unavailable(CubemarkError):
    """The same request may well succeed after `retry_after` seconds."""

    code = "unavailable"
    status = 503

    def __init__(self, message: str, retry_after: float = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(Unavailable):
    """This caller has asked too often."""

    code = "rate_limited"
    status = 429


class Interrupted(Exception):
    """Paid work was asked to stop, and has no request in flight. It is never shown to people."""
