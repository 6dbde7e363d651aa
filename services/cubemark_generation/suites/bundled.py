"""Checking a suite that came in a bundle, before any of it is stored."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.making import make_suite, make_task
from cubemark_generation.tracks import generation_part
from cubemark_schema.errors import BadInput, Conflict, NotFound
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.text.reading import MEGABYTE
from cubemark_schema.tracks import TRACKS
from cubemark_tracks.scene.catalog import parse_pack

MAX_PACK_BYTES = 500 * MEGABYTE


def check_bundled_suite(catalog: SuiteCatalog, given: SuiteWithTasks, read: Callable[[str], bytes]) -> SuiteWithTasks:
    """The suite to use here. It never replaces one of this home's. `read` gives the bundle's blobs by key."""
    suite = given.suite
    with suppress(NotFound):
        own = catalog.get(suite.name)
        if own.suite.fingerprint != suite.fingerprint:
            raise Conflict(
                f"This home has a suite named {suite.name} that differs from the bundle's. Import the bundle into "
                "another CUBEMARK_HOME, with the version of Cubemark that wrote it."
            )
        return own
    if suite.track not in TRACKS:
        raise BadInput(f"{suite.name} is for a track that this version lacks, {suite.track[:40]!r}. Upgrade Cubemark.")
    tasks = [make_task(task.id, task.prompt, task.stratum, task.reference) for task in given.tasks]
    made = make_suite(
        suite.name, suite.track, suite.description, suite.conditions, tasks, private=suite.private, demo=suite.demo
    )
    if made != given or not tasks or "\\u0000" in given.model_dump_json(exclude={"suite": {"conditions"}}):
        raise BadInput(f"The tasks of {suite.name} do not have its fingerprint. Ask for the bundle again.")
    part, checked_blob = generation_part(suite.track), cache(lambda key: _checked_pack(key, read(key)))
    try:
        for task in tasks:
            part.first_prompt(suite.conditions, task)
            if rule := TRACKS[suite.track].part("rule"):
                rule.check(task, None, False)
        keys = [part.file_keys(task) for task in tasks]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadInput(f"{suite.name} has a task that this version cannot read. Ask for the bundle again.") from None
    files = [{key: checked_blob(key) for key in own_keys if read(key)} for own_keys in keys]
    tasks = [task.model_copy(update={"files": own}) for task, own in zip(tasks, files, strict=True)]
    return SuiteWithTasks(suite=made.suite, tasks=tasks)


def _checked_pack(key: str, data: bytes) -> bytes:
    """A blob's key is its content's hash, and other suites will rely on that. Asset packs are the only such blobs."""
    unpacker = zlib.decompressobj(wbits=31)
    with suppress(zlib.error):
        unpacked = unpacker.decompress(data, MAX_PACK_BYTES)
        if unpacker.eof and not unpacker.unused_data and key == f"packs/{parse_pack(unpacked, key).hash}":
            return data
    raise BadInput(f"{key} in the bundle is not what its name says. Ask for the bundle again.")
