"""Services and workers as processes of their own on loopback, each given only what `topology.SERVICES` lists.

with Deployment(tmp_path, postgres.fresh() | s3.fresh() | sqs.fresh()) as deployment:
    deployment.start("serve generation", "serve sandbox", "work generation")
    httpx.get(deployment.url("serve generation") + "/api/v1/suites")
"""

import hashlib
import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import suppress

import httpx

from cubemark_runtime.topology import SERVICES
from tests.support.back_ends import START_SECONDS, free_ports, wait_for

PARTS = [f"serve {name}" for name in SERVICES] + [f"work {name}" for name, needs in SERVICES.items() if needs.jobs]


class Deployment:
    """`for_all` goes to every part. `environ` has everything, for a `Platform` or a command on the same stores."""

    def __init__(self, folder, back_ends, **for_all):
        self._folder = folder
        self._for_all = for_all
        self._ports = dict(zip(PARTS, free_ports(len(PARTS)), strict=True))
        self._processes = {}
        names = ("SECRET", "WEB_SECRET", "SERVICE_TOKEN", "SANDBOX_TOKEN")
        made = {f"CUBEMARK_{name}": secrets.token_hex(32) for name in names}
        made["CUBEMARK_SANDBOX_TOKEN_HASH"] = hashlib.sha256(made["CUBEMARK_SANDBOX_TOKEN"].encode()).hexdigest()
        addresses = {f"CUBEMARK_{name.upper()}_URL": self.url(f"serve {name}") for name in SERVICES}
        self.environ = {"CUBEMARK_HOME": str(folder / "home"), **made, **addresses, **back_ends}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for part in list(self._processes):
            self.kill(part)

    def url(self, part):
        return f"http://127.0.0.1:{self._ports[part]}"

    def start(self, *parts, **variables):
        """Start them together, and wait until each is ready."""
        for part in parts:
            with self._log_path(part).open("a") as log:
                self._processes[part] = subprocess.Popen(
                    [sys.executable, "-m", "cubemark_runtime", *part.split(), "--port", str(self._ports[part])],
                    env=self._given(part.split()[1]) | variables,
                    cwd=self._folder,
                    stdout=log,
                    stderr=log,
                )
        for part in parts:
            wait_for(lambda part=part: self._is_ready(part), START_SECONDS)

    def terminate(self, part):
        self._processes[part].terminate()

    def wait(self, part):
        """Its exit code."""
        code = self._processes[part].wait(120)
        del self._processes[part]
        return code

    def kill(self, part):
        """As `kill -9` of its container would: gunicorn's parent, and every process below it."""
        process = self._processes[part]
        if process.poll() is None:
            process.send_signal(signal.SIGSTOP)
            for pid in self.descendants(part):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            process.kill()
        self._processes.pop(part).wait()

    def descendants(self, part):
        """The ids of the processes below it, parents first."""
        listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True)
        parents = dict(map(int, line.split()) for line in listed.stdout.splitlines())
        family = [self._processes[part].pid]
        for member in family:
            family += [pid for pid, parent in parents.items() if parent == member]
        return family[1:]

    def log(self, part):
        return [json.loads(line) for line in self._log_path(part).read_text().splitlines()]

    def _given(self, service):
        needs = SERVICES[service]
        names = [*needs.settings]
        names += ["CUBEMARK_DATABASE_PASSWORD"] * needs.database + ["CUBEMARK_QUEUE_URL"] * bool(needs.jobs)
        names += [name for name in self.environ if name.startswith("AWS_") and (needs.blobs or needs.jobs)]
        given = {name: self.environ[name] for name in names if name in self.environ}
        return {"PATH": os.environ["PATH"], "TMPDIR": str(self._folder), **given, **self._for_all}

    def _is_ready(self, part):
        assert self._processes[part].poll() is None, self._log_path(part).read_text()
        try:
            return httpx.get(f"{self.url(part)}/readyz", trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False

    def _log_path(self, part):
        return self._folder / f"{part.replace(' ', '-')}.log"
