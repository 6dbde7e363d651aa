import json
import shutil
from collections import namedtuple

import pytest

from cubemark import checkup
from cubemark_runtime.jobs.queue import MAX_DELIVERIES, Queue
from cubemark_schema.arena.votes import RefitRequested
from tests.support.fake_providers import FakeProvider, Fault
from tests.support.processes import cubemark

KEY = "sk-test-0123456789abcdefghijklmn"


@pytest.fixture
def doctor(home, monkeypatch):
    def check(*models, call=False, sandbox=False, **variables):
        monkeypatch.setattr(checkup, "read_environment", lambda: {"CUBEMARK_HOME": str(home), **variables})
        if not sandbox:
            monkeypatch.setattr(checkup, "_sandbox", lambda _seconds: checkup.Finding("ok", ""))
        return dict(checkup.check_up(models, call=call))

    return check


def failed(findings):
    return [name for name, finding in findings.items() if finding.status == "failed"]


def test_a_fresh_install_passes_without_keys_and_keeps_nothing(doctor, home):
    findings = doctor(sandbox=True)

    assert not failed(findings)
    assert (findings["sandbox"].status, findings["openai"].status, findings["judge"].status) == ("ok", "unset", "unset")
    assert "OPENAI_API_KEY" in findings["openai"].fix
    assert not list(home.glob("blobs/*"))


def test_a_missing_key_fails_only_for_a_model_that_needs_it(doctor):
    findings = doctor("anthropic/any", "mock/good")

    assert failed(findings) == ["anthropic/any"]
    assert "ANTHROPIC_API_KEY" in findings["anthropic/any"].detail


def test_models_are_called_only_when_asked(doctor):
    with FakeProvider() as fake, FakeProvider() as judge:
        variables = {"OPENAI_BASE_URL": fake.url, "OPENAI_API_KEY": KEY, "CUBEMARK_JUDGE_BASE_URL": judge.url}
        quiet = doctor("openai/fake", **variables)
        assert fake.requests == judge.requests == []
        called = doctor("openai/fake", call=True, **variables)

    assert (len(fake.requests), len(judge.requests), failed(called)) == (1, 1, [])
    assert KEY not in repr([quiet, called, judge.requests])


def test_a_refused_key_is_named_and_never_shown(doctor):
    with FakeProvider(Fault(401, {"error": {"message": f"Wrong key {KEY}"}})) as fake:
        address = fake.url.replace("://", "://me:hunter2hunter2@")
        findings = doctor("openai/fake", call=True, OPENAI_BASE_URL=address, OPENAI_API_KEY=KEY)

    assert failed(findings) == ["openai/fake"]
    assert "OPENAI_API_KEY" in findings["openai/fake"].detail
    assert KEY not in repr(findings)
    assert "hunter2" not in repr(findings)


@pytest.mark.parametrize(
    ("variables", "check"),
    [
        ({"CUBEMARK_SECRET": "too-short-a-secret"}, "settings"),
        ({"OPENAI_BASE_URL": "too-short-a-secret"}, "openai"),
        ({"GOOGLE_API_KEY": "too-short-a-secret\u200b"}, "google"),
        ({"CUBEMARK_JUDGE_BASE_URL": "too-short-a-secret"}, "judge"),
    ],
)
def test_a_malformed_variable_fails_its_check_unquoted(doctor, variables, check):
    findings = doctor(**variables)

    assert failed(findings) == [check]
    assert "too-short" not in repr(findings)


def test_broken_storage_and_a_missing_viewer_each_have_a_fix(doctor, home, monkeypatch):
    home.mkdir()
    (home / "cubemark.db").write_text("not a database " * 100)
    (home / "blobs").write_text("not a folder")
    monkeypatch.setattr(checkup, "STATIC", home)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(5))

    findings = doctor()

    assert {"blobs", "free space", "viewer"} <= set(failed(findings))
    assert all(findings[name].fix for name in failed(findings))
    assert findings["judge"].status == "unset"


def test_dead_letters_and_misspelt_settings_are_warnings(doctor, runtime):
    times = iter(range(0, 10**9, 10**5))
    queue = Queue(runtime.database, clock=lambda: next(times))
    with runtime.database.begin() as transaction:
        queue.enqueue(transaction, "voxel.refit", RefitRequested(suite="any", until=0))
    for _ in range(MAX_DELIVERIES):
        queue.fail(queue.claim(["voxel.refit"]), "broken")

    findings = doctor(CUBEMARK_SANDBOX_SECOND="5")

    assert (findings["queue"].status, findings["settings"].fix) == ("warning", "Rename it CUBEMARK_SANDBOX_SECONDS.")
    assert not failed(findings)


@pytest.mark.slow
def test_a_missing_sqs_queue_fails(doctor, sqs):
    variables = sqs.fresh()
    absent = variables | {"CUBEMARK_QUEUE_URL": variables["CUBEMARK_QUEUE_URL"] + "x"}

    assert (failed(doctor(**variables)), failed(doctor(**absent))) == ([], ["queue"])


@pytest.mark.slow
def test_the_command_reports_in_json_and_exits_1_on_a_failure(home):
    well, ill = cubemark(home, "doctor", "--json"), cubemark(home, "doctor", "--json", "--model", "google/any")

    assert (well.returncode, json.loads(well.stdout)["ok"]) == (0, True)
    assert (ill.returncode, json.loads(ill.stdout)["ok"]) == (1, False)
    assert cubemark(home, "doctor", "--model", "nonsense").returncode == 2
