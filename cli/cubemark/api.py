"""The functions of the public Python API. Like the command, they keep state in `CUBEMARK_HOME` and read `.env`."""

from collections.abc import Sequence
from pathlib import Path

from cubemark.display.progress import Progress
from cubemark.exporting import scored_results, select_all
from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs, raise_if_failed
from cubemark.voxel.building import build_file, build_text
from cubemark.voxel.saving import check_output, save
from cubemark_generation.local import Runner, Watcher
from cubemark_generation.local import estimate as estimate_plan
from cubemark_schema.base import checked
from cubemark_schema.comparisons import Comparison
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from cubemark_schema.runs import DEFAULT_CONCURRENCY, Estimate, Result, RunOptions, RunReport
from cubemark_schema.voxel.builds import DEFAULT_GRID, DEFAULT_PALETTE, PaletteName, VoxelConditions, VoxelResult
from cubemark_schema.voxel.exports import ExportedFile, ExportOptions

Suites = str | Path | Sequence[str | Path]
Models = str | ModelSpec | Sequence[str | ModelSpec]


def run(
    suites: Suites,
    models: Models,
    *,
    limit: int | None = None,
    tasks: str | Sequence[str] = (),
    repeats: int = 1,
    budget_usd: float | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    fresh: bool = False,
    batch: bool = False,
    data: str | Path | None = None,
    quiet: bool = False,
) -> RunReport:
    """Evaluate models on suites, as `cubemark run` does. Calling it again continues, and buys no reply twice.

    Args:
        suites: Suites' names, or paths of suite files.
        models: Each is `provider/name`, or a `ModelSpec` with settings.
        limit: Take only the first tasks of each suite, in its fixed, stratified order.
        tasks: Take only the tasks with these ids.
        repeats: Samples for each task.
        budget_usd: The most that this call may spend. On reaching it, the report's `stop_reason` is `budget`.
        concurrency: Calls in flight to each provider.
        fresh: Draw new samples instead of continuing.
        batch: Use the providers' batch APIs, which cost half and can take a day.
        data: A grid set to run with its own prompts, selected as the named grid suites select ours.
        quiet: Show no progress.

    Raises:
        CubemarkError: The run could not start or go on. Replies so far are kept, unless it says otherwise.
    """
    options = checked(
        RunOptions,
        limit=limit,
        tasks=_tasks(tasks),
        repeats=repeats,
        budget_usd=budget_usd,
        concurrency=concurrency,
        fresh=fresh,
        batch=batch,
    )
    with Platform() as platform:
        plan = plan_runs(platform.runtime, _suites(suites), _models(models), options, data=data)
        runner = Runner(platform.runtime, plan)
        report = carry_out(platform, runner, Watcher() if quiet else Progress(runner.plan))
    raise_if_failed(report)
    return report


def estimate(
    suites: Suites,
    models: Models,
    *,
    limit: int | None = None,
    tasks: str | Sequence[str] = (),
    repeats: int = 1,
    fresh: bool = False,
    batch: bool = False,
    data: str | Path | None = None,
) -> Estimate:
    """The calls that `run` would make, and the range of their cost. It calls nothing."""
    options = checked(RunOptions, limit=limit, tasks=_tasks(tasks), repeats=repeats, fresh=fresh, batch=batch)
    with Platform() as platform:
        plan = plan_runs(platform.runtime, _suites(suites), _models(models), options, data=data)
        return estimate_plan(platform.runtime, plan)


def build(
    file: str | Path | None = None,
    *,
    text: str | None = None,
    grid: int | None = None,
    palette: PaletteName | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
) -> VoxelResult:
    """Run a voxel program in the sandbox, as `cubemark build` does, and describe its build.

    Args:
        file: Holds a program, a tool call, a model's reply or build JSON.
        text: The same, in place of a file.
        grid: Cells on each side. By default what the text states, or else 256.
        palette: Likewise. By default `simple`.
        seed: By default the tool call's, else one is chosen and reported.
        out: Also write the build to this file, in the format that its suffix names.

    Raises:
        BadInput: There is no program, or it failed. The message gives its line.
    """
    checked(VoxelConditions, grid=DEFAULT_GRID if grid is None else grid, palette=palette or DEFAULT_PALETTE)
    if out is not None:
        check_output(Path(out), Path(file or ""))
    if file is not None and text is None:
        built, result = build_file(Path(file), grid, palette, seed)
    elif text is not None and file is None:
        built, result = build_text(text, grid, palette, seed)
    else:
        raise BadInput("Give build() either a file or text=.")
    if out is not None:
        return result.model_copy(update={"warnings": result.warnings + save(built, Path(out)).warnings})
    return result


def export(
    file: str | Path, out: str | Path, *, version: int | None = None, mm: float | None = None, size: int | None = None
) -> ExportedFile:
    """Write a build in the format that the suffix of `out` names, as `cubemark export` does.

    Args:
        file: Holds build JSON or .cubes, or anything else that `build` reads.
        out: Ends in .schem, .glb, .stl, .vox, .json, .png, .gif or .cubes.
        version: For .schem, the Sponge version: 3, or 2 for older WorldEdit.
        mm: For .stl, the longest side in millimetres. By default a block is 1 mm.
        size: For .png and .gif, the width in pixels.

    Raises:
        BadInput: The build cannot be read, or is too intricate for the format.
    """
    options = checked(ExportOptions, version=version, mm=mm, size=size)
    check_output(Path(out), Path(file), options)
    built, result = build_file(Path(file))
    saved = save(built, Path(out), options)
    return saved.model_copy(update={"warnings": result.warnings + saved.warnings})


def load_results(suite: str | None = None, model: str | None = None, *, replies: bool = False) -> list[Result]:
    """A row for each sample, with its score, newest run first, as `cubemark runs export` writes them.

    Args:
        suite: Only this suite's.
        model: Only this model's, by its label.
        replies: Fill in each row's `attempts`, with prompts and raw replies.
    """
    with Platform() as platform:
        return list(scored_results(platform.runtime, select_all(platform.runtime, suite, model), replies=replies))


def compare(a: str, b: str, *, suites: str | Sequence[str] = (), judge: str | None = None) -> Comparison:
    """Whether model `a` is better than model `b`, suite by suite, as `cubemark compare` says. It calls no model.

    Args:
        a: A model's label, as on the leaderboards.
        b: Another's.
        suites: Only these. By default, every suite that both have run.
        judge: On the scene track, a judge's name or id. By default, the one that has scored most.

    Raises:
        BadInput: A model is unknown, or the two have no task in common.
    """
    from cubemark import comparing

    with Platform() as platform:
        return comparing.compare(platform, a, b, [suites] if isinstance(suites, str) else suites, judge)


def _suites(suites: Suites) -> Sequence[str | Path]:
    return [suites] if isinstance(suites, str | Path) else suites


def _tasks(tasks: str | Sequence[str]) -> list[str]:
    return [tasks] if isinstance(tasks, str) else list(tasks)


def _models(models: Models) -> Sequence[str | ModelSpec]:
    return [models] if isinstance(models, str | ModelSpec) else models
