import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import grimp
import httpx
import pytest

from cubemark.platform import Platform
from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.settings import load_settings
from cubemark_runtime.topology import ROUTES, SERVICES
from cubemark_schema.errors import BadInput, CubemarkError
from tests.support.back_ends import wait_for
from tests.support.deployments import Deployment
from tests.support.fake_providers import FakeProvider
from tests.support.infra import served_modules
from tests.support.labs import GOOD
from tests.support.needs import ROOT

ENTRY = (sys.executable, "-m", "cubemark_runtime")
RUN = {"suites": ["voxel-64"], "models": ["mock/good"], "limit": 2}


@pytest.fixture
def deployment(tmp_path, postgres, s3, sqs):
    with Deployment(tmp_path, postgres.fresh() | s3.fresh() | sqs.fresh()) as opened:
        yield opened


@pytest.fixture
def http():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


def admin(deployment):
    with Platform(deployment.environ) as platform:
        return {"Authorization": f"Bearer {Keys(platform.runtime.database).create('me', 'admin')[0]}"}


def test_the_table_lists_every_service_and_the_jobs_that_it_works(runtime):
    assert set(SERVICES) == {*ROUTES.values(), "sandbox", "web"}
    for name, needs in SERVICES.items():
        has_jobs = (ROOT / f"services/cubemark_{name}/jobs.py").exists()
        worked = import_module(f"cubemark_{name}.jobs").handlers(runtime) if has_jobs else ()
        assert set(needs.jobs) == set(worked), name


@pytest.mark.parametrize("name", SERVICES)
def test_the_table_gives_a_service_what_its_code_reaches_for(name):
    needs = SERVICES[name]
    modules = served_modules(grimp.build_graph(f"cubemark_{name}", cache_dir=None), f"cubemark_{name}")
    code = "".join(Path(find_spec(module).origin).read_text() for module in modules)
    used = set(re.findall(r"runtime(?:\(\))?\.(\w+)\b(?! import)", code))

    assert set(re.findall(r"cubemark_runtime\.clients\.(\w+)", code)) & set(SERVICES) <= set(needs.calls)
    assert needs.database or not used & {"database", "queue", "limiter"}
    assert needs.blobs or "blobs" not in used
    assert "SECRET" in needs.secrets or not used & {"sealer", "keyed_hash"}
    assert needs.calls_models or "cubemark_models" not in code


def test_the_sandbox_knows_its_callers_by_a_hash_and_sees_no_token_that_opens_anything_else(tmp_path):
    environ = Deployment(tmp_path, {}).environ
    caller = Runtime(environ, None, "generation")
    sandbox = Runtime({name: environ[name] for name in SERVICES["sandbox"].settings}, None, "sandbox")

    assert sandbox.admits("sandbox", caller.token_for("sandbox"))
    assert not caller.admits("generation", caller.token_for("sandbox"))
    for token in ("", caller.service_token, environ["CUBEMARK_SANDBOX_TOKEN_HASH"]):
        assert not sandbox.admits("sandbox", token)
    with pytest.raises(CubemarkError, match="CUBEMARK_SECRET"):
        sandbox.keyed_hash("anything")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@db/cubemark"),
        ("DATABASE_URL", "postgresql://me:hunter2@x@db/cubemark"),
        ("BLOBS_URL", "bucket"),
        ("QUEUE_URL", "sqs://jobs"),
        ("SANDBOX_TOKEN_HASH", "hunter2"),
    ],
)
def test_a_malformed_setting_is_named_with_an_example_and_never_echoed(name, value):
    with pytest.raises(BadInput, match=f"CUBEMARK_{name}: Write it like") as refusal:
        load_settings({f"CUBEMARK_{name}": value})

    assert "hunter2" not in str(refusal.value)


@pytest.mark.slow
def test_a_service_that_lacks_settings_names_them_all(tmp_path):
    done = subprocess.run([*ENTRY, "serve", "simulation"], env={}, cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 2
    assert "CUBEMARK_SERVICE_TOKEN, CUBEMARK_DATABASE_URL, CUBEMARK_GENERATION_URL" in done.stderr


@pytest.mark.slow
def test_metrics_add_up_over_processes_and_sigterm_does_not_wait_for_idle_connections(tmp_path, http, postgres):
    with Deployment(tmp_path, postgres.fresh(), CUBEMARK_PROCESSES="3") as deployment:
        deployment.start("serve simulation")
        url = deployment.url("serve simulation")
        check = [*ENTRY, "check", "--port", url.rpartition(":")[2]]
        with ThreadPoolExecutor(8) as pool:
            list(
                pool.map(lambda _: http.get(f"{url}/api/v1/grid/families", headers={"Connection": "close"}), range(40))
            )

        [count] = re.findall(r"cubemark_request_seconds_count\{.*families.*\} (\S+)", http.get(f"{url}/metrics").text)
        assert (float(count), subprocess.run(check).returncode) == (40, 0)

        deployment.terminate("serve simulation")
        assert (deployment.wait("serve simulation"), subprocess.run(check).returncode) == (0, 1)
        assert {line["level"] for line in deployment.log("serve simulation")} == {"info"}


@pytest.mark.slow
def test_a_stopped_worker_keeps_the_reply_in_flight_and_hands_the_rest_back(deployment, http):
    with FakeProvider(replace(GOOD, delay=3)) as fake:
        provider = {"OPENAI_BASE_URL": fake.url}
        deployment.start("serve generation", "work generation", "serve sandbox", **provider)
        runs = f"{deployment.url('serve generation')}/api/v1/runs"
        http.post(runs, json=RUN | {"models": ["openai/fake"], "concurrency": 1}, headers=admin(deployment))
        fake.wait_for_requests(1)

        deployment.terminate("work generation")
        assert (deployment.wait("work generation"), len(fake.requests)) == (0, 1)

        fake.default = GOOD
        deployment.start("work generation", **provider)
        wait_for(lambda: http.get(runs).json()["runs"][0]["succeeded"] == 2)
        assert len(fake.requests) == 2
