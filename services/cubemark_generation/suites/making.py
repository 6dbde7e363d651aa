"""Making suites: hashes, fingerprints and the order in which tasks are taken."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from cubemark_schema.base import JsonObject, content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.suites import Suite, SuiteWithTasks, Task


def make_task(task_id: str, prompt: str, stratum: str = "", reference: JsonObject | None = None) -> Task:
    reference = reference or {}
    task_hash = content_hash({"prompt": prompt, "reference": reference})
    return Task(id=task_id, hash=task_hash, prompt=prompt, stratum=stratum, reference=reference)


def make_suite(
    name: str,
    track: str,
    description: str,
    conditions: JsonObject,
    tasks: Sequence[Task],
    *,
    private: bool = False,
    demo: bool = False,
) -> SuiteWithTasks:
    _refuse_repeats(tasks)
    conditions_hash = content_hash({"track": track, "conditions": conditions})
    suite = Suite(
        name=name,
        track=track,
        description=description,
        conditions=conditions,
        conditions_hash=conditions_hash,
        fingerprint=content_hash({"conditions": conditions_hash, "tasks": {task.id: task.hash for task in tasks}}),
        task_count=len(tasks),
        private=private,
        demo=demo,
    )
    return SuiteWithTasks(suite=suite, tasks=list(tasks))


def stratified(tasks: Sequence[Task]) -> list[Task]:
    """One task from each stratum in turn, so that any first few are a fair miniature of the suite."""
    strata = defaultdict(list)
    for task in tasks:
        strata[task.stratum].append(task)
    return [task for turn in zip_longest(*strata.values()) for task in turn if task]


def _refuse_repeats(tasks: Sequence[Task]) -> None:
    hashes = Counter(task.hash for task in tasks)
    ids = Counter(task.id for task in tasks)
    for task in tasks:
        if hashes[task.hash] > 1:
            raise BadInput(f"The prompt {task.prompt[:60]!r} is there twice. Keep one; --repeats draws more samples.")
        if ids[task.id] > 1:
            raise BadInput(f"Two tasks have the id {task.id!r}. Give each its own.")
