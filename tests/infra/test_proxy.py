"""The real proxy, with its real configuration, before servers that say who they are and what they were sent."""

import http.client
import json
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cubemark_runtime.topology import ROUTES
from tests.support.infra import proxy

pytestmark = pytest.mark.slow

FORGED = {"X-Forwarded-For": "192.0.2.1, 198.51.100.7", "X-Forwarded-Proto": "https", "X-Forwarded-Host": "example.org"}


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"service": self.server.service, "path": self.path, **self.headers}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def upstreams():
    with ExitStack() as stack:
        addresses = {}
        for service in {*ROUTES.values(), "web"}:
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Echo))
            server.service = service
            threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            stack.callback(server.shutdown)
            addresses[service] = f"http://127.0.0.1:{server.server_port}"
        yield addresses


@pytest.fixture(scope="module")
def address(upstreams):
    with proxy(upstreams) as found:
        yield found


def get(address, path, headers=()):
    """With http.client, which sends the path as it is written."""
    with closing(http.client.HTTPConnection(address.removeprefix("http://"), timeout=30)) as connection:
        connection.request("GET", path, headers=dict(headers))
        response = connection.getresponse()
        return response.status, json.load(response)


def test_it_routes_as_the_all_in_one_app_does(address):
    expected = {prefix + rest: service for prefix, service in ROUTES.items() for rest in ("", "/a%20b.c?d=e")}
    expected |= dict.fromkeys(["/", "/arena", "/static/a.css", "/api/v1/openapi.json", "/healthz"], "web")

    answers = [get(address, path)[1] for path in expected]

    assert {answer["path"]: answer["service"] for answer in answers} == expected


@pytest.mark.parametrize(
    "path", ["/metrics", "/metrics?a", "//metrics", "/%2Fmetrics", "/%6detrics", "/internal/a", "//internal/a"]
)
def test_it_hides_what_is_internal(address, path):
    status, answer = get(address, path)

    assert status == answer["status"] == 404


def test_a_visitor_cannot_choose_their_own_address(address):
    _, sent = get(address, "/", FORGED)

    assert [sent[name] for name in FORGED] == ["127.0.0.1", "http", address.removeprefix("http://")]


def test_a_named_front_proxy_is_believed_about_its_own_caller(upstreams):
    with proxy(upstreams, CUBEMARK_FRONT_PROXIES="127.0.0.1/32") as address:
        _, sent = get(address, "/", FORGED)

    assert [sent[name] for name in FORGED] == ["198.51.100.7", "https", "example.org"]
