"""An agent that runs elsewhere and sends its tool calls here, one at a time.

Each call is stored as a reply of the case's sample, and the sample is then replayed as any run's is. Nothing is kept in
memory between calls, so any process can take the next one.
"""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sqlmodel import Session, col, func, select

from cubemark_generation.runs.conversations import Buy, StoredConversation
from cubemark_generation.runs.entrants import outside_agents_of, outside_entrant, register
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.plans import Plan, PlannedSample, enrol, plan_for_entrant
from cubemark_generation.runs.rescoring import OutOfReplies, replayed_verdict
from cubemark_generation.runs.run_states import RunStates
from cubemark_generation.tables import AttemptRow, RunRow, RunSampleRow, SampleRow
from cubemark_generation.tracks import generation_part
from cubemark_generation.tracks.scene.episodes import AgentObservation, Briefing
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.scheduler import TakenOver
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput, Conflict, Forbidden, NotFound, TooLarge, Unavailable
from cubemark_schema.formats import counted
from cubemark_schema.keys import Key
from cubemark_schema.models import Prompt, Reply, ToolCall, ToolOutput
from cubemark_schema.runs import RunOptions
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.tracks import track_named

MOST_ARGUMENT_CHARACTERS = 200_000
MOST_SECONDS_PER_CALL = 300
"""An agent's minutes are the gaps between its calls. A longer gap is taken for a pause, and counts only this much."""
MOST_USD = 1_000_000

CaseState = Literal["not started", "in progress", "finished"]

_TRIED_BEFORE = "Some of its cases had already been tried by another outside agent of the same owner."


@dataclass
class OutsideAgent:
    """One agent's work on a scene suite, or on the case `task_id` alone. It has a `key` if it came over HTTP."""

    runtime: Runtime
    found: SuiteWithTasks
    name: str
    task_id: str | None = None
    key: Key | None = None
    on_finish: Callable[[], object] = lambda: None
    """Called when a finished case has been queued for the leaderboards."""
    plan: Plan = field(init=False)

    def __post_init__(self) -> None:
        suite = self.found.suite
        if not track_named(suite.track).uses_tools:
            raise BadInput(
                f"{suite.name} is a {suite.track} suite, which has no tools. Choose a scene suite, such as scene-quick."
            )
        self._team = self.key.name if self.key else None
        options = RunOptions(tasks=[self.task_id[:400]] if self.task_id else [])
        self.plan = plan_for_entrant(self.runtime, self.found, outside_entrant(self.name, self._team), options)
        self._samples = {sample.task.id: sample for sample in self.plan.samples}
        self._ledger = Ledger(self.runtime)
        with self.runtime.database.read() as session:
            self._check_quota(session)
        self._check_not_withdrawn()

    def cases(self) -> dict[str, CaseState]:
        """In the order in which a run takes them."""
        started = select(SampleRow.id, SampleRow.outcome).join(AttemptRow).where(AttemptRow.number == 1)
        with self.runtime.database.read() as session:
            outcomes = dict(session.exec(started.where(SampleRow.model_id == self.plan.entrants[0].id)).all())
        return {
            case: "not started" if sample.id not in outcomes else "finished" if outcomes[sample.id] else "in progress"
            for case, sample in self._samples.items()
        }

    def briefing(self, case: object) -> str:
        """What the built-in agent is told, and how far this agent has come. Reading it uses no budget."""
        sample = self._unfinished(case)
        briefing = Briefing.of(self.found.suite.conditions, sample.task)
        text = f"{briefing.instructions}\n\n{briefing.request}"
        if used := len(self._ledger.paid_replies(sample.id)):
            text += (
                f"\n\nThat was at the start. You have since used {used} of those tool calls, "
                "and the scene is as you left it. Go on from there."
            )
        return text

    def call(self, case: object, tool: str, arguments: JsonObject) -> AgentObservation:
        """Store a call of one of an episode's tools, and carry it out."""
        call = ToolCall(name=tool, arguments=json.dumps(arguments))
        if len(call.arguments) > MOST_ARGUMENT_CHARACTERS:
            raise TooLarge(f"A call may have {MOST_ARGUMENT_CHARACTERS:,} characters. Send the program in parts.")
        sample = self._unfinished(case)
        self._check_not_withdrawn()
        self._enrol(sample)
        while True:
            try:
                return self._carry_out(sample, call)
            except TakenOver:
                # Another connection stored a call first, so this call comes after that one.
                continue

    def report_cost(self, usd: object) -> int:
        """Share a cost evenly among the finished cases, in place of any earlier figure. Returns how many they are."""
        if isinstance(usd, bool) or not isinstance(usd, int | float) or not 0 <= usd <= MOST_USD:
            raise BadInput(f"Give the cost as a number of US dollars, from 0 to {MOST_USD:,}.")
        self._check_not_withdrawn()
        finished = {self._samples[case].id: case for case, state in self.cases().items() if state == "finished"}
        if not finished:
            raise BadInput(f"{self.plan.runs[0].label} has finished no case. Give the cost after the work.")
        for sample_id, case in finished.items():
            self._ledger.set_cost(sample_id, usd / len(finished))
            conversation = StoredConversation(self._ledger, self.runtime.blobs, sample_id, _no_call)
            suite, task = self.found.suite, self._samples[case].task
            verdict = generation_part(suite.track).solve(self.runtime, suite.conditions, task, conversation)
            self._ledger.finish(sample_id, suite.track, verdict, len(conversation.replies), redo=True)
        self.on_finish()
        return len(finished)

    def _unfinished(self, case: object) -> PlannedSample:
        case = self.task_id if case is None else case
        if not isinstance(case, str) or case not in self._samples:
            raise NotFound(f"Give `case` as an id from list_cases, such as {next(iter(self._samples))!r}.")
        sample = self._samples[case]
        with self.runtime.database.read() as session:
            if session.scalar(select(SampleRow.outcome).where(SampleRow.id == sample.id)):
                raise _finished(sample)
        return sample

    def _other_agents(self, session: Session) -> set[str]:
        return outside_agents_of(session, self._team) - {self.plan.runs[0].entrant.id}

    def _check_quota(self, session: Session) -> None:
        if self.key and (others := len(self._other_agents(session))) >= self.key.agents:
            raise Forbidden(
                f"This key may enter {counted(self.key.agents, 'outside agent')}. "
                f"The operator allows this one with `cubemark keys set {self.key.id} --agents {others + 1}`."
            )

    def _check_not_withdrawn(self) -> None:
        runs = select(RunRow.id).filter_by(
            model_id=self.plan.entrants[0].id, conditions_hash=self.found.suite.conditions_hash
        )
        with self.runtime.database.read() as session:
            if run_id := session.scalar(runs.where(col(RunRow.withdrawn_at).is_not(None)).limit(1)):
                raise Forbidden(f"The operator has withdrawn this agent's run {run_id}. Enter under another name.")

    def _enrol(self, sample: PlannedSample) -> None:
        """Nothing is stored until an agent's first call, so a client that only connects leaves no entrant behind."""
        with self.runtime.database.read() as session:
            is_enrolled = session.get(RunSampleRow, (sample.run.id, sample.id)) is not None
            others = self._other_agents(session)
            theirs = select(SampleRow.id).join(AttemptRow).where(col(SampleRow.model_id).in_(others))
            was_tried = session.scalar(theirs.where(SampleRow.task_hash == sample.task.hash).limit(1)) is not None
        if not is_enrolled:
            # In one transaction, so that agents that start at once cannot all take a team's last place.
            with self.runtime.database.write() as session:
                self._check_quota(session)
                register(session, sample.run.entrant)
            enrol(self.runtime, self.plan)
        states = RunStates(self.runtime.database, [sample.run.id], time.time())
        states.active_until(time.time() + MOST_SECONDS_PER_CALL)
        states.add_warnings(sample.run.id, [_TRIED_BEFORE] * was_tried)

    def _carry_out(self, sample: PlannedSample, call: ToolCall) -> AgentObservation:
        suite, stored = self.found.suite, list[Reply]()

        def next_reply(prompt: Prompt, number: int) -> Reply:
            if stored:
                raise OutOfReplies
            stored.append(self._store(sample, number, prompt, call))
            return stored[0]

        conversation = _LatestCallConversation(self._ledger, self.runtime, sample.id, next_reply)
        try:
            verdict = replayed_verdict(self.runtime, suite.track, suite.conditions, sample.task, conversation)
        except Unavailable as error:
            if not stored:
                raise
            raise Unavailable(f"{error} Do not repeat this call: it is stored, and runs before your next.") from error
        if verdict and conversation.finish(suite.track, verdict):
            self.on_finish()
        if not stored:
            raise _finished(sample)
        ended = "\nThat ends the case. list_cases shows whether others are left." if verdict else ""
        return AgentObservation.of(conversation.output, ended, failed=conversation.failed)

    def _store(self, sample: PlannedSample, number: int, prompt: Prompt, call: ToolCall) -> Reply:
        latest = select(func.max(AttemptRow.answered_at)).where(AttemptRow.sample_id == sample.id)
        with self.runtime.database.begin() as transaction:
            if not self._ledger.is_free_for(transaction, sample.id, number):
                raise TakenOver
            now = time.time()
            seconds = min(max(now - (transaction.scalar(latest) or now), 0), MOST_SECONDS_PER_CALL)
            reply = Reply(
                text="", tool_calls=(call,), ending="complete", usage=None, cost_usd=None, seconds=seconds, sent={}
            )
            return self._ledger.keep(sample.id, number, sample.run.id, prompt, reply, transaction, 0)


class _LatestCallConversation(StoredConversation):
    """A conversation that keeps what came of its latest call."""

    def __init__(self, ledger: Ledger, runtime: Runtime, sample_id: str, buy: Buy) -> None:
        super().__init__(ledger, runtime.blobs, sample_id, buy)
        self.output, self._work = ToolOutput(text=""), b"{}"

    @property
    def failed(self) -> bool:
        return bool(json.loads(self._work).get("failed"))

    def told(self, outputs: Sequence[ToolOutput]) -> None:
        self.output = outputs[-1]

    def remember(self, work: Callable[[], bytes]) -> bytes:
        self._work = super().remember(work)
        return self._work


def _no_call(_prompt: Prompt, _number: int) -> Reply:
    raise Conflict("A finished case no longer ends where it did. Rescore its run with `cubemark runs rescore`.")


def _finished(sample: PlannedSample) -> Conflict:
    return Conflict(f"{sample.task.id} is finished, and cannot be tried again. list_cases shows what is left.")
