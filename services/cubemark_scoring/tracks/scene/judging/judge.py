"""A vision model as judge: pictures and some claims in, verdicts and their cost out."""

import hashlib
import json
import re
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from contextvars import copy_context
from functools import partial
from itertools import permutations
from typing import Any, Protocol

from pydantic import BaseModel, ValidationError

from cubemark_models.client import CostMeter, connect
from cubemark_models.errors import RequestRefused
from cubemark_models.prices import price_of
from cubemark_schema.base import content_hash, explain
from cubemark_schema.errors import BadInput, CubemarkError, Interrupted, Unavailable
from cubemark_schema.models import ModelSpec, Picture, Prompt, Reply
from cubemark_schema.scene.judging import Claim, ClaimVerdict, JudgeCall, Judgement, OverviewJudgement
from cubemark_schema.totals import total_usage, total_usd
from cubemark_scoring.tracks.scene.judging.pictures import CloseUps
from cubemark_scoring.tracks.scene.judging.questions import (
    BUNDLE_PROTOCOL,
    PROTOCOL,
    ClaimForm,
    Form,
    OverviewForm,
    Question,
    StructureForm,
    claim_question,
    overview_question,
    structure_question,
)
from cubemark_scoring.tracks.scene.judging.settings import JudgeSettings
from cubemark_scoring.tracks.scene.views import VIEW_COUNT, picture_of, plain_pictures
from cubemark_tracks.scene.cameras import MOST_CLOSE_UPS
from cubemark_tracks.scene.formulas import DIMENSIONS, severe_cap_eligible

TRIES = 3
MAX_CLAIMS = 500

_REFUSES_CODE4SCENE = re.compile(r"temperature|\bseed\b|chat_template_kwargs", re.IGNORECASE)

# At temperature 0 the same request mostly gets the same answer, so each repeat shows the views in another order.
_ORDERS = sorted(permutations(range(VIEW_COUNT)), key=lambda order: [(view - order[0]) % VIEW_COUNT for view in order])
MAX_REPEATS = len(_ORDERS)

_Answer = tuple[Any, JudgeCall]
"""A question's filled-in form, and what it cost."""


class Cache(Protocol):
    """`cubemark_runtime.storage.blobs.Blobs` is one."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, data: bytes) -> None: ...


class Payer(Protocol):
    """Keeps the bill of the calls about one scene."""

    @property
    def stopping(self) -> threading.Event:
        """Set once no new call may be made."""

    def buy(self, worst_usd: float | None, ask: Callable[[CostMeter], Reply], save: Callable[[Reply], None]) -> None:
        """Make one call, and have its reply saved. `worst_usd` is None if the price is unknown."""


class JudgeFailed(CubemarkError):
    """The case is unresolved. Asking again pays only for the answers that are still missing."""

    code = "judge_failed"
    status = 503


class _Replies(BaseModel):
    """Every reply that was bought for one question. Only the last can be a valid answer."""

    replies: list[Reply] = []


class Judge:
    """Asks a vision model about scenes, and caches its answers. With no `payer` it keeps no bill."""

    def __init__(self, settings: JudgeSettings, cache: Cache, payer: Payer | None = None) -> None:
        self.name = settings.name
        self.id = content_hash([settings.identity, PROTOCOL])[:12]
        """Scores are stored under this id, so each version of the judging has a leaderboard of its own."""
        self._payer = payer
        self._settings = settings
        self._cache = cache

    def judge(
        self,
        description: str,
        views: Sequence[bytes],
        claims: Sequence[Claim],
        repeat: int = 0,
        close_ups: CloseUps | None = None,
    ) -> Judgement:
        """Raises JudgeFailed unless every question is answered. `repeat` numbers a fresh look at the same scene.

        A Code4Scene bundle has no close-ups, so it is judged by the first version of the protocol.
        """
        if len(views) != VIEW_COUNT or len(claims) > MAX_CLAIMS:
            raise BadInput(f"The judge takes {VIEW_COUNT} views and at most {MAX_CLAIMS} requirements.")
        order = _ORDERS[repeat]
        pictures = tuple(picture_of(views[view], f"view_{place}") for place, view in enumerate(order, 1))
        hashes = [hashlib.sha256(view).hexdigest() for view in views]
        cache_scope = content_hash([self._settings.identity, [*hashes], repeat])
        stop = self._stop_signal()
        questions = _questions(description, claims, close_ups or CloseUps((), {}))
        answer = partial(self._answer, pictures=pictures, cache_scope=cache_scope, stop=stop)
        answers = _answer_all(answer, questions, self._settings.concurrency, stop)
        overview, structure, *verdicts = (answers[question][0] for question in questions)
        return Judgement(
            judge=self.name,
            protocol=BUNDLE_PROTOCOL if close_ups is None else PROTOCOL,
            view_hashes=hashes,
            overview=_overview(overview, structure),
            verdicts={claim.id: _verdict(form, order) for claim, form in zip(claims, verdicts, strict=True)},
            calls=[call for _, call in answers.values()],
        )

    def probe(self, occasion: str) -> None:
        """Check that the judge works, by asking one small question for each `occasion`. Raises JudgeFailed."""
        question = claim_question("A green field.", Claim(id="probe", text="The ground is green."))
        cache_scope = content_hash([self._settings.identity, occasion])
        try:
            self._answer(question, plain_pictures(), cache_scope, self._stop_signal())
        except CubemarkError as error:
            raise _reported(error) from None

    @property
    def is_priced(self) -> bool:
        return price_of(self._settings.spec, self._settings.environ) is not None

    def worst_cases(self, description: str, claims: Sequence[Claim]) -> list[float]:
        """The most that one try of each question about a scene can cost: 0, if the price is unknown."""
        questions = dict.fromkeys(_questions(description, claims, CloseUps([b""] * MOST_CLOSE_UPS, {})))
        views = plain_pictures()
        return [
            self._worst_case(*self._request(each, views + views[:1] * len(each.close_ups), None)) or 0
            for each in questions
        ]

    def _stop_signal(self) -> threading.Event:
        return self._payer.stopping if self._payer else threading.Event()

    def _answer(
        self, question: Question[Form], pictures: tuple[Picture, ...], cache_scope: str, stop: threading.Event
    ) -> tuple[Form, JudgeCall]:
        """Answer from the cache, or else ask. A cached answer is reused only within the same `cache_scope`."""
        hashes = (hashlib.sha256(each).hexdigest() for each in question.close_ups)
        key = content_hash([cache_scope, question.instructions, question.text, question.tool.model_dump(), *hashes])
        pictures += tuple(picture_of(each, f"close_up_{number}") for number, each in enumerate(question.close_ups, 1))
        path = f"judge/{key[:2]}/{key}.json"
        kept = _Replies()
        with suppress(ValidationError):
            kept = _Replies.model_validate_json(self._cache.get(path) or b"{}", extra="ignore")

        def save(reply: Reply) -> None:
            # It may be called again for the same reply, if a store was down.
            if not kept.replies or kept.replies[-1] is not reply:
                kept.replies.append(reply)
            self._cache.put(path, kept.model_dump_json().encode())

        fault = None
        # Tries that a budget or a stop cut short count towards the same round.
        left = TRIES - len(kept.replies) % TRIES
        for tries in range(left + 1):
            if kept.replies:
                if tries and kept.replies[-1].ending == "context_overflow":
                    raise JudgeFailed(f"{self.name} needs a larger context ({kept.replies[-1].detail}).")
                form = _read_form(question, kept.replies[-1])
                if not isinstance(form, str):
                    return form, _call(key, kept.replies, cached=tries == 0)
                fault = form
                if _was_cut_off_thinking(kept.replies[-1]):
                    self._settings = self._settings.with_room_to_think()
            if tries < left:
                self._ask(question, pictures, fault, stop, save)
        raise JudgeFailed(f"{self.name} gave no valid verdict in {TRIES} tries ({fault}). Try again, or another judge.")

    def _ask(
        self,
        question: Question[Any],
        pictures: tuple[Picture, ...],
        fault: str | None,
        stop: threading.Event,
        save: Callable[[Reply], None],
    ) -> None:
        was_plain = self._settings.is_plain
        spec, prompt = self._request(question, pictures, fault)
        try:
            with closing(connect(spec, self._settings.environ)) as client:

                def ask(meter: CostMeter | None) -> Reply:
                    return client.ask(prompt, lambda _seconds, _reason: None, stop, meter)

                return self._payer.buy(self._worst_case(spec, prompt), ask, save) if self._payer else save(ask(None))
        except RequestRefused as error:
            if was_plain or not _REFUSES_CODE4SCENE.search(error.reason):
                raise
        self._settings = self._settings.made_plain()
        return self._ask(question, pictures, fault, stop, save)

    def _worst_case(self, spec: ModelSpec, prompt: Prompt) -> float | None:
        pricing = price_of(spec, self._settings.environ)
        return pricing.worst_case(prompt) if pricing else None

    def _request(
        self, question: Question[Any], pictures: tuple[Picture, ...], fault: str | None
    ) -> tuple[ModelSpec, Prompt]:
        settings, tool = self._settings, question.tool
        how = f"Answer by calling {tool.name}, once."
        if not settings.uses_tools:
            how = f"Answer with one JSON object and nothing else. Its schema: {json.dumps(tool.parameters)}"
        if fault:
            how += f"\nAn earlier answer could not be used ({fault})."
        # Reasoning models refuse to be forced to call a tool.
        forced = settings.uses_tools and not settings.is_plain
        prompt = Prompt(
            system=f"{question.instructions}\n{how}",
            user=question.text,
            pictures=pictures,
            tools=(tool,) if settings.uses_tools and not forced else (),
            answer_tool=tool if forced else None,
        )
        return settings.spec.model_copy(update={"max_tokens": settings.spec.max_tokens or question.max_tokens}), prompt


def _answer_all(
    answer: Callable[[Question[Any]], _Answer], questions: Sequence[Question[Any]], threads: int, stop: threading.Event
) -> dict[Question[Any], _Answer]:
    """Answer each distinct question. The first error sets `stop`, and is raised once the calls in flight have ended.

    Python joins a `ThreadPoolExecutor`'s threads at exit, so with one a slow judge could keep a process from ending.
    """
    answers: dict[Question[Any], Future[_Answer]] = {question: Future() for question in questions}
    unasked = deque(answers.items())

    def work() -> None:
        with suppress(IndexError):
            while True:
                question, future = unasked.popleft()
                try:
                    future.set_result(answer(question))
                except Exception as error:
                    stop.set()
                    future.set_exception(error)

    for _ in range(min(threads, len(answers))):
        threading.Thread(target=copy_context().run, args=[work], name="judge", daemon=True).start()
    try:
        wait(answers.values())
    except KeyboardInterrupt:
        # The calls in flight are paid for, so they may finish, unless Ctrl-C is pressed again.
        stop.set()
        wait(answers.values())
        raise
    if errors := [error for future in answers.values() if (error := future.exception())]:
        # The budget's end, or a bug, counts before the judge's failure. `Interrupted` only follows from those.
        raise _reported(min(errors, key=lambda each: (isinstance(each, Interrupted), isinstance(each, CubemarkError))))
    return {question: future.result() for question, future in answers.items()}


def _reported(error: BaseException) -> BaseException:
    """A model's error becomes `JudgeFailed`. Bad input and an outage of our own stay as they are."""
    is_the_judges = isinstance(error, CubemarkError) and not isinstance(error, BadInput | Unavailable)
    return JudgeFailed(str(error)) if is_the_judges else error


def _was_cut_off_thinking(reply: Reply) -> bool:
    return reply.ending == "cut_off" and bool(reply.reasoning or (reply.usage and reply.usage.reasoning))


def _questions(description: str, claims: Sequence[Claim], close_ups: CloseUps) -> list[Question[Any]]:
    asked = [claim_question(description, each, close_ups.aimed.get(each.id) or close_ups.general) for each in claims]
    return [overview_question(description, close_ups.general), structure_question(), *asked]


def _read_form(question: Question[Form], reply: Reply) -> Form | str:
    """Return the filled-in form, or else say what is wrong with the reply, without quoting the model."""
    if reply.ending != "complete":
        return f"its ending was {reply.ending}"
    if reply.tool_calls and [call.name for call in reply.tool_calls] != [question.name]:
        return f"it was not exactly one call of {question.name}"
    # Bare JSON counts only as the whole reply: inside prose, it may be a quotation of something in the scene.
    bare = re.sub(r"\A```(json)?|```\Z", "", reply.text.strip())
    try:
        return question.form.model_validate_json(reply.tool_calls[0].arguments if reply.tool_calls else bare)
    except ValidationError as error:
        return explain(error, most=3)


def _call(key: str, replies: list[Reply], *, cached: bool) -> JudgeCall:
    return JudgeCall(
        key=key,
        cached=cached,
        usage=total_usage([reply.usage for reply in replies]),
        cost_usd=total_usd(reply.cost_usd for reply in replies),
    )


def _overview(overview: OverviewForm, structure: StructureForm) -> OverviewJudgement:
    rationales = {name: getattr(overview, f"{name}_rationale") for name in DIMENSIONS}
    return OverviewJudgement(
        dimension_scores={name: getattr(overview, f"{name}_score") for name in DIMENSIONS},
        structural_integrity_score=structure.score,
        severe_structural_cap_eligible=severe_cap_eligible(structure.model_dump()),
        rationales=rationales | {"structure": "; ".join(structure.issues)},
    )


def _verdict(form: ClaimForm, order: Sequence[int]) -> ClaimVerdict:
    places = ((name, int(name[-1]) - 1) for name in form.evidence_frame_ids)
    views = sorted({order[place] if name.startswith("view") else VIEW_COUNT + place for name, place in places})
    return ClaimVerdict(verdict=form.verdict, confidence=form.confidence, views=views, rationale=form.rationale)
