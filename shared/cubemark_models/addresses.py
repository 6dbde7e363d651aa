"""Base URLs, with what is secret in them kept apart from what names a server."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from cubemark_schema.errors import BadInput

_DEFAULT_PORTS = {"http": 80, "https": 443}
_PLAIN_PARAMETERS = {"api-version", "api_version", "version"}
_PASTED_ROUTE = re.compile(r"/(chat/completions|responses|v1/messages)$")
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-f:.]+", re.ASCII)


@dataclass(frozen=True)
class Address:
    host: str
    origin: str
    path: str
    query: tuple[tuple[str, str], ...] = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)

    def __str__(self) -> str:
        """One spelling for each server, with no credentials."""
        plain = urlencode(sorted(pair for pair in self.query if pair[0] in _PLAIN_PARAMETERS))
        return self.origin + self.path + (f"?{plain}" if plain else "")

    @property
    def secrets(self) -> list[str]:
        """Gateways take tokens under all sorts of names, so any parameter not known to be harmless counts."""
        secrets = [value for name, value in self.query if name not in _PLAIN_PARAMETERS]
        if self.login:
            user, password = self.login
            secrets.append(password or user)
        return secrets

    def at(self, path: str) -> "Address":
        """Another path on the same server, with the same credentials."""
        return replace(self, path=path)

    def url(self, route: str) -> str:
        url = self.origin + self.path + route
        return f"{url}{'&' if '?' in route else '?'}{urlencode(self.query)}" if self.query else url


def parse_address(text: str, source: str) -> Address:
    """`source` names the setting in errors, which never repeat its value."""
    malformed = BadInput(
        f"{source} is not a base URL. Write it like http://localhost:8000/v1, with any password percent-encoded."
    )
    text = text.strip()
    try:
        parts = urlsplit(text)
        port, host = parts.port, parts.hostname or ""
    except ValueError:
        raise malformed from None
    if parts.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host) or parts.fragment:
        raise malformed
    if " " in text or not text.isprintable():
        raise malformed
    origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        origin += f":{port}"
    login = (unquote(parts.username or ""), unquote(parts.password or "")) if "@" in parts.netloc else None
    path = _PASTED_ROUTE.sub("", parts.path.rstrip("/"))
    return Address(host, origin, path, tuple(parse_qsl(parts.query)), login)
