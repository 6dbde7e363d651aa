"""The deployment's tools, and its real proxy on loopback.

with proxy({"web": "http://127.0.0.1:8001", "voting": ...}) as address: ...
"""

import os
import runpy
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml
from dotenv import dotenv_values

from cubemark_runtime.topology import ROUTES
from tests.support.back_ends import free_ports, wait_for
from tests.support.needs import ROOT, lacking

INFRA = ROOT / "infra"
CADDYFILE = INFRA / "compose" / "Caddyfile"


def tool(name):
    return shutil.which(name) or lacking(f"{name} is not on PATH; .ci/run installs it")


def tools_folder(name):
    folder = os.environ.get("CUBEMARK_TEST_INFRA_TOOLS") or lacking("CUBEMARK_TEST_INFRA_TOOLS is not set")
    return Path(folder, name)


def compose_file():
    return yaml.safe_load((ROOT / "docker-compose.yml").read_text())


def compose_secrets(folder):
    """Run compose's `secrets` step, and return the variables that each service finds in its volume."""
    runpy.run_path(INFRA / "compose" / "make_secrets.py")["make_secrets"](folder)
    return {path.parent.name: dotenv_values(path) for path in folder.glob("*/.env")}


def run(*command, timeout=600, **options):
    """The standard output of a command that must succeed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=timeout, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-3000:]}\n{done.stderr[-6000:]}"
    return done.stdout


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def proxy(addresses, **variables):
    """Caddy with compose's configuration, before the services at these addresses. Yields its own."""
    [port] = free_ports(1)
    upstreams = {f"CUBEMARK_{service.upper()}_URL": addresses[service] for service in {*ROUTES.values(), "web"}}
    place = {"CUBEMARK_PROXY_HOST": "127.0.0.1", "CUBEMARK_PROXY_PORT": str(port)}
    with _caddy(CADDYFILE, port, place | upstreams | variables):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def tls_proxy(address):
    """Caddy as an operator puts it before a public site, with a certificate of its own. Yields its address."""
    [port] = free_ports(1)
    with _caddy(Path(__file__).with_name("tls.Caddyfile"), port, {"PORT": str(port), "UPSTREAM": address}):
        # It listens before it has made its certificate.
        wait_for(lambda: _has_a_certificate(port))
        yield f"https://127.0.0.1:{port}"


def _has_a_certificate(port):
    with suppress(OSError):
        return ssl.get_server_certificate(("127.0.0.1", port), timeout=5)
    return False


@contextmanager
def _caddy(config, port, variables):
    with tempfile.TemporaryDirectory() as home, Path(home, "log").open("w") as log:
        command = [tool("caddy"), "run", "--adapter", "caddyfile", "--config", config]
        with subprocess.Popen(command, env={"HOME": home, **variables}, stderr=log) as process:
            try:
                wait_for(lambda: process.poll() is not None or is_listening(port))
                assert process.poll() is None, Path(home, "log").read_text()
                yield
            finally:
                process.kill()


def served_modules(graph, package):
    """A package's modules in an import graph, but for those that only the command reaches, such as glTF packing."""
    modules, local = graph.find_descendants(package), f"{package}.local"
    if local not in modules:
        return modules
    served = [graph.find_upstream_modules(each) for each in {f"{package}.app", f"{package}.jobs"} & modules]
    return modules - {local, *graph.find_upstream_modules(local)}.difference(*served)
