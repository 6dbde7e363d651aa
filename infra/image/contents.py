"""What goes into each image. Every version and hash comes from requirements.lock.

As a script, it prints the part of the lock that `make run` installs.
"""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

_COMMON = (
    *("alembic", "cryptography", "flask", "flask-openapi", "gunicorn", "httpx", "msgspec", "numpy"),
    *("prometheus-client", "pydantic", "python-dotenv", "pyyaml", "sqlmodel", "structlog"),
)
_STORES = ("boto3", "psycopg")
_MODELS = ("azure-identity", "genai-prices", "google-auth")
_SWAGGER = "flask-openapi-swagger"

_OWN = {
    "generation": (*_STORES, *_MODELS, "mcp", "pillow"),
    "sandbox": ("deno",),
    "simulation": _STORES,
    "scoring": (*_STORES, *_MODELS, "pillow"),
    "export": (*_STORES, "deno", "pillow"),
    "voting": _STORES,
    "web": (_SWAGGER,),
}
_CALLS_MODELS = ("generation", "scoring")

LIBRARIES = {
    "common": _COMMON,  # a stage that all the images start from
    **{service: (*_COMMON, *own) for service, own in _OWN.items()},
    "cli": (*_COMMON, *(library for own in _OWN.values() for library in own), "matplotlib", "rich", "trimesh", "typer"),
}
BUNDLER = ("deno", "hatchling")
"""What hatch_build.py needs. It stays behind in the build stage."""


def packages(image: str) -> list[str]:
    """The folders of our own code that an image holds."""
    services = list(_OWN) if image == "cli" else [image]
    shared = ["runtime", "schema", "tracks", *(["models"] if set(services) & set(_CALLS_MODELS) else [])]
    return [
        *(["cli/cubemark"] if image == "cli" else []),
        *(f"services/cubemark_{name}" for name in services),
        *(f"shared/cubemark_{name}" for name in shared),
    ]


def pins(lock: str, libraries: Iterable[str]) -> dict[str, str]:
    """The lock's entries for these libraries and for all that they bring, which its `# via` comments tell."""
    entries: dict[str, str] = {}
    for entry in re.findall(r"^\w.*\n(?: .*\n)*", lock, re.MULTILINE):
        # A library is listed once for each version, where that depends on the version of Python.
        name = entry.partition("==")[0]
        entries[name] = entries.get(name, "") + entry
    parents = {name: set(re.findall(r"# (?:via)? +([\w.-]+)$", entry, re.MULTILINE)) for name, entry in entries.items()}
    parents[_SWAGGER] = set()  # an extra of flask-openapi, which only the pages use
    wanted = set(libraries)
    while more := {name for name in entries if name not in wanted and parents[name] & wanted}:
        wanted |= more
    return {name: entries[name] for name in sorted(wanted)}


def pins_for_running(root: Path) -> dict[str, str]:
    """The project's own dependencies without its extras, and what it takes to install a checkout."""
    required = tomllib.loads((root / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [re.split(r"[^\w.-]", requirement)[0] for requirement in required]
    return pins((root / "requirements.lock").read_text(), [*names, _SWAGGER, *BUNDLER, "editables"])


if __name__ == "__main__":
    print(*pins_for_running(Path()).values(), sep="", end="")
