import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cubemark_runtime.hosting.ecs_task_protection import EXPIRY_MINUTES, TaskProtection
from tests.support.back_ends import wait_for

ON = {"ProtectionEnabled": True, "ExpiresInMinutes": EXPIRY_MINUTES}
OFF = {"ProtectionEnabled": False}


class Agent(BaseHTTPRequestHandler):
    def do_PUT(self):
        assert self.path == "/task-protection/v1/state"
        self.server.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def agent():
    with HTTPServer(("127.0.0.1", 0), Agent) as server:
        server.asked, server.answer = [], {"protection": {}}
        server.protection = TaskProtection(f"http://127.0.0.1:{server.server_port}", review_seconds=0.01)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        wait_for(lambda: server.asked[-1] == OFF)
        server.shutdown()


def test_a_task_is_protected_from_before_its_first_job_until_after_its_last(agent):
    with agent.protection.held():
        assert agent.asked == [ON]
        with agent.protection.held():
            pass
        threading.Event().wait(0.05)
        assert agent.asked == [ON]

    assert wait_for(lambda: agent.asked == [ON, OFF])


def test_a_refusal_is_asked_again_while_the_work_goes_on(agent):
    agent.answer = {"failure": {"Reason": "TASK_NOT_VALID"}}

    with agent.protection.held():
        assert wait_for(lambda: agent.asked[:3] == [ON] * 3)
        agent.answer = {"protection": {}}
