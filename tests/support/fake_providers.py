"""A model provider on loopback that speaks every wire format, follows a script and records its requests.

with FakeProvider(Answer("Hello", delay=0.1)) as fake:      # or a function from Request to Answer or Fault
    fake.script(Fault(429, headers={"Retry-After": "1"}))   # played first, one for each request
    environ = {"OPENAI_BASE_URL": fake.url}
    ...
    assert len(fake.requests) == 2
"""

import json
import socket
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from tests.support.wire_formats import Answer, format_at

__all__ = ["Answer", "FakeProvider", "Fault", "Request", "stream"]


@dataclass(frozen=True)
class Fault:
    """A literal response. With no status, the connection is dropped instead."""

    status: int | None = None
    body: dict | list | str | bytes = field(default_factory=lambda: {"error": {"message": "A scripted fault."}})
    headers: dict = field(default_factory=dict)
    delay: float = 0


def stream(*events):
    """A literal stream. Each event is a JSON value, or the very text."""
    lines = (event if isinstance(event, str) else json.dumps(event) for event in events)
    return Fault(200, "".join(f"data: {line}\n\n" for line in lines), {"Content-Type": "text/event-stream"})


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    """With names in lower case."""
    body: dict

    @property
    def model(self):
        return self.body.get("model") or unquote(self.path).partition("/models/")[2].partition(":")[0]

    @property
    def user(self):
        """The last message of a Chat Completions or Anthropic request."""
        return self.body["messages"][-1]["content"]


class FakeProvider(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, default=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.default = default or Answer()
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        self.requests = []
        self.documents = {}
        """What a GET of each path returns."""
        self.in_flight = 0
        self.most_in_flight = 0
        self.changed = threading.Condition()
        self.closing = threading.Event()
        self._script = deque()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def script(self, *steps):
        self._script.extend(steps)

    def wait_for_requests(self, count, timeout=30):
        with self.changed:
            assert self.changed.wait_for(lambda: len(self.requests) >= count, timeout), f"saw {len(self.requests)}"

    def begin(self, request):
        with self.changed:
            self.requests.append(request)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            self.changed.notify_all()
            step = self._script.popleft() if self._script else self.default
        return step(request) if callable(step) else step

    def end(self):
        with self.changed:
            self.in_flight -= 1


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_GET(self):
        document = self.server.documents.get(self.path)
        self._send(200 if document else 404, document or {"detail": "Not Found"}, {})

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        data = self.rfile.read(length)
        if len(data) < length:
            raise ConnectionError("The caller was killed as it sent.")
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, json.loads(data))
        step = self.server.begin(request)
        self.server.closing.wait(step.delay)
        self.server.end()
        wire = format_at(self.path)
        if isinstance(step, Fault):
            self._send(step.status, step.body, step.headers) if step.status else self._drop()
        elif wire is None:
            self._send(404, {"detail": "Not Found"}, {})
        elif step.plain or not (request.body.get("stream") or "alt=sse" in self.path):
            self._send(200, wire.document(step, request.body | {"model": step.served_by or request.model}), {})
        else:
            self._stream(step, wire, request.body | {"model": step.served_by or request.model})

    def _send(self, status, body, headers):
        text = json.dumps(body) if isinstance(body, dict | list) else body
        data = text.encode() if isinstance(text, str) else text
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _stream(self, answer, wire, body):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        content, closing = wire.events(answer, body)
        closing = {None: closing, "error": [wire.error], "end": [], "drop": []}[answer.breaks]
        for event in content + closing:
            if answer.pause:
                self.server.closing.wait(answer.pause)
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            data = f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        if answer.breaks == "drop":
            self._drop()
        else:
            self.wfile.write(b"0\r\n\r\n")

    def _drop(self):
        self.close_connection = True
        self.connection.shutdown(socket.SHUT_RDWR)
