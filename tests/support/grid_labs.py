"""A small grid set in the released layout, and runs on it."""

import json

from cubemark.running import carry_out, plan_runs
from cubemark_generation.runs.runner import Runner, Watcher
from cubemark_schema.runs import RunOptions
from cubemark_tracks.grid.instances import instances
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_tracks.grid.worlds import World

WORLD = World((4, 4), (0, 1, 2, 3))


def small_instances(source="secret", lengths=(0, 1, 8)):
    """Three trajectories. Each starts with one cell, and its event t fills cell t, so copying misses T cells."""
    found = []
    for value in (1, 2, 3):
        events = tuple({"op": "SET", "p": list(WORLD.coordinate(cell)), "v": value} for cell in range(1, 16))
        trajectory = Trajectory(f"main:{source}/{value}", "metric_paint", WORLD, (value, *[0] * 15), events, 5)
        found += instances(trajectory, lengths)
    return found


def write_set(folder, source="secret", lengths=(0, 1, 8)):
    rows = [
        {
            "public_id": instance.id,
            "public_trajectory_id": instance.trajectory.id,
            "in_main": True,
            "in_workload": False,
            "prompt": f"Its own prompt for {instance.id}",
            "instance_json": json.dumps(instance.instance_json()),
            "reference_json": json.dumps(instance.reference_json()),
        }
        for instance in small_instances(source, lengths)
    ]
    (folder / "data").mkdir(parents=True)
    (folder / "data" / "benchmark.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def write_grid_suite(folder, name="small", source="secret", lengths=(0, 1, 8), **keys):
    if not (folder / source).exists():
        write_set(folder / source, source, lengths)
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"track": "grid", "data": source, **keys}))
    return path


def run_models(platform, suite, *models, **options):
    plan = plan_runs(platform.runtime, [suite], models, RunOptions(**options))
    return carry_out(platform, Runner(platform.runtime, plan), Watcher(), 1).runs
