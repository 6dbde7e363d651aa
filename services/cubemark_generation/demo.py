"""The demo's builds and scenes, which make the site worth a visit before any model has run."""

from cubemark_generation.runs.plans import make_plan
from cubemark_generation.runs.runner import Runner
from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.tracks.scene import demo as scene_demo
from cubemark_generation.tracks.scene.suites import QUICK_SUITE, load_suite
from cubemark_generation.tracks.voxel import track as voxel
from cubemark_generation.tracks.voxel.suites import DATA
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import CubemarkError
from cubemark_schema.models import ModelSpec
from cubemark_schema.runs import RunOptions


def add_demo(runtime: Runtime) -> None:
    """Build whichever of the demo's entries this home lacks. It casts no votes, and asks no judge."""
    suite = read_suite_file(DATA / "demo" / "suite.yaml", demo=True)
    scene_models = [*_models(scene_demo.DEMO_ENTRANTS), ModelSpec(model="mock/rows")]
    entries = [(suite, _models(voxel.DEMO_ENTRANTS)), (load_suite(QUICK_SUITE), scene_models)]
    plan = make_plan(runtime, entries, RunOptions())
    if not plan.pending:
        return
    report = Runner(runtime, plan, judged=False).run(grace_seconds=1)
    if report.stop_reason == "interrupted":
        raise KeyboardInterrupt
    if report.stop_reason:
        raise CubemarkError(f"Cannot build the demo: {report.stop_detail}")


def _models(names: tuple[str, ...]) -> list[ModelSpec]:
    return [ModelSpec(model=f"mock/{name}", label=f"demo/{name}") for name in names]
