"""Where builds are stored, and the aliases under which the arena shows them blind."""

from cubemark_runtime.sealing import Sealer

ALIAS_PREFIX = "blind-"
_PURPOSE = "build alias"


def build_key(build_id: str) -> str:
    return f"builds/{build_id}"


def make_alias(sealer: Sealer, build_id: str) -> str:
    """A stand-in for the id in `/api/v1/builds/<id>.cubes`. It is the same each time, so it can be cached."""
    return ALIAS_PREFIX + sealer.seal(_PURPOSE, bytes.fromhex(build_id))


def open_alias(sealer: Sealer, alias: str) -> str | None:
    """The id behind an alias, or None if it is not one."""
    content = sealer.open(_PURPOSE, alias.removeprefix(ALIAS_PREFIX))
    return content.hex() if content else None
