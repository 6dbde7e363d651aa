"""The sandbox service's client."""

import random
import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import ClassVar

import httpx

from cubemark_runtime.clients.base import ServiceClient, read_reply
from cubemark_schema.base import ShapeT
from cubemark_schema.errors import Unavailable
from cubemark_schema.sandbox import BuildRequest, BuildResponse, ProgramFailed, check_length
from cubemark_schema.scene.scenes import EditRequest, EditResult
from cubemark_schema.voxel.builds import VoxelResult


class SandboxClient(ServiceClient):
    service = "sandbox"
    # A program may be allowed 60 s, with 20 s before it and 20 s after. Its result then has to be checked.
    slow_paths: ClassVar[Mapping[str, float]] = {"/internal/builds": 180, "/internal/scene-edits": 180}

    def build(self, request: BuildRequest, patience: float = 600) -> tuple[VoxelResult, bytes]:
        """Run a program, and return its result and its build as .cubes.

        Raises `ProgramFailed` for a fault of the program, and `Unavailable` if the sandbox is still full after
        `patience` seconds.
        """
        answer = self._run("/internal/builds", request, BuildResponse, patience)
        return answer.result, answer.cubes

    def edit_scene(self, request: EditRequest, patience: float = 600) -> EditResult:
        """Run a program on a scene. It raises as `build` does."""
        return self._run("/internal/scene-edits", request, EditResult, patience)

    def _run(self, path: str, request: BuildRequest | EditRequest, answer: type[ShapeT], patience: float) -> ShapeT:
        check_length(request.code)
        deadline = time.monotonic() + patience
        while (response := self.send("POST", path, request)).is_error:
            error = _program_failure(response) or self.error_from(response)
            if not isinstance(error, Unavailable) or time.monotonic() + error.retry_after > deadline:
                raise error
            # Callers that were turned away together would otherwise come back together.
            time.sleep(error.retry_after * random.uniform(1, 1.5))
        return read_reply(answer, response.content)


def _program_failure(response: httpx.Response) -> ProgramFailed | None:
    if response.status_code != HTTPStatus.UNPROCESSABLE_ENTITY:
        return None
    problem = response.json()
    if problem["code"] != ProgramFailed.code:
        return None
    return ProgramFailed(problem["name"], problem["detail"], problem["line"])
