"""The things that a service is handed, each opened on first use."""

import hmac
import secrets
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import httpx
from sqlalchemy.exc import DatabaseError

from cubemark_runtime.blobs import Blobs
from cubemark_runtime.clients.base import ServiceClient
from cubemark_runtime.database import Database
from cubemark_runtime.files import locked, write_durably
from cubemark_runtime.jobs import Queue
from cubemark_runtime.rate_limits import RateLimiter
from cubemark_runtime.sealing import Sealer
from cubemark_runtime.settings import load_settings
from cubemark_schema.errors import CubemarkError

ClientT = TypeVar("ClientT", bound=ServiceClient)
T = TypeVar("T")


class Runtime:
    """`transport` gives the way to reach a service by its name."""

    def __init__(self, environ: Mapping[str, str], transport: Callable[[str], httpx.BaseTransport]) -> None:
        self.environ = environ
        self.settings = load_settings(environ)
        self.home = self.settings.home.expanduser().absolute()
        self.blobs = Blobs(self.home / "blobs")
        self._transport = transport
        self._opened: dict[Callable[[], object], object] = {}
        self._opening = threading.RLock()

    @property
    def database(self) -> Database:
        return self._once(self._open_database)

    @property
    def queue(self) -> Queue:
        return Queue(self.database)

    @property
    def limiter(self) -> RateLimiter:
        return self._once(self._open_limiter)

    @property
    def sealer(self) -> Sealer:
        return self._once(self._open_sealer)

    @property
    def service_token(self) -> str:
        """What services present on internal routes."""
        return self.keyed_hash("service token")

    def keyed_hash(self, text: str) -> str:
        """A hash that nobody without the secret can match by guessing. Start `text` with its purpose."""
        return hmac.digest(self._once(self._read_secret).encode(), text.encode(), "sha256").hex()

    def client(self, kind: type[ClientT]) -> ClientT:
        return kind(self._transport(kind.service), self.service_token)

    def ping_database(self) -> None:
        """A `ready` check, for a service that has tables."""
        with self.database.connect() as connection:
            connection.exec_driver_sql("SELECT version_num FROM alembic_version")

    def close(self) -> None:
        if self._open_database in self._opened:
            self.database.close()

    def _once(self, opener: Callable[[], T]) -> T:
        if opener not in self._opened:
            with self._opening:
                if opener not in self._opened:
                    self._opened[opener] = opener()
        return self._opened[opener]  # type: ignore[return-value]

    def _open_database(self) -> Database:
        path = self._make_home() / "cubemark.db"
        database = Database(path)
        try:
            database.migrate()
        except DatabaseError as error:
            raise CubemarkError(f"Cannot open {path}: {error.orig}. Restore it, or set CUBEMARK_HOME.") from error
        return database

    def _open_limiter(self) -> RateLimiter:
        return RateLimiter(self.database, self.settings.rate_limits)

    def _open_sealer(self) -> Sealer:
        return Sealer(self._once(self._read_secret))

    def _read_secret(self) -> str:
        if self.settings.secret:
            return self.settings.secret.get_secret_value()
        path = self._make_home() / "secret"
        with locked(self.home / "cubemark.lock"):
            if not path.exists():
                write_durably(path, secrets.token_hex(32).encode())
        return path.read_text()

    def _make_home(self) -> Path:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise CubemarkError(
                f"Cannot keep state in {self.home}: {error.strerror}. Set CUBEMARK_HOME to a folder you can write to."
            ) from error
        return self.home
