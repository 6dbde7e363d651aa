"""Small grid suites whose results can be worked out by eye."""

from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.making import make_suite, make_task
from cubemark_schema.grid.boards import GridReference
from cubemark_tracks.grid.trajectories import Trajectory

PAINTED = {
    "family": "metric_paint",
    "shape": [2, 3],
    "values": [0, 1, 2, 3],
    "initial": [1, 1, 0, 0, 1, 1],
    "events": [{"op": "PAINT", "a": [0, 0], "r": 1, "u": 1, "v": 2}, {"op": "SET", "p": [1, 0], "v": 3}],
}
"""Becomes 2 2 0 / 0 1 1, and then 2 2 0 / 3 1 1."""


def save_grid_suite(runtime, name, trajectories, private=False):
    """`trajectories` maps each task's id to a line like `PAINTED`."""
    tasks = []
    for task_id, line in trajectories.items():
        final = list(Trajectory.from_json(line).final())
        reference = GridReference(trajectory=task_id, workload=None, final=final, **line)
        tasks.append(make_task(task_id, f"The prompt of {task_id}", reference=reference.model_dump()))
    SuiteCatalog(runtime.database).save(make_suite(name, "grid", "For tests.", {}, tasks, private=private))
