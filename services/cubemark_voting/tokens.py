"""Voter cookies and matchup tokens. Both are sealed, so handing one out needs no write."""

import struct
from typing import NamedTuple

from cubemark_runtime.auth.sealing import Sealer
from cubemark_runtime.runtime import Runtime
from cubemark_voting.secure_random import SecureRandom

ID_BITS = 60
"""The size of a voter's id and of an address's hash: 15 hexadecimal digits, which fit a database's integer."""

_RANDOM = SecureRandom()
_VOTER_PURPOSE = "voter"
_MATCHUP_PURPOSE = "matchup"
# Every field has a fixed size, so that a token's length tells nothing.
_LAYOUT = struct.Struct("!QQ64sQQdd")


class MatchupToken(NamedTuple):
    """What a matchup token holds."""

    nonce: int
    voter: int
    suite: str
    left_id: int
    right_id: int
    probability: float
    served_at: float

    @property
    def matchup(self) -> str:
        """The matchup's id. With the time first, new ids fall at the end of their index, which stays in memory."""
        return f"{int(self.served_at * 1000):011x}{self.nonce:015x}"


def new_id() -> int:
    return _RANDOM.getrandbits(ID_BITS)


def hashed_id(runtime: Runtime, text: str) -> int:
    """An id that is always the same for this text, and from which the text cannot be found without the secret."""
    return int(runtime.keyed_hash(text)[: ID_BITS // 4], 16)


def id_text(number: int) -> str:
    """How a voter or an address's hash is shown to the operator."""
    return f"{number:015x}"


def seal_voter(sealer: Sealer, voter: int) -> str:
    return sealer.seal(_VOTER_PURPOSE, voter.to_bytes(8))


def open_voter(sealer: Sealer, cookie: str) -> int | None:
    content = sealer.open(_VOTER_PURPOSE, cookie) if cookie else None
    return int.from_bytes(content) if content else None


def seal_token(sealer: Sealer, contents: MatchupToken) -> str:
    nonce, voter, suite, *numbers = contents
    return sealer.seal(_MATCHUP_PURPOSE, _LAYOUT.pack(nonce, voter, suite.encode(), *numbers))


def open_token(sealer: Sealer, token: str) -> MatchupToken | None:
    content = sealer.open(_MATCHUP_PURPOSE, token)
    if content is None:
        return None
    nonce, voter, suite, *numbers = _LAYOUT.unpack(content)
    return MatchupToken(nonce, voter, suite.rstrip(b"\0").decode(), *numbers)
