"""The checks of `cubemark doctor`. Each tries the real thing, and none lets its failure stop the others."""

import difflib
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from cubemark.platform import Platform
from cubemark_models.diagnosis import Diagnosis, Finding
from cubemark_models.providers import MOCK, PROVIDERS, check_spec, route_of, split_model
from cubemark_models.redaction import Redactor, may_name_a_key
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.settings import PREFIX, Settings, read_environment
from cubemark_sandbox.local import run_program
from cubemark_schema.base import checked
from cubemark_schema.errors import BadInput, CubemarkError
from cubemark_schema.models import ModelSpec
from cubemark_schema.sandbox import BuildRequest, ProgramFailed
from cubemark_schema.text.reading import MEGABYTE
from cubemark_scoring.local import judge_settings
from cubemark_web.local import STATIC

LOW_BYTES = 2000 * MEGABYTE
FULL_BYTES = 100 * MEGABYTE
STALLED_SECONDS = 300

_CUBE = BuildRequest(code="box(0, 0, 0, 2, 2, 2, 'stone');", grid=64, palette="simple", seed=0)
_ENDLESS = _CUBE.model_copy(update={"code": "while (true) {}"})
_BUNDLES = ("arena.js", "mesher_worker.js")
_ALWAYS_LISTED = ("openai", "anthropic", "google", "openrouter")
_STORAGE_CURE = "Give this user write access and free space in CUBEMARK_HOME, or correct"
_SANDBOX_CURE = "Reinstall its runtime with `pip install --force-reinstall deno`, and check that TMPDIR can be written."


Announce = Callable[[str], None] | None
"""Told what a model's calls will cost before they are made. With None, no model is called."""


class Check(NamedTuple):
    name: str
    attempt: Callable[[], Finding | Iterator[tuple[str, Finding]]]
    """Gives one finding, or several with a title for each."""
    cure: str
    """For when the attempt raises."""


def check_up(
    models: Sequence[ModelSpec | str] = (), *, call: bool = False, announce: Callable[[str], None] = lambda _quote: None
) -> Iterator[tuple[str, Finding]]:
    """`models` must be usable. With `call`, they and the judge are tried, after `announce` is told what that costs."""
    specs = [checked(ModelSpec, model=model) if isinstance(model, str) else model for model in models]
    for spec in specs:
        check_spec(spec)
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
        for check in _checks(platform.runtime, specs, announce if call else None):
            for title, finding in _findings(check):
                name = f"{check.name}: {title}" if title else check.name
                yield name, finding._replace(detail=redactor.message(finding.detail, longest=600))


def _findings(check: Check) -> Iterator[tuple[str, Finding]]:
    try:
        found = check.attempt()
        yield from [("", found)] if isinstance(found, Finding) else found
    except Exception as error:
        cause = str(error) if isinstance(error, CubemarkError | OSError) else f"{type(error).__name__}: {error}"
        yield "", Finding("failed", cause, check.cure)


def _checks(runtime: Runtime, specs: Sequence[ModelSpec], announce: Announce) -> list[Check]:
    environ = runtime.environ
    key_cure = "Correct the variable in the environment or in .env."
    named: dict[str, ModelSpec] = {}
    for number, spec in enumerate(specs, 1):
        name = spec.label or spec.model
        named[name if named.get(name, spec) == spec else f"{name} #{number}"] = spec
    return [
        Check("settings", partial(_settings, environ), key_cure),
        Check("sandbox", partial(_sandbox, runtime.settings.sandbox_seconds), _SANDBOX_CURE),
        Check("database", partial(_database, runtime), f"{_STORAGE_CURE} CUBEMARK_DATABASE_URL."),
        Check("blobs", partial(_blobs, runtime), f"{_STORAGE_CURE} CUBEMARK_BLOBS_URL."),
        Check("queue", partial(_queue, runtime), "Mend the database first. With SQS, correct CUBEMARK_QUEUE_URL."),
        Check("free space", partial(_free_space, runtime), "Set CUBEMARK_HOME to a folder that you can read."),
        Check("viewer", _viewer, "Reinstall Cubemark."),
        *(Check(name, partial(_provider, name, environ), key_cure) for name in PROVIDERS if _is_listed(name, environ)),
        *(Check(name, partial(_model, spec, environ, announce), key_cure) for name, spec in named.items()),
        Check("judge", partial(_judge, environ, announce), "Correct the CUBEMARK_JUDGE_* variables, or unset them."),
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
    database.check_writable()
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


def _is_listed(name: str, environ: Mapping[str, str]) -> bool:
    provider = PROVIDERS[name]
    variables = (*provider.key_variables, f"{name.upper()}_BASE_URL", provider.address_alias)
    return name in _ALWAYS_LISTED or any(environ.get(variable) for variable in variables)


def _provider(name: str, environ: Mapping[str, str]) -> Finding:
    try:
        return _provider_access(name, environ)
    except CubemarkError as error:
        if name in _ALWAYS_LISTED:
            raise
        # Other programs read these variables too, so they may not be meant for Cubemark.
        return Finding("warning", str(error), f"This matters only for {name}/ models.")


def _provider_access(name: str, environ: Mapping[str, str]) -> Finding:
    spec = ModelSpec(model=f"{name}/NAME")
    route = route_of(spec, environ)
    if route.missing_setting:
        return Finding("unset", "No address.", f"To run {name}/ models, set {route.missing_setting}.")
    if route.needs_key and not any(environ.get(variable, "").strip() for variable in route.key_variables):
        return Finding("unset", "No key.", f"To run {name}/ models, export {route.key_variables[0]} or add it to .env.")
    return _not_called(Diagnosis(spec, environ))


def _model(spec: ModelSpec, environ: Mapping[str, str], announce: Announce) -> Finding | Iterator[tuple[str, Finding]]:
    if split_model(spec.model)[0] == MOCK:
        return Finding("ok", "Mock models answer offline.")
    diagnosis = Diagnosis(spec, environ)
    if not announce:
        return _not_called(diagnosis)
    announce(diagnosis.quote())
    return diagnosis.findings()


def _judge(environ: Mapping[str, str], announce: Announce) -> Finding:
    if judge := judge_settings(environ):
        diagnosis = Diagnosis(judge.spec, judge.environ, thorough=False)
        if announce:
            announce(diagnosis.quote())
        finding = dict(diagnosis.findings())[""] if announce else _not_called(diagnosis)
        return finding._replace(detail=f"{judge.name}. {finding.detail}")
    fix = "To judge scenes, set CUBEMARK_JUDGE_MODEL to a vision model, written as provider/name."
    if model := environ.get("CUBEMARK_JUDGE_MODEL"):
        return Finding("warning", f"{model} has neither a provider nor an address, so scenes are not judged.", fix)
    return Finding("unset", "No judge, so scenes are scored by their layout alone.", fix)


def _not_called(diagnosis: Diagnosis) -> Finding:
    return Finding("ok", f"Set to {diagnosis.access}. Not called.")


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
