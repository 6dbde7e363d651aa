"""The headers that tell a server who is calling: a key, a cloud's token or signature, and a model's own headers."""

import base64
import threading
from collections.abc import Mapping

from cubemark_models.cloud_logins import LOGINS, Signer
from cubemark_models.errors import ModelUnusable
from cubemark_models.faults import CallFault
from cubemark_models.providers import HEADER_VARIABLE, Route
from cubemark_models.redaction import Redactor


class Credentials:
    """Creating it checks that every variable is set, and sends nothing. Any number of threads may share it."""

    def __init__(self, route: Route, environ: Mapping[str, str]) -> None:
        self._route = route
        self._environ = environ
        self._secrets = list(route.address.secrets)
        if route.missing_setting:
            raise self._unusable(f"{route.missing_setting} is not set. Export it or add it to .env.")
        self._variable = next((name for name in route.key_variables if environ.get(name, "").strip()), None)
        self._headers = route.wire.headers(self._secret(self._variable) if self._variable else None)
        if route.address.login:
            self._secrets.append(base64.b64encode(":".join(route.address.login).encode()).decode())
            self._headers["authorization"] = f"Basic {self._secrets[-1]}"
        for name, value in route.wire.spec.headers.items():
            self._headers[name.lower()] = HEADER_VARIABLE.sub(lambda found: self._secret(found[1]), value)
        self.redactor = Redactor(self._secrets)

        has_key = bool(self._variable) or not {"authorization", "api-key", "x-api-key"}.isdisjoint(self._headers)
        self._login = LOGINS[route.provider] if route.may_sign_in and not has_key else None
        self._signer: Signer | None = None
        self._has_signed = False
        self._signing = threading.Lock()
        if self._login and not self._login.is_available(environ):
            raise self._unusable(
                f"{route.key_variables[0]} is not set, and signing in needs the `{route.provider}` extra. "
                f"Set the key, or run `pip install '.[{route.provider}]'` in Cubemark's folder."
            )
        if route.needs_key and not self._variable and not self._login:
            raise self._unusable(f"{' or '.join(route.key_variables)} is not set. Export it or add it to .env.")

    def headers(self, method: str, url: str, body: bytes) -> dict[str, str]:
        """Raises a CallFault if a cloud's library cannot sign in."""
        if not self._login:
            return self._headers
        with self._signing:
            try:
                self._signer = self._signer or self._login.open(self._environ, self._route.address.host)
                signed = self._signer(method, url, body)
            except Exception as error:
                # Each library has errors of its own. One that has worked before has most likely lost its network.
                raise CallFault("outage" if self._has_signed else "key", f"cannot sign in: {error}") from None
            self._has_signed = True
            tokens = (signed.get("authorization", "").partition("Bearer ")[2], signed.get("x-amz-security-token", ""))
            self.redactor.add(tokens)
        return self._headers | signed

    def renew(self) -> bool:
        """Forget a cloud's token that was refused, since it may have expired. Returns whether there is one to renew."""
        with self._signing:
            self._signer = None
            return self._has_signed

    def __str__(self) -> str:
        if self._login:
            return "the cloud's own sign-in"
        return f"the key in {self._variable}" if self._variable else "no key"

    @property
    def cure(self) -> str:
        """What to do when the server does not accept them."""
        if self._login:
            return f"{self._login.cure}, or set {self._route.key_variables[0]}. Check that it may use this model."
        if self._variable:
            return f"Check the key in {self._variable}, and that it may use this model."
        if self._route.key_variables:
            return f"No key was sent: set {self._route.key_variables[0]}, or add it to .env."
        return "No key was sent: put it in a variable, and name that in the model's key_variable."

    def _secret(self, variable: str) -> str:
        if not (secret := self._environ.get(variable, "").strip()):
            raise self._unusable(f"{variable} is not set. Export it or add it to .env.")
        if not (secret.isascii() and secret.isprintable()):
            raise self._unusable(f"{variable} holds a character that no key has. Copy it again.")
        self._secrets.append(secret)
        return secret

    def _unusable(self, reason: str) -> ModelUnusable:
        return ModelUnusable(f"Cannot call {self._route.wire.spec.model}: {reason}")
