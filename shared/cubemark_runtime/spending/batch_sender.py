"""Sending requests to providers in batches, within the budget and each provider's limits, and never twice."""

import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection

from cubemark_runtime.jobs.heartbeat import heartbeat
from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.batch_collector import BatchCollector, StoreReply
from cubemark_runtime.spending.batch_store import BatchLine, BatchStore, batch_of
from cubemark_runtime.spending.budgets import charge
from cubemark_runtime.spending.gate import ROUNDING_USD, Call, OverBudget
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_runtime.tables import BatchRow
from cubemark_schema import formats
from cubemark_schema.batches import BatchApi, MaybeSent, QueueFull
from cubemark_schema.errors import CubemarkError, Interrupted
from cubemark_schema.models import Prompt
from cubemark_schema.totals import total_usd

MOST_UNCONFIRMED = 3
"""The provider is taken to be down after this many batches in a row whose creation got no clear answer."""


@dataclass(frozen=True)
class _Queued:
    line: BatchLine
    call: Call
    model: str
    owner: str


class BatchSender:
    """The batch counterpart of `Scheduler.metered`. Queue requests with `add`, and call `advance` while it is `busy`.

    `api_of` gives a model's API. `is_wanted` runs in the transaction that records a batch, for each line. `store` runs
    in the transaction that charges for a reply, in whichever process collects it.
    """

    def __init__(
        self,
        runtime: Runtime,
        scheduler: Scheduler,
        api_of: Callable[[str], BatchApi],
        is_wanted: Callable[[Connection, BatchLine], bool],
        store: StoreReply,
    ) -> None:
        self._database = runtime.database
        self._scheduler = scheduler
        self._api_of = api_of
        self._is_wanted = is_wanted
        self._store = BatchStore(runtime)
        self._collector = BatchCollector(runtime, scheduler, api_of, store)
        self._queue: list[_Queued] = []
        self._followed: dict[str, list[str]] = defaultdict(list)
        """By batch, the subjects that this process is waiting for."""
        self._model_of: dict[str, str] = {}
        self._room: dict[str, int] = {}
        """For a model whose queue has been full, how many lines may be at its provider at once."""
        self._unconfirmed = 0

    @property
    def busy(self) -> bool:
        return bool(self._queue or self._followed)

    def add(self, call: Call, number: int, prompt: Prompt, model: str, owner: str) -> None:
        """Queue a request, from any thread. A batch holds the lines of one `owner`, who can cancel it."""
        self._queue.append(_Queued(BatchLine(call.subject, number, prompt, call.worst_usd), call, model, owner))

    def follow(self, connection: Connection, subject: str) -> bool:
        """Whether a subject is in a batch already. If so, `advance` waits for that batch, and collects it."""
        if name := batch_of(connection, subject):
            self._followed[name].append(subject)
        return name is not None

    def advance(self) -> list[str]:
        """Send what fits, then wait until a batch ends. Returns the subjects that are to be worked on again.

        Those have a new reply, or have to be queued again. A subject whose line failed is left for a later command.
        """
        for name in self._followed.keys() - self._model_of.keys():
            self._adopt(name)
        if again := self._send_what_fits():
            return again
        if not self._followed:
            return []
        name, ending = self._collector.wait_for_any(self._followed)
        subjects, model = self._followed.pop(name), self._model_of.pop(name)
        if ending.queue_full:
            self._make_room(model, len(subjects), ending.queue_full)
        return [subject for subject in subjects if subject not in ending.failed]

    def _adopt(self, name: str) -> None:
        """A batch that an earlier command sent counts against this one's budget, which therefore covers its results."""
        self._model_of[name] = ""
        with self._database.write() as session:
            if (batch := session.get(BatchRow, name)) is None:
                return
            self._model_of[name] = batch.model
            if batch.budget_id != self._scheduler.budget.id:
                batch.budget_id = self._scheduler.budget.id
                charge(session.connection(), batch.budget_id, self._store.worst_usd(session.connection(), name))
        self._scheduler.notice(f"Batch {batch.provider_id or name} was sent earlier, and is not bought again.")

    def _send_what_fits(self) -> list[str]:
        again: list[str] = []
        for (model, owner), chosen in self._choose().items():
            for name, part, encoded in self._split(self._api_of(model), chosen):
                if self._scheduler.stopping.is_set():
                    raise Interrupted
                if len(part) > self._room_for(model):
                    self._queue += part
                else:
                    again += self._send(name, model, owner, part, encoded)
        return again

    def _choose(self) -> dict[tuple[str, str], list[_Queued]]:
        """Take lines from the queue in the order of work, for as long as the budget lasts."""
        queue, self._queue = sorted(self._queue, key=lambda queued: queued.call.place), []
        left_usd, taken = self._scheduler.budget.left_usd(), Counter[str]()
        chosen: dict[tuple[str, str], list[_Queued]] = defaultdict(list)
        room = {model: self._room_for(model) for model in {queued.model for queued in queue}}
        for place, queued in enumerate(queue):
            if queued.call.reserved_usd > left_usd + ROUNDING_USD:
                if not chosen and not self._followed:
                    raise OverBudget(queued.call.reserved_usd, left_usd, queued.call.advice)
                self._scheduler.notice_once(
                    "Each request is reserved at its worst case, so the budget sends them in turns."
                )
                self._queue += queue[place:]
                break
            if taken[queued.model] >= room[queued.model]:
                self._queue.append(queued)
                continue
            left_usd -= queued.call.reserved_usd
            taken[queued.model] += 1
            chosen[queued.model, queued.owner].append(queued)
        return chosen

    def _split(self, api: BatchApi, lines: list[_Queued]) -> Iterator[tuple[str, list[_Queued], list[bytes]]]:
        """Yield batches within the provider's limits of count and bytes, each with its name and its encoded lines."""
        while lines:
            name, size, encoded = f"cubemark-{secrets.token_hex(8)}", 0, list[bytes]()
            for queued in lines[: api.most_lines]:
                text = api.encode(f"{name}-{len(encoded)}", queued.line.prompt)
                if (size := size + len(text) + 1) > api.most_bytes and encoded:
                    break
                encoded.append(text)
            yield name, lines[: len(encoded)], encoded
            lines = lines[len(encoded) :]

    def _send(self, name: str, model: str, owner: str, part: list[_Queued], encoded: list[bytes]) -> list[str]:
        """Send one batch. If another process has taken up some of its subjects, send nothing and return those."""
        lines, api = [queued.line for queued in part], self._api_of(model)
        if stale := self._record(name, model, owner, lines):
            self._queue += [queued for queued in part if queued.line.subject not in stale]
            return list(stale)
        try:
            with heartbeat(lambda: self._hold(name), LEASE_SECONDS):
                provider_id = self._create(api, name, encoded)
        except MaybeSent as error:
            self._unconfirmed += 1
            if self._unconfirmed >= MOST_UNCONFIRMED:
                raise
            self._scheduler.notice(f"{error} Looking for it before anything is sent again.")
        except QueueFull as error:
            self._collector.withdraw(name)
            self._queue += part
            self._make_room(model, len(part), str(error))
            return []
        else:
            self._unconfirmed = 0
            self._confirm(api, name, provider_id, lines)
        self._followed[name], self._model_of[name] = [line.subject for line in lines], model
        return []

    def _record(self, name: str, model: str, owner: str, lines: list[BatchLine]) -> set[str]:
        """Write a batch down and reserve its worst case, unless some lines are stale. Returns their subjects."""
        budget, now = self._scheduler.budget, time.time()
        batch = BatchRow(
            name=name,
            model=model,
            owner=owner,
            budget_id=budget.id,
            size=len(lines),
            recorded_at=now,
            sent_at=now,
            held_until=now + LEASE_SECONDS,
        )
        self._store.keep_prompts(name, lines)
        with self._database.begin() as transaction:
            stale = {
                line.subject
                for line in lines
                if batch_of(transaction, line.subject) or not self._is_wanted(transaction, line)
            }
            if not stale:
                budget.charge_within_limit(transaction, sum(line.worst_usd or 0 for line in lines))
                self._store.add(transaction, batch, lines)
        if stale:
            self._store.discard_prompts(name)
        return stale

    def _create(self, api: BatchApi, name: str, encoded: list[bytes]) -> str:
        try:
            ticket = api.prepare(name, encoded)
            if not self._store.change(name, ticket=ticket, sent_at=time.time(), held_until=time.time() + LEASE_SECONDS):
                raise MaybeSent("Another process gave up a batch while this one was paused.")
            return api.create(ticket, encoded)
        except (MaybeSent, QueueFull):
            raise
        except (CubemarkError, Interrupted):
            self._collector.withdraw(name)
            raise

    def _confirm(self, api: BatchApi, name: str, provider_id: str, lines: list[BatchLine]) -> None:
        if not self._store.change(name, provider_id=provider_id):
            # This process was paused for so long that another has collected the batch, or given it up.
            with suppress(CubemarkError):
                api.cancel(provider_id)
            return
        most = formats.usd(total_usd(line.worst_usd for line in lines))
        self._scheduler.notice(
            f"Sent batch {provider_id}: {formats.counted(len(lines), 'request')}, cost up to {most}."
        )
        self._scheduler.notice_once("A batch can take a day. You can stop now: repeating the command collects it.")

    def _hold(self, name: str) -> None:
        self._store.change(name, held_until=time.time() + LEASE_SECONDS)

    def _at_provider(self, model: str) -> int:
        return sum(len(subjects) for name, subjects in self._followed.items() if self._model_of[name] == model)

    def _room_for(self, model: str) -> float:
        return self._room.get(model, float("inf")) - self._at_provider(model)

    def _make_room(self, model: str, refused: int, words: str) -> None:
        """A provider's limit on queued tokens depends on the account, so it is learnt from being refused."""
        accepted = self._at_provider(model)
        if refused == 1 and not accepted:
            raise QueueFull(f"The provider has no room for a batch ({words}). Try again when earlier ones have ended.")
        self._room[model] = min(max(accepted, (refused + 1) // 2), self._room.get(model, accepted + refused))
        self._scheduler.notice(f"The provider's queue is full ({words}). Sending {self._room[model]:,} at a time.")
