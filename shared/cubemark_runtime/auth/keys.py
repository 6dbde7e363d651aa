"""API keys, and the sign-in tokens that stand in for them. Both are stored as hashes, and shown once."""

import hashlib
import secrets
import time
from collections.abc import Callable
from datetime import UTC, datetime

from sqlmodel import col, delete, or_, select

from cubemark_runtime.storage.database import Database
from cubemark_runtime.tables import KeyRow, SignInRow
from cubemark_schema.errors import BadInput, Forbidden, NotFound, Unauthorized
from cubemark_schema.keys import SIGN_IN_SECONDS, Key, Scope, SignIn, Terms
from cubemark_schema.suites import Suite

MAX_NAME_LENGTH = 80

_TOKEN_PREFIX = "cms_"


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, scope: Scope, terms: Terms | None = None) -> tuple[str, Key]:
        """A new key and its record. Keys may share a name, so that one can replace another without a gap."""
        name = name.strip()
        if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
            raise BadInput(f"A key's name is 1 to {MAX_NAME_LENGTH} printable characters, such as a team's name.")
        key_id = secrets.token_hex(4)
        secret = f"cmk_{key_id}_{secrets.token_hex(24)}"
        row = KeyRow(id=key_id, hash=_hash(secret), name=name, scope=scope, created_at=time.time())
        row.terms = (terms or Terms()).model_dump(exclude_unset=True)
        with self._database.write() as session:
            session.add(row)
        return secret, _describe(row)

    def all(self) -> list[Key]:
        with self._database.read() as session:
            return [_describe(row) for row in session.exec(select(KeyRow).order_by(col(KeyRow.created_at)))]

    def get(self, key_id: str) -> Key:
        with self._database.read() as session:
            return _describe(session.get_one(KeyRow, key_id))

    def revoke(self, id_or_name: str) -> list[Key]:
        """Revoke one key by its id, or every key of a name."""
        return self._change(id_or_name, lambda row: {"revoked_at": row.revoked_at or time.time()})

    def set_terms(self, id_or_name: str, terms: Terms) -> list[Key]:
        """Only the terms that were given change."""
        return self._change(id_or_name, lambda row: {"terms": row.terms | terms.model_dump(exclude_unset=True)})

    def presented(self, authorization: str | None) -> Key | None:
        """For a route that works without a key. One that is sent must be good."""
        return self.require(authorization, "submit") if authorization else None

    def require(self, authorization: str | None, scope: Scope) -> Key:
        """The key in an Authorization header, if it has this scope. An `admin` key has every scope."""
        cure = f"Send `Authorization: Bearer KEY`; `cubemark keys create NAME --scope {scope}` makes one."
        if (secret := _bearer(authorization)) is None:
            raise Unauthorized(f"This needs an API key. {cure}")
        if secret.startswith(_TOKEN_PREFIX):
            unexpired = SignInRow.expires_at > time.time()
            query = select(KeyRow).join(SignInRow).where(SignInRow.hash == _hash(secret), unexpired)
        else:
            query = select(KeyRow).where(KeyRow.hash == _hash(secret))
        with self._database.read() as session:
            row = session.exec(query).first()
        if row is None or row.revoked_at is not None:
            raise Unauthorized(f"That key is unknown or has been revoked. {cure}")
        if row.scope not in (scope, "admin"):
            raise Forbidden(f"This needs a key of scope `{scope}`, and that one's is `{row.scope}`. {cure}")
        return _describe(row)

    def sign_in(self, authorization: str | None) -> SignIn:
        """Exchange an `admin` key for a token. A token cannot be exchanged, or it would never have to expire."""
        key, now = self.require(authorization, "admin"), time.time()
        if (_bearer(authorization) or "").startswith(_TOKEN_PREFIX):
            raise Forbidden("That is a sign-in's token. Sign in with the `admin` key itself.")
        token, expires_at = _TOKEN_PREFIX + secrets.token_hex(24), now + SIGN_IN_SECONDS
        with self._database.write() as session:
            session.exec(delete(SignInRow).where(col(SignInRow.expires_at) <= now))
            session.add(SignInRow(hash=_hash(token), key_id=key.id, expires_at=expires_at))
        return SignIn(token=token, expires_at=datetime.fromtimestamp(expires_at, UTC))

    def sign_out(self, authorization: str | None) -> Key:
        """End the sign-in whose token is presented. Its key, and the key's other sign-ins, go on working."""
        key = self.require(authorization, "admin")
        with self._database.write() as session:
            session.exec(delete(SignInRow).filter_by(hash=_hash(_bearer(authorization) or "")))
        return key

    def _change(self, id_or_name: str, changes: Callable[[KeyRow], dict[str, object]]) -> list[Key]:
        with self._database.write() as session:
            rows = session.exec(select(KeyRow).where(or_(KeyRow.id == id_or_name, KeyRow.name == id_or_name))).all()
            for row in rows:
                row.sqlmodel_update(changes(row))
        if not rows:
            raise NotFound("No key has that id or name. `cubemark keys list` shows them.")
        return [_describe(row) for row in rows]


def is_allowed(key: Key | None, suite: Suite) -> bool:
    return not suite.private or (key is not None and (key.scope == "admin" or suite.name in key.private_suites))


def check_allowed(key: Key, suite: Suite) -> None:
    if not is_allowed(key, suite):
        raise Forbidden(
            f"{suite.name} is private, and this key is not allowed it. "
            f"The operator allows it with `cubemark keys set {key.id} --suite {suite.name}`."
        )


def _bearer(authorization: str | None) -> str | None:
    scheme, _, secret = (authorization or "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def _hash(secret: str) -> str:
    # A key is 192 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def _describe(row: KeyRow) -> Key:
    return Key.model_validate(row.model_dump(exclude={"hash", "terms"}) | row.terms)
