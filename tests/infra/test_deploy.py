"""The deployment's own logic. test_terraform.py runs the whole of it against moto."""

import runpy
from types import SimpleNamespace

import pytest

from cubemark_schema.errors import BadInput, CubemarkError
from tests.support.infra import INFRA

TASK = dict.fromkeys(["region", "cluster", "task_definition", "subnets", "security_group"]) | {"log_group": "/a/cli"}


@pytest.fixture(scope="module")
def script():
    return SimpleNamespace(**runpy.run_path(INFRA / "deploy.py"))


def test_deploying_one_service_leaves_the_others_as_they_are(script):
    deployed = script.next_tags({}, [], "first")

    assert set(deployed.values()) == {"first"}
    assert script.next_tags(deployed, ["voting"], "second") == deployed | {"voting": "second", "cli": "second"}


@pytest.mark.parametrize(("service", "cure"), [("voting", "once with no service named"), ("votes", "Choose from")])
def test_a_service_that_cannot_be_deployed_alone_is_refused(script, service, cure):
    with pytest.raises(BadInput, match=cure):
        script.next_tags({}, [service], "first")


@pytest.mark.parametrize("container", [{"exitCode": 1}, {}], ids=["failed", "never started"])
def test_a_migration_that_does_not_succeed_stops_the_deployment(script, monkeypatch, container):
    states = iter([[], [{"lastStatus": "RUNNING"}], [{"lastStatus": "STOPPED", "containers": [container]}]])
    ecs = SimpleNamespace(
        run_task=lambda **_: {"tasks": [{"taskArn": "a"}]}, describe_tasks=lambda **_: {"tasks": next(states)}
    )
    monkeypatch.setattr("boto3.client", lambda *_: ecs)
    monkeypatch.setattr("time.sleep", lambda _: None)

    with pytest.raises(CubemarkError, match="aws logs tail /a/cli"):
        script.migrate(TASK)
