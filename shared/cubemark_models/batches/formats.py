"""What differs between the batch APIs of OpenAI, Anthropic and Google: their routes, documents and limits."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any, ClassVar, Protocol
from urllib.parse import quote, urlencode

import httpx

from cubemark_models.faults import CallFault, fault_of_event, fault_of_response
from cubemark_models.wires.base import Event
from cubemark_schema.base import JsonObject
from cubemark_schema.batches import BatchStatus, Undecided

CLOCK_SKEW_SECONDS = 3600
"""How far this machine's clock may be ahead of the provider's."""
_PAGE_SIZE = 100


class Requests(Protocol):
    """Requests to routes under the model's base URL."""

    def get(self, route: str) -> Event: ...

    def get_lines(self, route: str) -> Iterator[Event]: ...

    def post(self, route: str, body: bytes = b"", content_type: str = "application/json") -> Event: ...

    def buy(self, route: str, body: bytes) -> Event:
        """A POST that is never repeated if it may have succeeded."""


class BatchFormat(ABC):
    """The methods are those of `BatchApi`. A line's result is the document of a direct reply, or a CallFault."""

    most_lines: ClassVar[int]
    most_bytes: ClassVar[int]

    def __init__(self, requests: Requests, direct_route: str) -> None:
        self._requests = requests
        self._direct_route = direct_route

    @abstractmethod
    def line(self, key: str, body: JsonObject) -> JsonObject: ...

    def prepare(self, name: str, lines: Sequence[bytes]) -> str:
        return name

    @abstractmethod
    def create(self, ticket: str, lines: Sequence[bytes]) -> str: ...

    @abstractmethod
    def find(self, ticket: str, sent_at: float, size: int, known_ids: Collection[str]) -> str | None: ...

    @abstractmethod
    def status(self, batch_id: str) -> BatchStatus: ...

    @abstractmethod
    def results(self, batch: Event) -> Iterator[tuple[str, Event | CallFault]]: ...

    @abstractmethod
    def cancel(self, batch_id: str) -> None: ...

    def _newest_first(self, route: str, after: str) -> Iterator[Event]:
        """OpenAI and Anthropic page their lists alike, but for the name of the cursor."""
        query: dict[str, object] = {"limit": _PAGE_SIZE}
        while True:
            page = self._requests.get(f"{route}?{urlencode(query)}")
            yield from page["data"]
            if not (page.get("has_more") and page["data"]):
                return
            query[after] = page["data"][-1]["id"]


class OpenAiBatches(BatchFormat):
    """The lines are uploaded as a file, whose id is the ticket. Results and errors come back as two more files."""

    most_lines = 50_000
    most_bytes = 200_000_000

    def line(self, key: str, body: JsonObject) -> JsonObject:
        return {"custom_id": key, "method": "POST", "url": f"/v1{self._direct_route}", "body": body}

    def prepare(self, name: str, lines: Sequence[bytes]) -> str:
        file = (f"{name}.jsonl", b"\n".join(lines) + b"\n", "application/jsonl")
        form = httpx.Request("POST", "/", data={"purpose": "batch"}, files={"file": file})
        return str(self._requests.post("/files", form.read(), form.headers["content-type"])["id"])

    def create(self, ticket: str, lines: Sequence[bytes]) -> str:
        body = {"input_file_id": ticket, "endpoint": f"/v1{self._direct_route}", "completion_window": "24h"}
        return str(self._requests.buy("/batches", json.dumps(body).encode())["id"])

    def find(self, ticket: str, sent_at: float, size: int, known_ids: Collection[str]) -> str | None:
        batches = self._newest_first("/batches", "after")
        recent = takewhile(lambda batch: batch["created_at"] > sent_at - CLOCK_SKEW_SECONDS, batches)
        return next((str(batch["id"]) for batch in recent if batch["input_file_id"] == ticket), None)

    def status(self, batch_id: str) -> BatchStatus:
        batch = self._requests.get(f"/batches/{_segment(batch_id)}")
        state, errors = batch["status"], (batch.get("errors") or {}).get("data") or []
        words = " ".join(dict.fromkeys(str(error.get("message")) for error in errors[:20]))
        return BatchStatus(
            ended=state in ("completed", "failed", "expired", "cancelled"),
            succeeded=int((batch.get("request_counts") or {}).get("completed") or 0),
            cancelled=state == "cancelled",
            failure=words or f"the batch {state}" if state in ("failed", "expired") else None,
            queue_full=state == "failed" and any(error.get("code") == "token_limit_exceeded" for error in errors),
            document=batch,
        )

    def results(self, batch: Event) -> Iterator[tuple[str, Event | CallFault]]:
        for file_id in filter(None, (batch.get("output_file_id"), batch.get("error_file_id"))):
            for line in self._requests.get_lines(f"/files/{_segment(file_id)}/content"):
                response = line.get("response") or {}
                if (status := response.get("status_code")) == 200:
                    yield line["custom_id"], response["body"]
                elif status:
                    body = json.dumps(response.get("body") or line.get("error"))
                    yield line["custom_id"], fault_of_response(status, {}, body)
                else:
                    yield line["custom_id"], fault_of_event(line.get("error"))

    def cancel(self, batch_id: str) -> None:
        self._requests.post(f"/batches/{_segment(batch_id)}/cancel")


class AnthropicBatches(BatchFormat):
    """A batch has no name or metadata, so it can be recognised only by the keys in its results."""

    most_lines = 100_000
    most_bytes = 256_000_000

    def line(self, key: str, body: JsonObject) -> JsonObject:
        return {"custom_id": key, "params": body}

    def create(self, ticket: str, lines: Sequence[bytes]) -> str:
        return str(self._requests.buy(self._route(), b'{"requests":[' + b",".join(lines) + b"]}")["id"])

    def find(self, ticket: str, sent_at: float, size: int, known_ids: Collection[str]) -> str | None:
        undecided = False
        for batch in self._newest_first(self._route(), "after_id"):
            made_at = datetime.fromisoformat(batch["created_at"]).timestamp()
            if made_at < sent_at - CLOCK_SKEW_SECONDS:
                break
            alike = sum(batch["request_counts"].values()) == size and made_at < sent_at + CLOCK_SKEW_SECONDS
            if not alike or batch["id"] in known_ids:
                continue
            if batch["processing_status"] != "ended":
                undecided = True
            elif next(self.results(batch), ("",))[0].startswith(ticket):
                return str(batch["id"])
        if undecided:
            raise Undecided
        return None

    def status(self, batch_id: str) -> BatchStatus:
        batch = self._requests.get(self._route(batch_id))
        return BatchStatus(
            ended=batch["processing_status"] == "ended",
            succeeded=int(batch["request_counts"]["succeeded"]),
            cancelled=bool(batch.get("cancel_initiated_at")),
            document=batch,
        )

    def results(self, batch: Event) -> Iterator[tuple[str, Event | CallFault]]:
        # The same as its `results_url`, but the key cannot be led to another host.
        for line in self._requests.get_lines(f"{self._route(batch['id'])}/results"):
            match line["result"]:
                case {"type": "succeeded", "message": message}:
                    yield line["custom_id"], message
                case {"type": "errored", "error": error}:
                    yield line["custom_id"], fault_of_event(error.get("error") or error)
                case result:
                    yield line["custom_id"], CallFault("outage", f"the request's result is '{result['type']}'")

    def cancel(self, batch_id: str) -> None:
        self._requests.post(f"{self._route(batch_id)}/cancel")

    def _route(self, batch_id: str = "") -> str:
        return f"{self._direct_route}/batches/{_segment(batch_id)}".rstrip("/")


class GoogleBatches(BatchFormat):
    """The lines travel inside the request, and their results inside the batch's description."""

    most_lines = 50_000
    """Google limits only the bytes. This bounds the description, which is read whole."""
    most_bytes = 20_000_000

    def line(self, key: str, body: JsonObject) -> JsonObject:
        return {"request": body, "metadata": {"key": key}}

    def create(self, ticket: str, lines: Sequence[bytes]) -> str:
        opening = f'{{"batch":{{"displayName":{json.dumps(ticket)},"inputConfig":{{"requests":{{"requests":['
        route = f"{self._direct_route.rpartition(':')[0]}:batchGenerateContent"
        return str(self._requests.buy(route, opening.encode() + b",".join(lines) + b"]}}}}")["name"])

    def find(self, ticket: str, sent_at: float, size: int, known_ids: Collection[str]) -> str | None:
        query: dict[str, object] = {"pageSize": _PAGE_SIZE}
        while True:
            page = self._requests.get(f"{self._route('batches')}?{urlencode(query)}")
            for batch in page.get("operations") or []:
                if batch["metadata"].get("displayName") == ticket:
                    return str(batch["name"])
            if not page.get("nextPageToken"):
                return None
            query["pageToken"] = page["nextPageToken"]

    def status(self, batch_id: str) -> BatchStatus:
        batch = self._requests.get(self._route(batch_id))
        state = str(batch["metadata"].get("state")).rpartition("_")[2].lower()
        words = (batch.get("error") or {}).get("message") or f"the batch {state}"
        return BatchStatus(
            ended=bool(batch.get("done")) or state in ("succeeded", "failed", "cancelled", "expired"),
            succeeded=int((batch["metadata"].get("batchStats") or {}).get("successfulRequestCount") or 0),
            cancelled=state == "cancelled",
            failure=words if state in ("failed", "expired") else None,
            document=batch,
        )

    def results(self, batch: Event) -> Iterator[tuple[str, Event | CallFault]]:
        output = batch["metadata"].get("output") or batch.get("response") or {}
        for line in (output.get("inlinedResponses") or {}).get("inlinedResponses") or []:
            yield line["metadata"]["key"], line.get("response") or fault_of_event(line.get("error"))

    def cancel(self, batch_id: str) -> None:
        self._requests.post(f"{self._route(batch_id)}:cancel")

    def _route(self, name: str) -> str:
        version = "/v1beta" if self._direct_route.startswith("/v1beta/") else ""
        return f"{version}/{quote(name)}"


def _segment(name: Any) -> str:
    return quote(str(name), safe="")
