"""The batch APIs of OpenAI, Anthropic and Google on loopback, as their documentation describes them.

with FakeBatches(Answer("Hello")) as fake:     # or a function from Request to Answer, Fault or None
    fake.holding = True                         # batches stay in progress until this is cleared, or they are cancelled
    ...
    assert len(fake.batches) == 1

A line that is answered with None expires. Results come back in reverse order.
"""

import json
import re
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import policy
from email.parser import BytesParser
from urllib.parse import parse_qsl, urlsplit

from tests.support.fake_providers import FakeProvider, Fault, Request, _Handler
from tests.support.wire_formats import format_at

PAGE = 2
"""The most batches in a page of a list, so that paging is always needed."""


@dataclass
class Batch:
    id: str
    path: str
    """Where each line would have been sent as a direct call."""
    lines: dict
    """Each request's body, by its key."""
    given: dict
    made_at: float = field(default_factory=time.time)
    state: str = "running"
    """Then `succeeded`, `cancelled` or `failed`."""
    results: dict = field(default_factory=dict)
    """A document, a Fault or None for each line, once it has ended."""

    def count(self, kind):
        return sum(isinstance(result, kind) for result in self.results.values())


class FakeBatches(FakeProvider):
    def __init__(self, default=None):
        super().__init__(default)
        self.RequestHandlerClass = _BatchHandler
        self.batches = []
        self.files = {}
        self.holding = False
        self.finished_before_cancel = 1
        self.queue_limit = float("inf")
        """How many lines may be in progress at once."""
        self.before_creating = []
        self.after_creating = []
        """Faults to answer the next creations with: instead of creating the batch, or after it."""

    def create(self, prefix, path, lines, given):
        batch = Batch(f"{prefix}{len(self.batches)}", path, dict(lines), given)
        assert len(batch.lines) == len(lines)
        assert all(re.fullmatch(r"[\w-]{1,64}", key) and "stream" not in body for key, body in lines)
        self.batches.append(batch)
        return batch

    def has_room(self, count):
        return sum(len(batch.lines) for batch in self.batches if batch.state == "running") + count <= self.queue_limit

    def look_up(self, batch_id):
        [batch] = [batch for batch in self.batches if batch.id == batch_id]
        if not self.holding:
            self.end_batch(batch, "succeeded", len(batch.lines))
        return batch

    def end_batch(self, batch, state, answered):
        if batch.state != "running":
            return batch
        batch.results = dict.fromkeys(reversed(batch.lines))
        for key, body in list(batch.lines.items())[:answered]:
            request = Request(batch.path, {}, body)
            step = self.begin(request)
            self.end()
            is_answer = step and not isinstance(step, Fault)
            batch.results[key] = (
                format_at(batch.path).document(step, body | {"model": request.model}) if is_answer else step
            )
        batch.state = state
        return batch

    def cancel(self, batch_id):
        return self.end_batch(self.look_up(batch_id), "cancelled", self.finished_before_cancel)

    def page(self, after):
        newest_first = self.batches[::-1]
        start = [batch.id for batch in newest_first].index(after) + 1 if after else 0
        return [self.look_up(batch.id) for batch in newest_first[start : start + PAGE]], start + PAGE < len(
            self.batches
        )


def _openai(fake, method, path, query, body):
    match method, path.split("/")[2:]:
        case "POST", ["files"]:
            parts = {part.get_param("name", header="content-disposition"): part for part in body.iter_parts()}
            assert parts["purpose"].get_content() == "batch"
            assert parts["file"].get_filename().endswith(".jsonl")
            file_id = f"file-{len(fake.files)}"
            fake.files[file_id] = parts["file"].get_payload(decode=True)
            told = {"bytes": len(fake.files[file_id]), "created_at": 1, "filename": "", "status": "processed"}
            return {"id": file_id, "object": "file", "purpose": "batch", **told}
        case "POST", ["batches"]:
            lines = list(map(json.loads, fake.files[body["input_file_id"]].splitlines()))
            assert {(line["method"], line["url"]) for line in lines} == {("POST", body["endpoint"])}
            fits = fake.has_room(len(lines))
            batch = fake.create("batch_", body["endpoint"], [(line["custom_id"], line["body"]) for line in lines], body)
            described = _openai_batch(batch)
            # The limit on queued tokens is checked after the batch has been accepted.
            batch.state = "running" if fits else "failed"
            return described
        case "GET", ["batches"]:
            batches, more = fake.page(query.get("after"))
            return {"object": "list", "data": list(map(_openai_batch, batches)), "has_more": more}
        case "GET", ["batches", batch_id]:
            return _openai_batch(fake.look_up(batch_id))
        case "POST", ["batches", batch_id, "cancel"]:
            return _openai_batch(fake.cancel(batch_id))
        case "GET", ["files", file_id, "content"]:
            kind, _, batch_id = file_id.partition("-")
            batch = fake.look_up(batch_id)
            wanted = [pair for pair in batch.results.items() if isinstance(pair[1], dict) == (kind == "output")]
            return [_openai_line(batch, *pair) for pair in wanted]


def _openai_batch(batch):
    done, failed = batch.count(dict), len(batch.results) - batch.count(dict)
    expired = batch.state == "succeeded" and None in batch.results.values()
    full = {"code": "token_limit_exceeded", "message": "Enqueued token limit reached. Limit: 90,000 enqueued tokens."}
    return {
        **batch.given,
        "id": batch.id,
        "object": "batch",
        "created_at": int(batch.made_at),
        "status": "expired"
        if expired
        else {"running": "in_progress", "succeeded": "completed"}.get(batch.state, batch.state),
        "errors": {"object": "list", "data": [full]} if batch.state == "failed" else None,
        "output_file_id": f"output-{batch.id}" if done else None,
        "error_file_id": f"errors-{batch.id}" if failed else None,
        "request_counts": {"total": len(batch.lines), "completed": done, "failed": failed},
    }


def _openai_line(batch, key, result):
    if result is None:
        code = "batch_cancelled" if batch.state == "cancelled" else "batch_expired"
        return {"custom_id": key, "response": None, "error": {"code": code, "message": f"Not executed: {code}."}}
    status, body = (result.status, result.body) if isinstance(result, Fault) else (200, result)
    return {"custom_id": key, "response": {"status_code": status, "request_id": "r", "body": body}, "error": None}


def _anthropic(fake, method, path, query, body):
    match method, path.split("/")[4:]:
        case "POST", []:
            if not fake.has_room(len(body["requests"])):
                return Fault(429, {"error": {"type": "rate_limit_error", "message": "The batch queue is full."}})
            lines = [(line["custom_id"], line["params"]) for line in body["requests"]]
            return _anthropic_batch(fake, fake.create("msgbatch_", "/v1/messages", lines, body))
        case "GET", []:
            batches, more = fake.page(query.get("after_id"))
            data = [_anthropic_batch(fake, batch) for batch in batches]
            return {"data": data, "has_more": more, "last_id": data[-1]["id"] if data else None}
        case "GET", [batch_id]:
            return _anthropic_batch(fake, fake.look_up(batch_id))
        case "POST", [batch_id, "cancel"]:
            return _anthropic_batch(fake, fake.cancel(batch_id))
        case "GET", [batch_id, "results"]:
            batch = fake.look_up(batch_id)
            return [{"custom_id": key, "result": _anthropic_result(batch, each)} for key, each in batch.results.items()]


def _anthropic_batch(fake, batch):
    moment, ended = (
        datetime.fromtimestamp(batch.made_at, UTC).isoformat().replace("+00:00", "Z"),
        batch.state != "running",
    )
    counts = dict.fromkeys(("succeeded", "errored", "canceled", "expired"), 0)
    for result in batch.results.values():
        counts[_anthropic_result(batch, result)["type"]] += 1
    return {
        "id": batch.id,
        "type": "message_batch",
        "created_at": moment,
        "expires_at": moment,
        "cancel_initiated_at": moment if batch.state == "cancelled" else None,
        "processing_status": "ended" if ended else "in_progress",
        "request_counts": counts | {"processing": 0 if ended else len(batch.lines)},
        "results_url": f"{fake.url}/messages/batches/{batch.id}/results" if ended else None,
    }


def _anthropic_result(batch, result):
    if result is None:
        return {"type": "canceled" if batch.state == "cancelled" else "expired"}
    if isinstance(result, Fault):
        kind = "invalid_request_error" if result.status == 400 else "api_error"
        return {"type": "errored", "error": {"type": "error", "error": {"type": kind, **result.body["error"]}}}
    return {"type": "succeeded", "message": result}


def _google(fake, method, path, query, body):
    name, _, verb = path.removeprefix("/v1beta/").partition(":")
    match method, verb:
        case "POST", "batchGenerateContent":
            lines = body["batch"]["inputConfig"]["requests"]["requests"]
            if not fake.has_room(len(lines)):
                error = {"code": 429, "message": "You exceeded your current quota.", "status": "RESOURCE_EXHAUSTED"}
                return Fault(429, {"error": error})
            lines = [(line["metadata"]["key"], line["request"]) for line in lines]
            return _google_batch(fake.create("batches/", f"/v1beta/{name}:streamGenerateContent", lines, body))
        case "POST", "cancel":
            fake.cancel(name)
            return {}
        case "GET", "" if name == "batches":
            batches, more = fake.page(query.get("pageToken"))
            return {"operations": list(map(_google_batch, batches))} | (
                {"nextPageToken": batches[-1].id} if more else {}
            )
        case "GET", "":
            return _google_batch(fake.look_up(name))


def _google_batch(batch):
    lines = [
        {"metadata": {"key": key}}
        | ({"error": {"code": 3, **result.body["error"]}} if isinstance(result, Fault) else {"response": result})
        for key, result in batch.results.items()
        if result
    ]
    expired = batch.state == "succeeded" and None in batch.results.values()
    metadata = {
        "displayName": batch.given["batch"]["displayName"],
        "state": f"BATCH_STATE_{'EXPIRED' if expired else batch.state.upper()}",
        "batchStats": {"requestCount": str(len(batch.lines)), "successfulRequestCount": str(batch.count(dict))},
    }
    if batch.state == "running":
        return {"name": batch.id, "metadata": metadata}
    output = {"inlinedResponses": {"inlinedResponses": lines}}
    return {"name": batch.id, "metadata": metadata | {"output": output}, "done": True, "response": output}


class _BatchHandler(_Handler):
    def do_GET(self):  # noqa: N802
        self._answer() if self._api() else super().do_GET()

    def do_POST(self):  # noqa: N802
        self._answer() if self._api() else super().do_POST()

    def _api(self):
        apis = {"/v1/messages/batches": _anthropic, "/v1/(batches|files)": _openai, "/v1beta/.*batch": _google}
        return next((api for start, api in apis.items() if re.match(start, self.path)), None)

    def _answer(self):
        fake, address = self.server, urlsplit(self.path)
        data, kind = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.headers.get("Content-Type", "")
        if kind.startswith("multipart/"):
            body = BytesParser(policy=policy.HTTP).parsebytes(f"Content-Type: {kind}\r\n\r\n".encode() + data)
        else:
            body = json.loads(data or "{}")
        creating = self.command == "POST" and address.path.endswith(("/batches", ":batchGenerateContent"))
        with fake.changed:
            if creating and fake.before_creating:
                answer = fake.before_creating.pop(0)
            else:
                try:
                    answer = self._api()(fake, self.command, address.path, dict(parse_qsl(address.query)), body)
                except ValueError:
                    answer = Fault(404, {"error": {"message": "No such batch."}})
                answer = fake.after_creating.pop(0) if creating and fake.after_creating else answer
        if isinstance(answer, Fault):
            fake.closing.wait(answer.delay)
            self._send(answer.status, answer.body, answer.headers) if answer.status else self._drop()
        elif isinstance(answer, list):
            self._send(200, "".join(json.dumps(line) + "\n" for line in answer), {"Content-Type": "application/binary"})
        else:
            self._send(200, answer, {})
