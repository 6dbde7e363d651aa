"""`cubemark scene score`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cubemark.commands.options import OutOption
from cubemark.commands.scene.build import open_task
from cubemark.gc_tuning import gc_paused
from cubemark.outputs import check_writable, write
from cubemark.terminal import JsonFlag, json_text, note, print_json, warn
from cubemark_export import local as export
from cubemark_schema.errors import BadInput
from cubemark_scoring import local as scoring

if TYPE_CHECKING:
    from cubemark_tracks.scene.code4scene.case import Case

_OFFLINE = "or score offline with --judge recorded or --judge none."


class Mode(StrEnum):
    live = "live"
    recorded = "recorded"
    none = "none"


class Rules(StrEnum):
    code4scene = "code4scene"
    cubemark = "cubemark"


def score(
    bundle: Annotated[Path, typer.Argument(metavar="BUNDLE", help="An evidence bundle: a folder or a zip.")],
    task: Annotated[Path | None, typer.Option(metavar="TASK.yaml", help="The task. A live judge needs it.")] = None,
    rules: Annotated[Rules, typer.Option(help="Ours need a bundle from `scene build`.")] = Rules.code4scene,
    judge: Annotated[Mode, typer.Option(help="Ask a judge, use the stored verdicts, or use neither.")] = Mode.live,
    no_vlm: Annotated[bool, typer.Option("--no-vlm", help="The same as `--judge none`.", hidden=True)] = False,
    no_verify: Annotated[bool, typer.Option("--no-verify", help="Do not compare files with their hashes.")] = False,
    output: OutOption = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also explain the score in a page.")] = None,
    judge_base_url: Annotated[
        str | None, typer.Option("--judge-base-url", "--vlm-base-url", metavar="URL", help="The judge's server.")
    ] = None,
    judge_model: Annotated[
        str | None,
        typer.Option("--judge-model", "--vlm-model", metavar="NAME", help="The judge's name on that server."),
    ] = None,
    judge_repeats: Annotated[int, typer.Option(min=1, max=24, metavar="N", help="Judge N times, and compare.")] = 1,
    overview_only: Annotated[bool, typer.Option("--overview-only", help="Ask the judge about no requirement.")] = False,
    verdicts: Annotated[
        Path | None, typer.Option(metavar="RECORD.json", help="Score offline with the verdicts in an earlier record.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a Code4Scene evidence bundle, and print its record as JSON.

    The judge is any vision model: set `CUBEMARK_JUDGE_MODEL` to provider/name, or to its name on the server at
    `CUBEMARK_JUDGE_BASE_URL`, or use Code4Scene's variables. If it fails, it exits 1 with the case unresolved;
    the same command then pays only for what is missing.

    Example: `cubemark scene score my-bundle --task task.yaml --judge recorded --report score.html`
    """
    from cubemark_tracks.scene.code4scene.case import Case

    live = judge is Mode.live and not no_vlm and not verdicts
    if not live and (judge_repeats > 1 or overview_only):
        raise BadInput("--judge-repeats and --overview-only need a live judge. Leave them out, or use --judge live.")
    if verdicts and (no_vlm or judge is Mode.none):
        raise BadInput("--verdicts uses a judge's verdicts, and --judge none uses none. Leave one out.")
    if rules is Rules.cubemark and (report or verdicts or overview_only or judge_repeats > 1):
        raise BadInput("--report, --verdicts, --overview-only and --judge-repeats go only with Code4Scene's rules.")
    for path in (output, report):
        check_writable(path, bundle, bundle / "bundle.json", task, verdicts)

    with gc_paused():
        read = scoring.read_bundle(bundle, verify=not no_verify)
    opened = open_task(task) if task else None
    if rules is Rules.cubemark:
        ask = (lambda: _judge(judge_base_url, judge_model)) if live else None
        _hand_over(
            scoring.own_record(bundle, read.evidence.manifest, opened, ask, export.render_views), output, as_json
        )
        return
    given = opened.task if opened else None
    requirements = opened.requirements if opened and (live or verdicts or report) else None
    case = Case(read.evidence, given, requirements)

    if live and case.integrity["valid"]:
        if not given:
            raise BadInput(f"A live judge needs the scene's description. Give --task TASK.yaml, {_OFFLINE}")
        record = _judged(case, read.views, _judge(judge_base_url, judge_model), judge_repeats, overview_only, output)
    elif verdicts:
        record = _replayed(case, read.views, verdicts)
    else:
        record = case.record("none" if no_vlm else judge.value)
    _hand_over(record, output, as_json)
    if given and case.manifest.task.sha256 not in (None, given.sha256):
        warn(f"The bundle was made for a task file with another hash than {task}.")
    if report:
        from cubemark.reports.scene import scene_report

        write(report, scene_report(case, record, read.views))


def _judge(base_url: str | None, model: str | None) -> "scoring.Judge":
    from cubemark_runtime.settings import load_settings, read_environment
    from cubemark_runtime.storage.blobs import Blobs

    environ = read_environment()
    if not (settings := scoring.judge_settings(environ, base_url, model)):
        raise BadInput(
            "No judge is set. Set CUBEMARK_JUDGE_MODEL to provider/name, or CUBEMARK_JUDGE_BASE_URL to a server "
            f"(CODE4SCENE_VLM_MODEL and CODE4SCENE_VLM_BASE_URL work too), {_OFFLINE}"
        )
    return scoring.Judge(
        settings, Blobs(Path(environ.get("CUBEMARK_JUDGE_CACHE") or load_settings(environ).home / "cache"))
    )


def _judged(
    case: "Case", views: list[bytes], judge: "scoring.Judge", repeats: int, overview_only: bool, output: Path | None
) -> dict[str, Any]:

    if not views:
        warn("The bundle does not have exactly four overview views, so the judge was not asked.")
    try:
        record = scoring.judged_record(case, views, judge, repeats=repeats, overview_only=overview_only)
    except scoring.JudgeFailed as error:
        kept = output is not None and output.is_file() and output.stat().st_size > 0
        if not kept:
            _hand_over(case.unresolved(judge.name, str(error)), output, as_json=False)
        left = f" {output} is as it was." if kept else ""
        raise scoring.JudgeFailed(
            f"The case is unresolved: {error} The answers so far are kept for a retry.{left}"
        ) from None
    if judged := record["judge"]:
        spent = "an unknown sum" if judged["spent_usd"] is None else f"${judged['spent_usd']:.4f}"
        note(f"Judged by {judge.name}, spending {spent}.")
        if spread := judged.get("repeats"):
            scores, unstable = spread["score"]["values"], len(spread["unstable_verdicts"])
            note(f"In {repeats} repeats the score ran from {min(scores)} to {max(scores)}; {unstable} verdicts varied.")
    return record


def _replayed(case: "Case", views: list[bytes], path: Path) -> dict[str, Any]:
    from cubemark_schema.text.reading import read_bytes

    return scoring.replayed_record(
        case, views, scoring.parse_json(read_bytes(path, scoring.MAX_JSON_BYTES), str(path)), str(path)
    )


def _hand_over(record: dict[str, Any], output: Path | None, as_json: bool) -> None:
    if output:
        write(output, json_text(record))
    if as_json or not output:
        print_json(record)
