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
from cubemark_models.diagnosis import CheckResult, ServerDiagnosis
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
    attempt: Callable[[], CheckResult | Iterator[tuple[str, CheckResult]]]
    """Gives one finding, or several with a title for each."""
    cure: str
    """For when the attempt raises."""


def check_up(
    models: Sequence[ModelSpec | str] = (), *, call: bool = False, announce: Callable[[str], None] = lambda _quote: None
) -> Iterator[tuple[str, CheckResult]]:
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
        yield "settings", CheckResult("failed", detail, "Correct this first: every other check depends on it.")
        return
    redactor = _redactor(environ)
    with platform:
        for check in _checks(platform.runtime, specs, announce if call else None):
            for title, finding in _findings(check):
                name = f"{check.name}: {title}" if title else check.name
                yield name, finding._replace(detail=redactor.message(finding.detail, longest=600))


def _findings(check: Check) -> Iterator[tuple[str, CheckResult]]:
    try:
        found = check.attempt()
        yield from [("", found)] if isinstance(found, CheckResult) else found
    except Exception as error:
        cause = str(error) if isinstance(error, CubemarkError | OSError) else f"{type(error).__name__}: {error}"
        yield "", CheckResult("failed", cause, check.cure)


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


def _settings(environ: Mapping[str, str]) -> CheckResult:
    known = [PREFIX + name.upper() for name in Settings.model_fields]
    for name in sorted(environ.keys() - set(known)):
        if name.startswith(PREFIX) and (close := difflib.get_close_matches(name, known, n=1, cutoff=0.92)):
            return CheckResult("warning", f"{name} is set, but nothing reads it.", f"Rename it {close[0]}.")
    return CheckResult("ok", "The CUBEMARK_* settings are valid.")


def _sandbox(seconds: float) -> CheckResult:
    _, result = run_program(_CUBE, seconds)
    if result.block_count != 27:
        return CheckResult("failed", f"A program that places 27 blocks gave {result.block_count}.", _SANDBOX_CURE)
    with suppress(ProgramFailed):
        run_program(_ENDLESS, seconds=0.25)
    return CheckResult("ok", "It built a program, and stopped an endless one.")


def _database(runtime: Runtime) -> CheckResult:
    database = runtime.database
    database.check_writable()
    return CheckResult("ok", f"{database.name} can be written, and is at revision {database.revision()}.")


def _blobs(runtime: Runtime) -> CheckResult:
    key, data = f"doctor/{secrets.token_hex(8)}", secrets.token_bytes(32)
    runtime.blobs.put(key, data)
    try:
        if runtime.blobs.get(key) != data:
            raise CubemarkError("A blob did not read back as it was written.")
    finally:
        runtime.blobs.delete(key)
    return CheckResult(
        "ok", f"A blob was written, read and deleted in {runtime.settings.blobs_url or runtime.home / 'blobs'}."
    )


def _queue(runtime: Runtime) -> CheckResult:
    runtime.queue.ping()
    counts = runtime.queue.counts()
    if dead := sum(each.dead for each in counts):
        fix = "`cubemark jobs list` gives the reasons, and `cubemark jobs redrive --all` tries them again."
        return CheckResult("warning", f"Jobs that failed for good: {dead:,}.", fix)
    if (wait := max((each.wait_seconds for each in counts), default=0)) > STALLED_SECONDS:
        return CheckResult(
            "warning", f"A job has waited {wait / 60:,.0f} minutes.", "`cubemark serve` starts the workers."
        )
    return CheckResult("ok", f"Jobs waiting: {sum(each.due for each in counts):,}. None has failed for good.")


def _free_space(runtime: Runtime) -> CheckResult:
    folder = next(folder for folder in (runtime.home, *runtime.home.parents) if folder.is_dir())
    free = shutil.disk_usage(folder).free
    detail = f"{free / MEGABYTE / 1000:,.1f} GB in {folder}."
    if free >= LOW_BYTES:
        return CheckResult("ok", detail)
    return CheckResult("failed" if free < FULL_BYTES else "warning", detail, "Free some, or move CUBEMARK_HOME.")


def _viewer() -> CheckResult:
    if missing := [name for name in _BUNDLES if not (STATIC / "dist" / name).is_file()]:
        fix = "In a checkout, run `python hatch_build.py`. Otherwise, reinstall Cubemark."
        return CheckResult("failed", f"Pages cannot draw builds without {' and '.join(missing)}.", fix)
    return CheckResult("ok", "Its scripts are bundled.")


def _is_listed(name: str, environ: Mapping[str, str]) -> bool:
    provider = PROVIDERS[name]
    variables = (*provider.key_variables, f"{name.upper()}_BASE_URL", provider.address_alias)
    return name in _ALWAYS_LISTED or any(environ.get(variable) for variable in variables)


def _provider(name: str, environ: Mapping[str, str]) -> CheckResult:
    try:
        return _provider_access(name, environ)
    except CubemarkError as error:
        if name in _ALWAYS_LISTED:
            raise
        # Other programs read these variables too, so they may not be meant for Cubemark.
        return CheckResult("warning", str(error), f"This matters only for {name}/ models.")


def _provider_access(name: str, environ: Mapping[str, str]) -> CheckResult:
    spec = ModelSpec(model=f"{name}/NAME")
    route = route_of(spec, environ)
    if route.missing_setting:
        return CheckResult("unset", "No address.", f"To run {name}/ models, set {route.missing_setting}.")
    if route.needs_key and not any(environ.get(variable, "").strip() for variable in route.key_variables):
        return CheckResult(
            "unset", "No key.", f"To run {name}/ models, export {route.key_variables[0]} or add it to .env."
        )
    return _not_called(ServerDiagnosis(spec, environ))


def _model(
    spec: ModelSpec, environ: Mapping[str, str], announce: Announce
) -> CheckResult | Iterator[tuple[str, CheckResult]]:
    if split_model(spec.model)[0] == MOCK:
        return CheckResult("ok", "Mock models answer offline.")
    diagnosis = ServerDiagnosis(spec, environ)
    if not announce:
        return _not_called(diagnosis)
    announce(diagnosis.quote())
    return diagnosis.findings()


def _judge(environ: Mapping[str, str], announce: Announce) -> CheckResult:
    if judge := judge_settings(environ):
        diagnosis = ServerDiagnosis(judge.spec, judge.environ, thorough=False)
        if announce:
            announce(diagnosis.quote())
        finding = dict(diagnosis.findings())[""] if announce else _not_called(diagnosis)
        return finding._replace(detail=f"{judge.name}. {finding.detail}")
    fix = "To judge scenes, set CUBEMARK_JUDGE_MODEL to a vision model, written as provider/name."
    if model := environ.get("CUBEMARK_JUDGE_MODEL"):
        return CheckResult("warning", f"{model} has neither a provider nor an address, so scenes are not judged.", fix)
    return CheckResult("unset", "No judge, so scenes are scored by their layout alone.", fix)


def _not_called(diagnosis: ServerDiagnosis) -> CheckResult:
    return CheckResult("ok", f"Set to {diagnosis.access}. Not called.")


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
