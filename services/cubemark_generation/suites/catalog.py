"""The suites that a home knows: the built-in ones, the demo, and users' own."""

import difflib
from functools import cache

from sqlmodel import col, delete, select

from cubemark_generation.tables import SuiteRow, SuiteTaskRow, TaskRow
from cubemark_generation.tracks import generation_part
from cubemark_generation.tracks.base import BuiltIn
from cubemark_runtime.storage.blobs import BlobStore
from cubemark_runtime.storage.database import Database
from cubemark_schema.errors import Conflict, NotFound
from cubemark_schema.suites import Suite, SuiteWithTasks, Task
from cubemark_schema.tracks import TRACKS

DEMO_SUITE = "demo"


@cache
def _built_in_of(track: str) -> dict[str, BuiltIn]:
    return {found.suite.name: found for found in generation_part(track).built_in_suites()}


def _built_in(name: str) -> BuiltIn | None:
    """A suite's name mostly starts with its track's. Looking there first saves importing the other tracks."""
    tracks = sorted(TRACKS, key=lambda track: not name.startswith(track))
    return next((_built_in_of(track)[name] for track in tracks if name in _built_in_of(track)), None)


def built_in_suite(name: str) -> SuiteWithTasks | None:
    return found.load() if (found := _built_in(name)) else None


def with_files(blobs: BlobStore, found: SuiteWithTasks) -> SuiteWithTasks:
    """A stored suite with the files that its tasks refer to, so that it can be used away from its home."""
    keys_of, read = generation_part(found.suite.track).file_keys, cache(blobs.get)
    tasks = [
        task.model_copy(update={"files": {key: data for key in keys_of(task) if (data := read(key))}})
        for task in found.tasks
    ]
    return SuiteWithTasks(suite=found.suite, tasks=tasks)


def store_files(blobs: BlobStore, found: SuiteWithTasks) -> None:
    """Call it before saving a suite that was read from a file."""
    for key, data in {key: data for task in found.tasks for key, data in task.files.items()}.items():
        if not blobs.exists(key):
            blobs.put(key, data)


class SuiteCatalog:
    """Built-in suites come from the code, so an upgrade brings its new tasks. The others come from the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Suite]:
        with self._database.read() as session:
            stored = session.exec(select(SuiteRow).order_by(SuiteRow.name)).all()
        others = [Suite.model_validate(row, from_attributes=True) for row in stored if not _built_in(row.name)]
        return [found.suite for track in TRACKS for found in _built_in_of(track).values()] + others

    def describe(self, name: str) -> Suite:
        """A suite without its tasks, which may be large."""
        if built_in := _built_in(name):
            return built_in.suite
        with self._database.read() as session:
            if row := session.get(SuiteRow, name):
                return Suite.model_validate(row, from_attributes=True)
        raise self._unknown(name)

    def get(self, name: str) -> SuiteWithTasks:
        if found := built_in_suite(name) or self._stored(name):
            return found
        raise self._unknown(name)

    def check_name(self, found: SuiteWithTasks) -> None:
        """Refuse a user's suite that would take the place of one of ours."""
        name = found.suite.name
        built_in = _built_in(name)
        if (built_in and built_in.load() != found) or (name == DEMO_SUITE and not found.suite.demo):
            raise Conflict(f"{name} is the name of a built-in suite. Give yours another with `name:`.")

    def save(self, found: SuiteWithTasks) -> None:
        """Add or replace a suite. Samples and votes are keyed by hashes, so replacing one loses none."""
        self.check_name(found)
        name = found.suite.name
        stored = self._stored(name)
        if stored == found:
            return
        if stored and stored.suite.private and not found.suite.private:
            _refuse_to_expose(stored, found)
        tasks = [{"hash": task.hash, "prompt": task.prompt, "reference": task.reference} for task in found.tasks]
        members = [
            {"suite": name, "position": position, "task_id": task.id, "task_hash": task.hash, "stratum": task.stratum}
            for position, task in enumerate(found.tasks)
        ]
        with self._database.write() as session:
            session.merge(SuiteRow(**found.suite.model_dump()))
            session.flush()
            connection = session.connection()
            connection.execute(self._database.insert(TaskRow).on_conflict_do_nothing(), tasks)
            connection.execute(delete(SuiteTaskRow).where(col(SuiteTaskRow.suite) == name))
            connection.execute(self._database.insert(SuiteTaskRow), members)

    def _stored(self, name: str) -> SuiteWithTasks | None:
        with self._database.read() as session:
            row = session.get(SuiteRow, name)
            if row is None:
                return None
            members = select(SuiteTaskRow, TaskRow).join(TaskRow).where(SuiteTaskRow.suite == name)
            tasks = [
                Task(
                    id=each.task_id, stratum=each.stratum, hash=each.hash, prompt=each.prompt, reference=each.reference
                )
                for each in session.connection().execute(members.order_by(col(SuiteTaskRow.position)))
            ]
        return SuiteWithTasks(suite=Suite.model_validate(row, from_attributes=True), tasks=tasks)

    def _unknown(self, name: str) -> NotFound:
        if name == DEMO_SUITE:
            return NotFound("This home has no demo suite yet. `cubemark serve` adds it.")
        close = difflib.get_close_matches(name[:80].lower(), [suite.name for suite in self.all()], n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        return NotFound(f"There is no suite named {name[:80]!r}.{hint} `cubemark suites` lists them.")


def _refuse_to_expose(private: SuiteWithTasks, public: SuiteWithTasks) -> None:
    """A suite's runs follow its name, so a public suite of other tasks would show the private ones' samples."""
    if {task.hash for task in private.tasks} - {task.hash for task in public.tasks}:
        raise Conflict(
            f"{private.suite.name} is a private suite with other tasks, whose runs this would make public. "
            "Give yours another name with `name:`, or set `private: true`."
        )
