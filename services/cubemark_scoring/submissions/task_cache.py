"""A cache of the tasks of the suites that submissions are sent for."""

import threading
from collections.abc import Mapping

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import BadInput
from cubemark_schema.suites import Suite, Task

KEPT_SUITES = 4


class WrongFingerprint(BadInput):
    code = "wrong_fingerprint"

    def __init__(self, suite: Suite) -> None:
        super().__init__(
            f"That is not the fingerprint of {suite.name}, which is now {suite.fingerprint}. Fetch the tasks again "
            f"from /api/v1/suites/{suite.name}/tasks, answer those that changed, and send their fingerprint."
        )


class TaskCache:
    """Tasks run to megabytes, so only the last few suites' are kept."""

    def __init__(self, runtime: Runtime) -> None:
        self._generation = runtime.client(GenerationClient)
        self._kept: dict[str, dict[str, Task]] = {}
        self._lock = threading.Lock()

    def load(self, name: str, fingerprint: str) -> tuple[Suite, Mapping[str, Task]]:
        """Return a suite and its tasks by id. Raises `WrongFingerprint` if the suite has changed."""
        suite = self._generation.describe_in_full(name)
        with self._lock:
            if suite.fingerprint == fingerprint and fingerprint not in self._kept:
                found = self._generation.suite(name)
                suite = found.suite
                self._kept = dict(list(self._kept.items())[1 - KEPT_SUITES :])
                self._kept[suite.fingerprint] = {task.id: task for task in found.tasks}
            if suite.fingerprint != fingerprint:
                raise WrongFingerprint(suite)
            return suite, self._kept[fingerprint]
