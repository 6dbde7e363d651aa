"""A relay on loopback, between the services and a store, that can hold a request back or deliver it twice."""

import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hold:
    """While it is set, the requests that it matches wait, and are then dropped unanswered."""

    def __init__(self):
        self._set = None

    @contextmanager
    def on(self, matches):
        """Yields a condition: whether a request is being held."""
        caught, over = threading.Event(), threading.Event()
        self._set = matches, caught, over
        try:
            yield caught.is_set
        finally:
            self._set = None
            over.set()

    def drops(self, request):
        matches, caught, over = self._set or (None, None, None)
        if not (matches and matches(request)):
            return False
        caught.set()
        return over.wait()


class Tap(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, upstream_port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream_port = upstream_port
        self.endpoint = f"http://127.0.0.1:{self.server_port}"
        self.hold = Hold()
        self.twice = lambda _request: False
        self.doubled = []
        """The body of each request that was delivered twice."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.hold.drops(self):
            raise ConnectionAbortedError
        if self.server.twice(self):
            self._deliver(body)
            self.server.doubled.append(body)
        response, content = self._deliver(body)
        headers = {"Content-Length": len(content)} | {name.title(): value for name, value in response.getheaders()}
        self.send_response_only(response.status)
        for name in headers.keys() - {"Connection", "Transfer-Encoding"}:
            self.send_header(name, headers[name])
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay  # noqa: N815

    def _deliver(self, body):
        with closing(HTTPConnection("127.0.0.1", self.server.upstream_port)) as upstream:
            upstream.request(self.command, self.path, body, dict(self.headers))
            response = upstream.getresponse()
            return response, response.read()
