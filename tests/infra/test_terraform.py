"""Terraform, in a copy, and in a network namespace from which nothing can leave."""

import json
import os
import shutil
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from cubemark_runtime.settings import load_settings
from cubemark_runtime.topology import DEAD_LETTER_SUFFIX, ROUTES, SERVICES, STOP_SECONDS
from tests.support.infra import INFRA, run, tool, tools_folder
from tests.support.needs import lacking

pytestmark = pytest.mark.slow

MOTO = Path(__file__).with_name("moto")
WORKERS = [name for name, needs in SERVICES.items() if needs.jobs]


class Workspace:
    """It has none of the developer's state, variables or AWS profiles."""

    def __init__(self, folder):
        tool("terraform")
        plugins = tools_folder("plugins")
        if subprocess.run([tool("unshare"), "--net", "true"], capture_output=True).returncode:
            lacking("this user may not make a network namespace")
        own = shutil.ignore_patterns(".terraform", "*.lock.hcl", "terraform.tf*", "*.auto.tfvars*", "backend.tf")
        self.infra = shutil.copytree(INFRA, folder / "infra", ignore=own)
        self.environ = {
            "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(folder),
            "CHECKPOINT_DISABLE": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "TF_CLI_ARGS": "-no-color",
            "TF_CLI_ARGS_init": f"-plugin-dir={plugins}",
        }

    def run(self, *command, **variables):
        return run("unshare", "--net", *command, cwd=self.infra, env={**self.environ, **variables}, timeout=1200)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    made = Workspace(tmp_path_factory.mktemp("terraform"))
    made.run("terraform", "init")
    return made


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    """What moto holds after a first `make deploy` of the example. Docker is a script that notes its arguments."""
    folder = tmp_path_factory.mktemp("moto")
    workspace = Workspace(folder)
    tool("ip")
    (folder / "docker").write_text(f'#!/bin/sh\necho "$@" >> {folder}/docker.log\n')
    (folder / "docker").chmod(0o755)
    service = workspace.infra / "modules" / "service"
    shutil.copy(MOTO / "moto_override.tf", workspace.infra)
    shutil.copy(MOTO / "service_override.tf", service)
    (service / "scaling.tf").unlink()  # moto cannot scale; `terraform test` covers it
    workspace.run(
        *(sys.executable, MOTO / "deploy.py", workspace.infra),
        AWS_ENDPOINT_URL="http://127.0.0.1:5000",
        # A bucket's tags are asked of a host named after the account, which only this leads to moto.
        HTTP_PROXY="http://127.0.0.1:5000",
        AWS_ACCESS_KEY_ID="local",
        AWS_SECRET_ACCESS_KEY="local",
        AWS_DEFAULT_REGION="eu-west-1",
        MOTO_ACM_VALIDATION_WAIT="0",
        MOTO_EC2_LOAD_DEFAULT_AMIS="false",
        TF_CLI_ARGS_apply="-parallelism=60",
    )
    found = json.loads((workspace.infra / "found.json").read_text())
    return found | {"docker": [line.split() for line in (folder / "docker.log").read_text().splitlines()]}


def test_it_is_formatted_valid_and_free_of_lint(workspace):
    assert workspace.run("terraform", "fmt", "-check", "-diff", "-recursive") == ""
    diagnostics = json.loads(workspace.run("terraform", "validate", "-json"))["diagnostics"]
    assert [each for each in diagnostics if "failure_threshold is deprecated" not in each["detail"]] == []
    assert workspace.run(tool("tflint"), "--recursive", f"--config={workspace.infra}/.tflint.hcl") == ""


def test_its_own_tests_pass(workspace):
    assert " passed, 0 failed" in workspace.run("terraform", "test")


def test_a_first_deployment_migrates_and_runs_only_images_that_it_pushed(deployed):
    assert {"--provenance=false" in call for call in deployed["docker"] if call[0] == "build"} == {True}
    built = {word.removeprefix("--tag=") for call in deployed["docker"] for word in call if word.startswith("--tag=")}
    pushed = {call[1] for call in deployed["docker"] if call[0] == "push"}
    images = {name: task["containerDefinitions"][0]["image"] for name, task in deployed["tasks"].items()}

    assert set(images) == {*SERVICES, *(f"{name}-worker" for name in WORKERS)}
    assert set(images.values()) < pushed == built
    assert all(f"/{name.removesuffix('-worker')}:" in image for name, image in images.items())
    assert len(deployed["migrations"]) == 1


def test_each_container_is_given_every_setting_that_it_needs_and_no_other_secret(deployed):
    for name, task in deployed["tasks"].items():
        [container] = task["containerDefinitions"]
        role, service = container["command"][:2]
        needs = SERVICES[service]
        environ = {variable["name"]: variable["value"] for variable in container["environment"]}
        secrets = {secret["name"]: secret["valueFrom"] for secret in container.get("secrets", ())}
        allowed = {*needs.settings, *["CUBEMARK_DATABASE_PASSWORD"] * needs.database}

        assert set(needs.settings) <= {*environ, *secrets}, name
        assert {key for key, arn in secrets.items() if arn in deployed["secrets"]} == allowed - set(environ), name
        assert set(secrets) - allowed == ({"OPENAI_API_KEY"} if needs.calls_models else set()), name
        assert container["stopTimeout"] > STOP_SECONDS[role]
        settings = load_settings(environ)
        assert bool(settings.trusted_proxies) == (service != "sandbox")
        if needs.jobs:
            queue = f"{settings.queue_url.partition('.com/')[2]}-{service}"
            assert {queue, queue + DEAD_LETTER_SUFFIX} <= {url.split("/", 3)[3] for url in deployed["queues"]}


def destination(deployed, path):
    for rule in sorted((rule for rule in deployed["rules"] if not rule["IsDefault"]), key=lambda r: int(r["Priority"])):
        [patterns] = [
            each["PathPatternConfig"]["Values"] for each in rule["Conditions"] if each["Field"] == "path-pattern"
        ]
        if any(fnmatchcase(path, pattern) for pattern in patterns):
            return deployed["targets"].get(rule["Actions"][0].get("TargetGroupArn"))
    raise AssertionError(f"no rule matches {path}")


def test_the_load_balancer_routes_as_the_all_in_one_app_does(deployed):
    expected = {prefix + rest: service for prefix, service in ROUTES.items() for rest in ("", "/a.b")}
    expected |= dict.fromkeys(["/", "/arena", "/static/a.css", "/api/v1/openapi.json", "/healthz"], "web")

    assert {path: destination(deployed, path) for path in expected} == expected


@pytest.mark.parametrize("path", ["/metrics", "//metrics", "/%2fmetrics", "/internal/openapi.json"])
def test_the_load_balancer_hides_what_is_internal(deployed, path):
    assert destination(deployed, path) is None
