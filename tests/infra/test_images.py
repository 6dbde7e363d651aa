"""Builds each image with buildah, on a Debian folder in place of the Python image, and starts it as compose does."""

import json
import os
import runpy
import signal
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import httpx
import pytest
from packaging.utils import canonicalize_name

from cubemark_runtime.clients.network import Network
from cubemark_runtime.clients.sandbox import SandboxClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.topology import SERVICES, STOP_SECONDS
from cubemark_schema.sandbox import BuildRequest
from tests.support.back_ends import free_ports, wait_for
from tests.support.infra import (
    INFRA,
    compose_file,
    compose_secrets,
    is_listening,
    run,
    served_modules,
    tool,
    tools_folder,
)
from tests.support.needs import ROOT, lacking

CONTENTS = runpy.run_path(INFRA / "image" / "contents.py")
IMAGES = [*SERVICES, "cli"]
LOCK = (ROOT / "requirements.lock").read_text()


def pinned(image):
    return CONTENTS["pins"](LOCK, CONTENTS["LIBRARIES"][image])


def test_an_image_has_hashed_pins_for_its_own_libraries_and_no_others():
    def holders(library):
        return {image for image in IMAGES if library in pinned(image)}

    assert holders("botocore") == holders("psycopg-binary") == {"cli", *(n for n in SERVICES if SERVICES[n].database)}
    assert holders("deno") == {"sandbox", "export", "cli"}
    assert holders("flask-openapi-swagger") == {"web", "cli"}
    assert holders("markupsafe") == set(IMAGES)
    assert holders("pytest") == holders("moto") == set()
    assert all("--hash=sha256:" in entry for entry in pinned("cli").values())


@pytest.mark.slow
def test_an_image_has_all_that_its_code_can_import():
    """Also what is imported only inside a function, which starting the image would not show."""
    ours = [Path(package).name for package in CONTENTS["packages"]("cli")]
    graph = grimp.build_graph(*ours, include_external_packages=True, cache_dir=None)
    libraries = {module: set(map(canonicalize_name, names)) for module, names in packages_distributions().items()}
    for image in IMAGES:
        own = "cubemark" if image == "cli" else f"cubemark_{image}"
        imported = {
            module.partition(".")[0]
            for each in served_modules(graph, own)
            for module in graph.find_upstream_modules(each)
        }
        if image in SERVICES and not SERVICES[image].database:
            imported -= {"boto3", "botocore", "psycopg"}
        imported -= {"inspect_ai"}  # an extra, which the command asks for where it is missing
        held = {Path(package).name for package in CONTENTS["packages"](image)}
        absent = {name for name, found in libraries.items() if not found & set(pinned(image))} - set(ours)

        assert imported & set(ours) <= held, image
        assert imported & absent == set(), f"infra/image/contents.py must give these to {image}"


@pytest.mark.slow
def test_the_dockerfile_is_free_of_lint():
    assert run(tool("hadolint"), INFRA / "Dockerfile") == ""


class Images:
    def __init__(self, folder):
        self._folder = folder
        self._buildah = (tool("buildah"), f"--root={folder}/root", f"--runroot={folder}/run")
        self.secrets = compose_secrets(folder / "secrets")

    def buildah(self, *arguments):
        return run(*self._buildah, *arguments, timeout=1200).strip()

    def build(self):
        base = self.buildah("from", "scratch")
        self.buildah("add", base, tools_folder("debian"), "/")
        self.buildah("config", "--env=PATH=/usr/sbin:/usr/bin", "--env=DENO_TLS_CA_STORE=system", base)
        self.buildah("commit", "--rm", base, "localhost/base")
        (self._folder / "cache").mkdir()
        self._bud("common", "--target=common")
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(self._build, IMAGES))

    def _build(self, image):
        self._bud(image, f"--build-arg=SERVICE={image}")
        self.buildah("from", "--pull-never", f"--name={image}", f"localhost/{image}")

    def _bud(self, image, *options):
        trusted = Path(ssl.get_default_verify_paths().cafile).resolve()
        self.buildah(
            *("bud", "--isolation=chroot", "--pull-never", "--format=docker", "--layers", f"--tag={image}"),
            *("--build-arg=BASE=localhost/base", f"--file={INFRA}/Dockerfile", *options),
            f"--volume={trusted}:/etc/ssl/certs/ca-certificates.crt:ro",
            f"--volume={self._folder}/cache:/root/.cache",
            ROOT,
        )

    def config(self, image):
        return json.loads(self.buildah("inspect", "--type=image", image))["Docker"]["config"]

    def command(self, image, environ=()):
        variables = [f"--env={name}={value}" for name, value in dict(environ).items() if value]
        secrets = f"--volume={self._folder}/secrets/{image}:/run/cubemark:ro"
        return (*self._buildah, "run", "--isolation=chroot", "--cap-drop=ALL", secrets, *variables, image, "--")

    @contextmanager
    def serving(self, service, stores):
        """Yields its address, then checks its health check and that SIGTERM ends it cleanly."""
        [port] = free_ports(1)
        config = self.config(service)
        environ = compose_file()["services"][service]["environment"] | stores
        program = ("sh", "-c", 'echo $$; exec "$@"', "sh", *config["Entrypoint"], "serve", service, f"--port={port}")
        log = self._folder / f"{service}.log"
        with log.open("w") as file:
            process = subprocess.Popen([*self.command(service, environ), *program], stdout=subprocess.PIPE, stderr=file)
        with process:
            pid = int(process.stdout.readline())
            try:
                wait_for(lambda: process.poll() is not None or is_listening(port), 120)
                assert process.poll() is None, log.read_text()
                yield f"http://127.0.0.1:{port}"
                run(*self.command(service), *config["Healthcheck"]["Test"][1:], f"--port={port}")
            finally:
                if process.poll() is None:
                    os.kill(pid, signal.SIGTERM)
            assert process.wait(3 * STOP_SECONDS["serve"]) == 0, log.read_text()


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    if os.geteuid() != 0:
        lacking("buildah's chroot isolation needs root")
    made = Images(tmp_path_factory.mktemp("images"))
    try:
        made.build()
        yield made
    finally:
        made.buildah("rm", "--all")
        made.buildah("rmi", "--all", "--force")


@pytest.mark.slow
@pytest.mark.parametrize("service", SERVICES)
def test_a_service_starts_unprivileged_and_stops_cleanly(service, images, postgres):
    stores = {**postgres.fresh(), "CUBEMARK_BLOBS_URL": "file:///tmp/blobs"} if SERVICES[service].database else {}
    survey = "id -u; find /opt /run/cubemark -writable; basename -a /opt/cubemark/lib/*/site-packages/cubemark_*"

    user, *found = run(*images.command(service), "sh", "-c", survey).split()
    # Compose's names lead nowhere here.
    with images.serving(service, stores | {"CUBEMARK_QUEUE_URL": None}) as address:
        assert httpx.get(f"{address}/readyz", timeout=180).status_code == 200

    shared = {"cubemark_models", "cubemark_runtime", "cubemark_schema", "cubemark_tracks"}
    assert (user, set(found) - shared) == ("10001", {f"cubemark_{service}"})


@pytest.mark.slow
def test_the_sandbox_image_runs_a_program(images):
    with images.serving("sandbox", {}) as address:
        environ = {**images.secrets["generation"], "CUBEMARK_SANDBOX_URL": address}
        with Network(environ) as network:
            client = Runtime(environ, network, "generation").client(SandboxClient)
            result, _ = client.build(BuildRequest(code="box(0, 0, 0, 2, 2, 2, 'stone')", grid=64, palette="simple"))

    assert result.block_count == 27


@pytest.mark.slow
def test_the_web_image_has_its_scripts(images):
    with images.serving("web", {}) as address:
        for name in ("dist/mesher_worker.js", "swagger/js/swagger-ui-bundle.js"):
            assert httpx.get(f"{address}/static/{name}", timeout=180).status_code == 200


@pytest.mark.slow
def test_the_cli_image_migrates_and_makes_a_key(images, postgres):
    command = (*images.command("cli", postgres.fresh()), "cubemark")

    run(*command, "migrate")

    assert len(run(*command, "keys", "create", "operator").split()) == 1
