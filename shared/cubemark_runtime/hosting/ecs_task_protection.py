"""Asking ECS not to stop this task while it works. Fargate gives 120 s after SIGTERM, and a model call takes longer."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import structlog

log = structlog.get_logger()

EXPIRY_MINUTES = 15
"""So that a task which hangs is not protected for long."""
REVIEW_SECONDS = 30
_RENEW_SECONDS = EXPIRY_MINUTES * 60 / 3


class TaskProtection:
    """Protection outlasts a job until the next review, so a stream of short jobs costs one request, not two each."""

    def __init__(self, agent_uri: str, review_seconds: float = REVIEW_SECONDS) -> None:
        self._url = f"{agent_uri}/task-protection/v1/state"
        self._review_seconds = review_seconds
        self._lock = threading.Lock()
        self._holders = 0
        self._reviewing = False

    @contextmanager
    def held(self) -> Iterator[None]:
        """A refusal is logged, and the work goes on."""
        with self._lock:
            self._holders += 1
            if not self._reviewing:
                self._reviewing = True
                threading.Thread(target=self._review, args=[self._ask(True)], name="protection", daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1

    def _review(self, renew_at: float) -> None:
        while True:
            time.sleep(self._review_seconds)
            with self._lock:
                if not self._holders:
                    self._ask(False)
                    self._reviewing = False
                    return
                if time.monotonic() >= renew_at:
                    renew_at = self._ask(True)

    def _ask(self, protected: bool) -> float:
        """Returns when to ask again."""
        state = {"ProtectionEnabled": protected} | ({"ExpiresInMinutes": EXPIRY_MINUTES} if protected else {})
        try:
            answer = httpx.put(self._url, json=state, timeout=5, trust_env=False).json()
        except (httpx.HTTPError, ValueError) as error:
            answer = {"error": str(error)}
        # A refusal can come with status 200, as `failure` in place of `protection`.
        if "protection" not in answer:
            log.warning("could not change task protection", answer=answer)
            return 0
        return time.monotonic() + _RENEW_SECONDS
