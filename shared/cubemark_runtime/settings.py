"""Settings, from `CUBEMARK_*` variables in the environment or in `.env`."""

import io
import os
import re
from collections.abc import Mapping
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Literal

from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from cubemark_schema.errors import BadInput
from cubemark_schema.text.reading import MEGABYTE, numbered_lines, read_text

PREFIX = "CUBEMARK_"
_OUR_LINE = re.compile(
    r"\s*+(?i:export\s++|set\s++|\$env:)?((?i:cubemark_\w+)|[A-Z0-9_]+_(?:API_KEY|BASE_URL))\s*+[=:]"
)

_FORMS = {
    "database_url": (
        r"postgres(ql)?(\+psycopg)?://([^@/]*@)?([\w.-]*|\[[0-9a-fA-F:]+\])(:\d+)?/[^/@]+(\?.*)?",
        "postgresql://USER@HOST:5432/NAME, with the password in CUBEMARK_DATABASE_PASSWORD",
    ),
    "blobs_url": (
        r"s3://[a-z0-9][a-z0-9.-]+(/[\w.-]+)*/?|file:///.+",
        "s3://BUCKET, s3://BUCKET/PREFIX or file:///FOLDER",
    ),
    "queue_url": (r"https?://[^/\s]+(/[\w-]+)+", "https://sqs.REGION.amazonaws.com/ACCOUNT/PREFIX"),
    "sandbox_token_hash": (r"[0-9a-f]{64}", "the 64 digits that `printf %s TOKEN | sha256sum` prints"),
}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    home: Path = Path(".cubemark")
    secret: SecretStr | None = Field(default=None, min_length=32)
    """Seals tokens and cookies. If unset, one is made and kept in the home."""
    web_secret: SecretStr | None = Field(default=None, min_length=32)
    """Seals the operator's cookie, so that a web service on its own need not hold `secret`."""
    service_token: SecretStr | None = Field(default=None, min_length=32)
    """Opens the internal routes, but for the sandbox's. If unset, it is derived from `secret`, as is the next."""
    sandbox_token: SecretStr | None = Field(default=None, min_length=32)
    """Apart from `service_token`, because a program that escaped would see it arrive."""
    sandbox_token_hash: str | None = None
    """The SHA-256 of `sandbox_token`, in hex: all that the sandbox is given."""
    database_url: SecretStr | None = None
    database_password: SecretStr | None = None
    """Takes the place of the URL's password, and needs no escaping."""
    database_pauses: bool = False
    """The database pauses while nothing is connected, as Aurora can. Idle servers then let go of it."""
    blobs_url: str | None = None
    queue_url: str | None = None
    processes: int = Field(default=1, ge=1, le=64)
    """How many gunicorn processes answer for a service on its own."""
    sandbox_seconds: float = Field(default=30, ge=0.25, le=60)
    sandbox_slots: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 8), ge=1)
    log_level: Literal["debug", "info", "warning", "error"] = "warning"
    rate_limits: bool = True
    """`off` is for load tests."""
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    """Whose X-Forwarded-* headers are believed: addresses or networks, with commas between."""
    import_days: float = Field(default=7, gt=0, le=3650)
    """How long an import is kept."""
    import_megabytes: int = Field(default=2000, ge=1)
    """How much all stored imports may take together."""
    blind_votes: int = Field(default=0, ge=0)
    """How many votes a build needs before the public sees it beside its model's name."""

    @field_validator(*_FORMS, mode="before")
    @classmethod
    def _has_its_form(cls, text: str, info: ValidationInfo) -> str:
        pattern, example = _FORMS[str(info.field_name)]
        if not re.fullmatch(pattern, text):
            raise PydanticCustomError("form", f"Write it like {example}")
        return text

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _from_list(cls, listed: str) -> list[IPv4Network | IPv6Network]:
        return [ip_network(entry, strict=False) for entry in listed.replace(",", " ").split()]


def read_environment(dotenv: Path = Path(".env")) -> dict[str, str]:
    """The process's environment over the entries of `.env`. An empty value counts as unset."""
    saved = _read_dotenv(dotenv) if dotenv.is_file() else {}
    return {name: value for source in (saved, os.environ) for name, value in source.items() if value}


def load_settings(environ: Mapping[str, str]) -> Settings:
    given = {name.removeprefix(PREFIX).lower(): value for name, value in environ.items() if name.startswith(PREFIX)}
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        problems = "; ".join(f"{PREFIX}{str(item['loc'][0]).upper()}: {item['msg']}" for item in error.errors())
        raise BadInput(f"{problems}. Correct it in the environment or in .env.") from None


def _read_dotenv(path: Path) -> dict[str, str | None]:
    """Other programs may share the file, so only a line that is meant for Cubemark has to be understood."""
    text = read_text(path, MEGABYTE)
    saved = dotenv_values(stream=io.StringIO(text))
    for number, line in numbered_lines(text):
        if ours := _OUR_LINE.match(line):
            value = saved.get(name := ours[1].upper())
            if value is None or value.startswith(("“", "‘")):
                raise BadInput(
                    f"{path}, line {number} does not set {name}. "
                    f"Write it as {name}=value, in capitals, with straight quotes or none."
                )
    return saved
