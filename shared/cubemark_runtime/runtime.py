"""The things that a service is handed, each opened on first use."""

import hashlib
import hmac
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import httpx
from pydantic import SecretStr
from sqlalchemy.exc import DatabaseError

from cubemark_runtime.auth.rate_limits import RateLimiter
from cubemark_runtime.auth.sealing import Sealer
from cubemark_runtime.clients.base import ServiceClient
from cubemark_runtime.jobs.queue import Queue
from cubemark_runtime.settings import load_settings
from cubemark_runtime.storage.blobs import Blobs, BlobStore
from cubemark_runtime.storage.database import Database, Sqlite
from cubemark_runtime.storage.drafts import is_disk_full
from cubemark_runtime.storage.files import locked, write_durably
from cubemark_schema.errors import CubemarkError

ClientT = TypeVar("ClientT", bound=ServiceClient)
T = TypeVar("T")


class Runtime:
    """`transport` gives the way to reach a service by its name.

    `service` is set in a process that hosts only that one. It then has no home to fall back on.
    """

    def __init__(
        self, environ: Mapping[str, str], transport: Callable[[str], httpx.BaseTransport], service: str | None = None
    ) -> None:
        self.environ = environ
        self.settings = load_settings(environ)
        self.service = service
        self.home = self.settings.home.expanduser().absolute()
        self.stopping = threading.Event()
        """Set when the process is about to end. A long job then stops what it can, and raises `HandBack`."""
        self._transport = transport
        self._opened: dict[Callable[[], object], object] = {}
        self._opening = threading.RLock()

    @property
    def blobs(self) -> BlobStore:
        return self._once(self._open_blobs)

    @property
    def database(self) -> Database:
        return self._once(self._open_database)

    @property
    def queue(self) -> Queue:
        return self._once(self._open_queue)

    @property
    def limiter(self) -> RateLimiter:
        return self._once(self._open_limiter)

    @property
    def sealer(self) -> Sealer:
        return self._once(self._open_sealer)

    @property
    def web_sealer(self) -> Sealer:
        """For what only the web service has to open."""
        return Sealer(self.settings.web_secret.get_secret_value()) if self.settings.web_secret else self.sealer

    @property
    def secret(self) -> str:
        return self._once(self._read_secret)

    @property
    def service_token(self) -> str:
        """What services present on internal routes."""
        return self._token(self.settings.service_token, "service token")

    def token_for(self, service: str) -> str:
        """Empty if this process may not call that service's internal routes."""
        return self._token(self.settings.sandbox_token, "sandbox token") if service == "sandbox" else self.service_token

    def admits(self, service: str, token: str) -> bool:
        """Whether a token opens a service's internal routes."""
        known_hash = self.settings.sandbox_token_hash if service == "sandbox" else None
        return bool(token) and hmac.compare_digest(_sha256(token), known_hash or _sha256(self.token_for(service)))

    def keyed_hash(self, text: str) -> str:
        """A hash that nobody without the secret can match by guessing. Start `text` with its purpose."""
        return hmac.digest(self.secret.encode(), text.encode(), "sha256").hex()

    def client(self, kind: type[ClientT]) -> ClientT:
        return kind(self._transport(kind.service), self.token_for(kind.service))

    def ping_database(self) -> None:
        """A `ready` check, for a service that has tables."""
        self.database.ping()

    def close(self) -> None:
        if self._open_database in self._opened:
            self.database.close()

    def _once(self, opener: Callable[[], T]) -> T:
        if opener not in self._opened:
            with self._opening:
                if opener not in self._opened:
                    self._opened[opener] = opener()
        return self._opened[opener]  # type: ignore[return-value]

    def _token(self, given: SecretStr | None, purpose: str) -> str:
        if given:
            return given.get_secret_value()
        return "" if self.service else self.keyed_hash(purpose)

    def _open_database(self) -> Database:
        database: Database
        if url := self.settings.database_url:
            with _cloud_extra("CUBEMARK_DATABASE_URL"):
                from cubemark_runtime.storage.postgres import Postgres
            password = self.settings.database_password
            database = Postgres(
                url.get_secret_value(),
                password.get_secret_value() if password else None,
                pauses=self.settings.database_pauses,
            )
        else:
            self._refuse_home("CUBEMARK_DATABASE_URL")
            database = Sqlite(self._make_home() / "cubemark.db")
        try:
            database.migrate(allow_newer=self.service is not None)
        except CubemarkError:
            database.close()
            raise
        except DatabaseError as error:
            database.close()
            cure = "Check CUBEMARK_DATABASE_URL." if url else "Restore it, or set CUBEMARK_HOME."
            if is_disk_full(error):
                cure = "There may be no space left on its disk. Free some, or move CUBEMARK_HOME."
            raise CubemarkError(f"Cannot open {database.name}: {error.orig}. {cure}") from error
        return database

    def _open_blobs(self) -> BlobStore:
        url = self.settings.blobs_url
        if url is None:
            self._refuse_home("CUBEMARK_BLOBS_URL")
            return Blobs(self.home / "blobs")
        if url.startswith("file://"):
            return Blobs(Path(url.removeprefix("file://")))
        with _cloud_extra("CUBEMARK_BLOBS_URL"):
            from cubemark_runtime.storage.s3 import S3Blobs
        return S3Blobs(url, self.environ)

    def _open_queue(self) -> Queue:
        if self.settings.queue_url is None:
            return Queue(self.database)
        with _cloud_extra("CUBEMARK_QUEUE_URL"):
            from cubemark_runtime.jobs.sqs import SqsQueue
        return SqsQueue(self.database, self.settings.queue_url, self.environ)

    def _open_limiter(self) -> RateLimiter:
        return RateLimiter(self.database, self.settings.rate_limits)

    def _open_sealer(self) -> Sealer:
        return Sealer(self.secret)

    def _read_secret(self) -> str:
        if self.settings.secret:
            return self.settings.secret.get_secret_value()
        self._refuse_home("CUBEMARK_SECRET")
        path = self._make_home() / "secret"
        with locked(self.home / "cubemark.lock"):
            if not path.exists():
                write_durably(path, secrets.token_hex(32).encode())
        return path.read_text()

    def _refuse_home(self, variable: str) -> None:
        if self.service:
            raise CubemarkError(f"The {self.service} service needs {variable} for this, and has not been given it.")

    def _make_home(self) -> Path:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise CubemarkError(
                f"Cannot keep state in {self.home}: {error.strerror}. Set CUBEMARK_HOME to a folder you can write to."
            ) from error
        return self.home


def _sha256(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@contextmanager
def _cloud_extra(variable: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise CubemarkError(f"{variable} needs {error.name}. Install Cubemark with its `cloud` extra.") from error
