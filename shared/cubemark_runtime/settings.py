"""Settings, from `CUBEMARK_*` variables in the environment or in `.env`."""

import io
import os
from collections.abc import Mapping
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Literal

from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator

from cubemark_schema.errors import BadInput
from cubemark_schema.text import MEGABYTE, read_text

PREFIX = "CUBEMARK_"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    home: Path = Path(".cubemark")
    secret: SecretStr | None = Field(default=None, min_length=32)
    """Seals tokens and cookies. If unset, one is made and kept in the home."""
    sandbox_seconds: float = Field(default=30, ge=0.25, le=60)
    sandbox_slots: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 8), ge=1)
    log_level: Literal["debug", "info", "warning", "error"] = "warning"
    rate_limits: bool = True
    """`off` is for load tests."""
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    """Whose X-Forwarded-* headers are believed: addresses or networks, with commas between."""
    import_days: float = Field(default=7, gt=0, le=3650)
    """How long an import is kept."""

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _from_list(cls, listed: str) -> list[IPv4Network | IPv6Network]:
        return [ip_network(entry, strict=False) for entry in listed.replace(",", " ").split()]


def read_environment(dotenv: Path = Path(".env")) -> dict[str, str]:
    """The process's environment over the entries of `.env`. An empty value counts as unset."""
    saved = dotenv_values(stream=io.StringIO(read_text(dotenv, MEGABYTE))) if dotenv.is_file() else {}
    return {name: value for source in (saved, os.environ) for name, value in source.items() if value}


def load_settings(environ: Mapping[str, str]) -> Settings:
    given = {name.removeprefix(PREFIX).lower(): value for name, value in environ.items() if name.startswith(PREFIX)}
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        problems = "; ".join(f"{PREFIX}{str(item['loc'][0]).upper()}: {item['msg']}" for item in error.errors())
        raise BadInput(f"{problems}. Correct it in the environment or in .env.") from None
