"""Voter cookies and matchup tokens. Both are sealed, so handing one out needs no write."""

import secrets
import struct
from typing import NamedTuple

from cubemark_runtime.sealing import Sealer

ID_BYTES = 16

_VOTER_PURPOSE = "voter"
_MATCHUP_PURPOSE = "matchup"
# Every field has a fixed size, so that a token's length tells nothing.
_LAYOUT = struct.Struct(f"!{ID_BYTES}s{ID_BYTES}s64sQQdd")


class Ticket(NamedTuple):
    """What a matchup token holds."""

    matchup: str
    voter: str
    suite: str
    left_id: int
    right_id: int
    probability: float
    served_at: float


def new_id() -> str:
    return secrets.token_hex(ID_BYTES)


def seal_voter(sealer: Sealer, voter: str) -> str:
    return sealer.seal(_VOTER_PURPOSE, bytes.fromhex(voter))


def open_voter(sealer: Sealer, cookie: str) -> str | None:
    content = sealer.open(_VOTER_PURPOSE, cookie)
    return content.hex() if content else None


def seal_ticket(sealer: Sealer, ticket: Ticket) -> str:
    matchup, voter, suite, *numbers = ticket
    content = _LAYOUT.pack(bytes.fromhex(matchup), bytes.fromhex(voter), suite.encode(), *numbers)
    return sealer.seal(_MATCHUP_PURPOSE, content)


def open_ticket(sealer: Sealer, token: str) -> Ticket | None:
    content = sealer.open(_MATCHUP_PURPOSE, token)
    if content is None:
        return None
    matchup, voter, suite, *numbers = _LAYOUT.unpack(content)
    return Ticket(matchup.hex(), voter.hex(), suite.rstrip(b"\0").decode(), *numbers)
