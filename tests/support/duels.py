"""Two models' voxel builds, put straight into an arena."""

from datetime import UTC, datetime

from cubemark.voxel.building import build_text
from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.files import read_suite_file
from cubemark_runtime.storage.builds import build_key, make_alias
from cubemark_schema.samples import SampleFinished
from cubemark_tracks.voxel import codec
from cubemark_voting.entries import EntryStore
from tests.support.labs import write_suite


def tower_json(height, block="stone"):
    box = f'{{"x1": 0, "y1": 0, "z1": 0, "x2": 3, "y2": {height}, "z2": 3, "type": "{block}"}}'
    return f'{{"version": "1.0", "boxes": [{box}], "blocks": []}}'


def add_suite(runtime, folder, count, **keys):
    found = read_suite_file(write_suite(folder, count, **keys))
    SuiteCatalog(runtime.database).save(found)
    return found


def enter_towers(runtime, found, model, heights, provenance="official"):
    """A tower for each of the first tasks, or a failure for None. Returns the towers' blind addresses."""
    urls = set()
    for task, height in zip(found.tasks, heights, strict=False):
        result = None
        if height:
            build, result = build_text(tower_json(height), 64, "simple", None)
            runtime.blobs.put(build_key(result.build_id), codec.encode(build))
            urls.add(f"/api/v1/builds/{make_alias(runtime.sealer, result.build_id)}.cubes")
        sample = SampleFinished(
            sample_id=f"{model} {task.id}",
            track="voxel",
            conditions_hash=found.suite.conditions_hash,
            task_hash=task.hash,
            model=model,
            provenance=provenance,
            repeat=0,
            outcome="succeeded" if height else "invalid",
            failure=None,
            attempts=1,
            result=result and result.model_dump(mode="json"),
            cost_usd=0,
            finished_at=datetime.now(UTC),
        )
        EntryStore(runtime.database).enter(sample)
    return urls
