"""The headers that tell a server who is calling."""

import base64
from collections.abc import Mapping

from cubemark_models.errors import ModelUnusable
from cubemark_models.providers import Route
from cubemark_models.redaction import Redactor


class Credentials:
    """Creating it checks that the key is present, and sends nothing."""

    def __init__(self, route: Route, environ: Mapping[str, str]) -> None:
        self._route = route
        self.variable = next((name for name in route.key_variables if environ.get(name, "").strip()), None)
        """The variable that holds the key."""
        if route.needs_key and not self.variable:
            raise _unset(route, " or ".join(route.key_variables))
        key = _secret(route, environ, self.variable) if self.variable else None
        self._headers = route.wire.headers(key)
        secrets = [key or "", *route.address.secrets]
        if route.address.login:
            secrets.append(base64.b64encode(":".join(route.address.login).encode()).decode())
            self._headers["authorization"] = f"Basic {secrets[-1]}"
        self.redactor = Redactor(secrets)

    def headers(self, method: str, url: str, body: bytes) -> dict[str, str]:
        return self._headers

    @property
    def cure(self) -> str:
        """What to do when the server does not accept them."""
        if self.variable:
            return f"Check the key in {self.variable}, and that it may use this model."
        if self._route.key_variables:
            return f"No key was sent: set {self._route.key_variables[0]}, or add it to .env."
        return "No key was sent: put it in a variable, and name that in the model's key_variable."


def _secret(route: Route, environ: Mapping[str, str], variable: str) -> str:
    secret = environ.get(variable, "").strip()
    if not secret:
        raise _unset(route, variable)
    if not (secret.isascii() and secret.isprintable()):
        model = route.wire.spec.model
        raise ModelUnusable(f"Cannot call {model}: {variable} holds a character that no key has. Copy it again.")
    return secret


def _unset(route: Route, variable: str) -> ModelUnusable:
    return ModelUnusable(f"Cannot call {route.wire.spec.model}: {variable} is not set. Export it or add it to .env.")
