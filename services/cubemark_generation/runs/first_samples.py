"""Noticing that a server turns away every request of a run, which is a fault of the set-up and not of the model."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cubemark_generation.runs.conversations import explanation
from cubemark_generation.runs.plans import Plan, PlannedRun, PlannedSample
from cubemark_models.errors import ModelUnusable
from cubemark_schema.models import Reply

FIRST_SAMPLES = 5

_SYMPTOM_AND_CURE = {
    "context_overflow": ("did not fit its context window", "Give the server a larger context window"),
    "refused": ("were all refused before the model wrote anything", "Check the server's filter and the account"),
    "empty": ("all came back with nothing in them", "Check the model's name, its settings and the server's log"),
}


def turned_away(reply: Reply) -> bool:
    """Whether there is no sign that the model saw the whole request and worked on it."""
    worked = reply.text or reply.reasoning or reply.tool_calls or (reply.usage and reply.usage.output)
    return reply.ending == "context_overflow" or (reply.ending in _SYMPTOM_AND_CURE and not worked)


class FirstSamples:
    """Watches each run until its model gives a reply of its own. Any thread may use it.

    A server turns a request away far sooner than it answers one, so the test is on the first samples in the order of
    work, and not on the first to end.
    """

    def __init__(self, plan: Plan) -> None:
        self._pending = plan.pending
        self._of_run: dict[str, list[PlannedSample]] = defaultdict(list)
        for sample in self._pending:
            self._of_run[sample.run.id].append(sample)
        self._working = {sample.run.id for sample in plan.samples if sample.finished}
        # One sample alone cannot show that the set-up is broken.
        self._working |= {run_id for run_id, samples in self._of_run.items() if len(samples) == 1}
        self._broken: set[str] = set()
        self._endings: dict[str, str] = {}
        self._hurried: list[PlannedSample] = []
        self._deciding = threading.Lock()

    def in_order(self) -> Iterator[PlannedSample]:
        """Yield each pending sample once. A run whose first prompts were too long has its shortest tried next."""
        started = set()
        for following in self._pending:
            while following.id not in started:
                sample = self._hurried.pop() if self._hurried else following
                if sample.id not in started:
                    started.add(sample.id)
                    yield sample

    def saw(self, run: PlannedRun, reply: Reply) -> None:
        if not turned_away(reply):
            self._working.add(run.id)

    def is_working(self, run: PlannedRun) -> bool:
        """Whether the model has given a reply of its own, even one that arrived after the run was found broken."""
        return run.id in self._working

    def is_broken(self, run: PlannedRun) -> bool:
        return run.id in self._broken

    def ended(self, sample: PlannedSample, last: Reply) -> None:
        """Take note of a sample that was turned away. Raises if that shows its run's set-up to be broken."""
        run, samples = sample.run, self._of_run[sample.run.id]
        first = samples[:FIRST_SAMPLES]
        with self._deciding:
            self._endings[sample.id] = last.ending
            if self.is_working(run) or any(self._endings.get(each.id) != last.ending for each in first):
                return
            if last.ending == "context_overflow" and (shortest := _shortest(samples)).id not in self._endings:
                self._hurried.append(shortest)
                return
            self._broken.add(run.id)
        what, cure = _SYMPTOM_AND_CURE[last.ending]
        words = f" {explanation(last)}".rstrip()
        raise ModelUnusable(
            f"The first {len(first)} samples of {run.label} on {run.suite.name} {what}, so none is scored.{words} "
            f"{cure}, then repeat the command."
        )


def _shortest(samples: Sequence[PlannedSample]) -> PlannedSample:
    return min(samples, key=lambda sample: len(sample.task.prompt))
