"""The checks of `cubemark doctor`. Each tries the real thing, and none lets its failure stop the others."""

import difflib
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from cubemark.platform import Platform
from cubemark_models.client import connect
from cubemark_models.providers import MOCK, PROVIDER_NAMES, route_of, split_model
from cubemark_models.redaction import Redactor, may_name_a_key
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.settings import PREFIX, Settings, read_environment
from cubemark_sandbox.local import run_program
from cubemark_schema.errors import BadInput, CubemarkError
from cubemark_schema.models import ModelSpec, Prompt
from cubemark_schema.sandbox import BuildRequest, ProgramFailed
from cubemark_schema.text.reading import MEGABYTE
from cubemark_scoring.local import judge_settings
from cubemark_web.local import STATIC

Status = Literal["ok", "unset", "warning", "failed"]

LOW_BYTES = 2000 * MEGABYTE
FULL_BYTES = 100 * MEGABYTE
STALLED_SECONDS = 300

_CUBE = BuildRequest(code="box(0, 0, 0, 2, 2, 2, 'stone');", grid=64, palette="simple", seed=0)
_ENDLESS = _CUBE.model_copy(update={"code": "while (true) {}"})
_BUNDLES = ("arena.js", "mesher_worker.js")
_GREETING = Prompt(user="Reply with the word: ready")
_IMPATIENT = {"CUBEMARK_RETRY_SECONDS": "0", "CUBEMARK_IDLE_SECONDS": "120"}
_STORAGE_CURE = "Give this user write access and free space in CUBEMARK_HOME, or correct"
_SANDBOX_CURE = "Reinstall its runtime with `pip install --force-reinstall deno`, and check that TMPDIR can be written."


class Finding(NamedTuple):
    status: Status
    """`unset` is for something optional, and like `warning` is no failure."""
    detail: str
    fix: str | None = None


class Check(NamedTuple):
    name: str
    attempt: Callable[[], Finding]
    cure: str
    """For when the attempt raises."""


def check_up(models: Sequence[str] = (), *, call: bool = False) -> Iterator[tuple[str, Finding]]:
    """`models` must be usable. With `call`, each of them and the judge is sent one short request."""
    for model in models:
        split_model(model)
    environ: Mapping[str, str] = {}
    try:
        environ = read_environment()
        platform = Platform(environ)
    except BadInput as error:
        detail = _redactor(environ).message(str(error))
        yield "settings", Finding("failed", detail, "Correct this first: every other check depends on it.")
        return
    redactor = _redactor(environ)
    with platform:
        for name, attempt, cure in _checks(platform.runtime, models, call):
            try:
                finding = attempt()
            except Exception as error:
                cause = str(error) if isinstance(error, CubemarkError | OSError) else f"{type(error).__name__}: {error}"
                finding = Finding("failed", cause, cure)
            yield name, finding._replace(detail=redactor.message(finding.detail, longest=600))


def _checks(runtime: Runtime, models: Sequence[str], call: bool) -> list[Check]:
    environ = runtime.environ
    key_cure = "Correct the variable in the environment or in .env."
    return [
        Check("settings", partial(_settings, environ), key_cure),
        Check("sandbox", partial(_sandbox, runtime.settings.sandbox_seconds), _SANDBOX_CURE),
        Check("database", partial(_database, runtime), f"{_STORAGE_CURE} CUBEMARK_DATABASE_URL."),
        Check("blobs", partial(_blobs, runtime), f"{_STORAGE_CURE} CUBEMARK_BLOBS_URL."),
        Check("queue", partial(_queue, runtime), "Mend the database first. With SQS, correct CUBEMARK_QUEUE_URL."),
        Check("free space", partial(_free_space, runtime), "Set CUBEMARK_HOME to a folder that you can read."),
        Check("viewer", _viewer, "Reinstall Cubemark."),
        *(Check(name, partial(_provider, name, environ), key_cure) for name in PROVIDER_NAMES),
        *(Check(name, partial(_model, name, environ, call), key_cure) for name in dict.fromkeys(models)),
        Check("judge", partial(_judge, environ, call), "Correct the CUBEMARK_JUDGE_* variables, or unset them."),
    ]


def _settings(environ: Mapping[str, str]) -> Finding:
    known = [PREFIX + name.upper() for name in Settings.model_fields]
    for name in sorted(environ.keys() - set(known)):
        if name.startswith(PREFIX) and (close := difflib.get_close_matches(name, known, n=1, cutoff=0.92)):
            return Finding("warning", f"{name} is set, but nothing reads it.", f"Rename it {close[0]}.")
    return Finding("ok", "The CUBEMARK_* settings are valid.")


def _sandbox(seconds: float) -> Finding:
    _, result = run_program(_CUBE, seconds)
    if result.block_count != 27:
        return Finding("failed", f"A program that places 27 blocks gave {result.block_count}.", _SANDBOX_CURE)
    with suppress(ProgramFailed):
        run_program(_ENDLESS, seconds=0.25)
    return Finding("ok", "It built a program, and stopped an endless one.")


def _database(runtime: Runtime) -> Finding:
    database = runtime.database
    with database.begin() as transaction:
        transaction.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
    return Finding("ok", f"{database.name} can be written, and is at revision {database.revision()}.")


def _blobs(runtime: Runtime) -> Finding:
    key, data = f"doctor/{secrets.token_hex(8)}", secrets.token_bytes(32)
    runtime.blobs.put(key, data)
    try:
        if runtime.blobs.get(key) != data:
            raise CubemarkError("A blob did not read back as it was written.")
    finally:
        runtime.blobs.delete(key)
    return Finding(
        "ok", f"A blob was written, read and deleted in {runtime.settings.blobs_url or runtime.home / 'blobs'}."
    )


def _queue(runtime: Runtime) -> Finding:
    runtime.queue.ping()
    counts = runtime.queue.counts()
    if dead := sum(each.dead for each in counts):
        fix = "`cubemark jobs list` gives the reasons, and `cubemark jobs redrive --all` tries them again."
        return Finding("warning", f"Jobs that failed for good: {dead:,}.", fix)
    if (wait := max((each.wait_seconds for each in counts), default=0)) > STALLED_SECONDS:
        return Finding("warning", f"A job has waited {wait / 60:,.0f} minutes.", "`cubemark serve` starts the workers.")
    return Finding("ok", f"Jobs waiting: {sum(each.due for each in counts):,}. None has failed for good.")


def _free_space(runtime: Runtime) -> Finding:
    folder = next(folder for folder in (runtime.home, *runtime.home.parents) if folder.is_dir())
    free = shutil.disk_usage(folder).free
    detail = f"{free / MEGABYTE / 1000:,.1f} GB in {folder}."
    if free >= LOW_BYTES:
        return Finding("ok", detail)
    return Finding("failed" if free < FULL_BYTES else "warning", detail, "Free some, or move CUBEMARK_HOME.")


def _viewer() -> Finding:
    if missing := [name for name in _BUNDLES if not (STATIC / "dist" / name).is_file()]:
        fix = "In a checkout, run `python hatch_build.py`. Otherwise, reinstall Cubemark."
        return Finding("failed", f"Pages cannot draw builds without {' and '.join(missing)}.", fix)
    return Finding("ok", "Its scripts are bundled.")


def _provider(name: str, environ: Mapping[str, str]) -> Finding:
    spec = ModelSpec(model=f"{name}/NAME")
    route = route_of(spec, environ)
    if route.needs_key and not any(environ.get(variable, "").strip() for variable in route.key_variables):
        return Finding("unset", "No key.", f"To run {name}/ models, export {route.key_variables[0]} or add it to .env.")
    return _usable(spec, environ, call=False)


def _model(name: str, environ: Mapping[str, str], call: bool) -> Finding:
    if split_model(name)[0] == MOCK:
        return Finding("ok", "Mock models answer offline.")
    return _usable(ModelSpec(model=name), environ, call)


def _judge(environ: Mapping[str, str], call: bool) -> Finding:
    if judge := judge_settings(environ):
        finding = _usable(judge.spec, judge.environ, call)
        return finding._replace(detail=f"{judge.name}. {finding.detail}")
    fix = "To judge scenes, set CUBEMARK_JUDGE_BASE_URL and CUBEMARK_JUDGE_MODEL to a vision model's server and name."
    if model := environ.get("CUBEMARK_JUDGE_MODEL"):
        return Finding("warning", f"{model} is named but has no address, so scenes are not judged.", fix)
    return Finding("unset", "No judge, so scenes are scored by geometry alone.", fix)


def _usable(spec: ModelSpec, environ: Mapping[str, str], call: bool) -> Finding:
    route = route_of(spec, environ)
    variable = next((variable for variable in route.key_variables if environ.get(variable, "").strip()), None)
    access = f"{route.address}, with {f'the key in {variable}' if variable else 'no key'}"
    with closing(connect(spec, {**environ, **_IMPATIENT} if call else environ)) as client:
        if not call:
            return Finding("ok", f"Set to {access}. Not called.")
        reply = client.ask(_GREETING, lambda _seconds, _reason: None, threading.Event())
    cost = "an unknown price" if reply.cost_usd is None else f"{reply.cost_usd:.5f} USD"
    return Finding("ok", f"It answered at {access}, in {reply.seconds:.1f} s and for {cost}.")


def _redactor(environ: Mapping[str, str]) -> Redactor:
    """Libraries quote what they were given in their errors."""
    known = [
        value.strip() for name, value in environ.items() if may_name_a_key(name) or name.endswith(("_KEY", "_TOKEN"))
    ]
    for value in environ.values():
        with suppress(ValueError):
            if password := urlsplit(value).password:
                known += [password, unquote(password)]
    # A local server's stand-in key, such as "x", would take words out of every message.
    return Redactor(secret for secret in known if len(secret) >= 6)
