"""Writing a user's files whole or not at all. They are drafted in a hidden folder, and moved into place together."""

import errno
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cubemark_schema.errors import BadInput, CubemarkError, Unavailable

_PREFIX = ".cubemark-draft-"
_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields where to write. If the block fails, or the process is killed, `path` stays as it was."""
    if str(path).startswith(_STREAMS) or (path.exists() and not path.is_file()):
        with naming_a_full_disk(path):
            yield path  # A pipe or a device cannot be replaced.
    else:
        target = path.resolve() if path.is_symlink() else path
        with whole_files(target.parent) as draft:
            yield draft / target.name


@contextmanager
def whole_files(folder: Path) -> Iterator[Path]:
    """Yields an empty folder. If the block succeeds, its files replace those of the same names in `folder`."""
    with scratch_folder(folder) as draft:
        yield draft
        moves = {file: folder / file.relative_to(draft) for file in sorted(draft.rglob("*")) if file.is_file()}
        for file, target in moves.items():
            with file.open("rb") as written:
                os.fsync(written.fileno())
            if target.is_dir() or (target.exists() and not os.access(target, os.W_OK)):
                raise BadInput(f"Cannot write {target}: it is a folder, or is read-only. Choose another place.")
            if target.exists():
                shutil.copymode(target, file)
            target.parent.mkdir(parents=True, exist_ok=True)
        for file, target in moves.items():
            file.replace(target)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder in `parent`, removed afterwards. If the process is killed, the next one there removes it."""
    with naming_a_full_disk(parent):
        try:
            parent.mkdir(parents=True, exist_ok=True)
            _remove_abandoned(parent)
            scratch = tempfile.TemporaryDirectory(dir=parent, prefix=_PREFIX)
        except OSError as error:
            if is_disk_full(error):
                raise
            raise BadInput(f"Cannot write in {parent}: {error.strerror}. Choose another place.") from None
        with scratch as name, _locking(Path(name), fcntl.LOCK_EX):
            yield Path(name)


@contextmanager
def naming_a_full_disk(place: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not is_disk_full(error):
            raise
        raise CubemarkError(
            f"There is no space left for {place}, or its disk has failed. Free some space, or choose another place. "
            "No file was replaced."
        ) from error


def is_disk_full(error: BaseException) -> bool:
    """SQLite reports a quota, or no room for its shared memory, as an I/O error."""
    if isinstance(error, Unavailable) and error.__cause__:  # How a database reports its failures.
        return is_disk_full(error.__cause__)
    sqlite_error = getattr(getattr(error, "orig", error), "sqlite_errorname", "")
    full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return full or sqlite_error.startswith(("SQLITE_FULL", "SQLITE_IOERR"))


def _remove_abandoned(parent: Path) -> None:
    """A scratch folder is locked before anything is put in it, and the system unlocks it when its process dies."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if any(folder.iterdir()):
                with _locking(folder, fcntl.LOCK_EX | fcntl.LOCK_NB) as held:
                    if held:
                        shutil.rmtree(folder)


@contextmanager
def _locking(folder: Path, how: int) -> Iterator[bool]:
    """Yields whether the lock is held. Some network file systems have no locks."""
    descriptor, held = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW), False
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, how)
            held = True
        yield held
    finally:
        os.close(descriptor)
