import json
import shutil
from collections import namedtuple

import pytest

from cubemark import checkup
from cubemark_runtime.jobs.queue import MAX_DELIVERIES, Queue
from cubemark_schema.arena.votes import RefitRequested
from tests.support.fake_providers import Answer, FakeProvider, Fault
from tests.support.processes import cubemark
from tests.support.scene_labs import agent

KEY = "sk-test-0123456789abcdefghijklmn"


@pytest.fixture
def doctor(home, monkeypatch):
    def check(*models, call=False, sandbox=False, **variables):
        monkeypatch.setattr(checkup, "read_environment", lambda: {"CUBEMARK_HOME": str(home), **variables})
        if not sandbox:
            monkeypatch.setattr(checkup, "_sandbox", lambda _seconds: checkup.CheckResult("ok", ""))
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

    assert (len(fake.requests), len(judge.requests), failed(called)) == (6, 1, [])
    assert KEY not in repr([quiet, called, judge.requests])


def test_calling_reports_each_part_after_saying_what_it_may_cost(home, monkeypatch):
    def answer(request):
        refusal = Fault(400, {"error": "Unsupported parameter: 'temperature'."})
        return refusal if "temperature" in request.body else agent()(request)

    with FakeProvider(answer) as fake:
        fake.documents["/props"], quotes = {"default_generation_settings": {"n_ctx": 32768}}, []
        monkeypatch.setattr(
            checkup, "read_environment", lambda: {"CUBEMARK_HOME": str(home), "OPENAI_BASE_URL": fake.url}
        )
        monkeypatch.setattr(checkup, "_sandbox", lambda _seconds: checkup.CheckResult("ok", ""))
        checks = checkup.check_up(
            ["openai/gpt-5"], call=True, announce=lambda quote: quotes.append((quote, len(fake.requests)))
        )
        parts = {name.partition(": ")[2]: finding for name, finding in checks if name.startswith("openai/gpt-5: ")}

    [(quote, calls_before)] = quotes
    assert (calls_before, "5 short calls" in quote, "at most $" in quote, len(fake.requests)) == (0, True, True, 5)
    assert list(parts) == [
        "wire",
        "streaming",
        "usage",
        "temperature",
        "reasoning_effort",
        "tools",
        "pictures",
        "context",
        "price",
    ]
    assert [name for name, finding in parts.items() if finding.status != "ok"] == ["temperature"]
    assert "Unsupported parameter" in parts["temperature"].detail
    assert f"${4 * (100 * 1.25 + 20 * 10) / 1e6:.4f}" in parts["price"].detail


def test_what_a_server_lacks_is_a_warning_and_no_failure(doctor):
    with FakeProvider(Answer(usage=None, plain=True)) as fake:
        findings = doctor("vllm/bare", call=True, VLLM_BASE_URL=fake.url)

    warned = [name.partition(": ")[2] for name, finding in findings.items() if finding.status == "warning"]
    assert (warned, failed(findings)) == (["streaming", "usage", "tools", "pictures", "price"], [])


@pytest.mark.parametrize(
    ("too_long", "found"),
    [
        (Answer(usage=(3000, 0, 0, 1)), "read 3,000 tokens"),
        (Fault(400, {"error": "The maximum context length is 3000 tokens."}), "holds 3,000 tokens"),
        (Fault(400, {"error": "The prompt is too long."}), "2,048 tokens, but not one of 4,096"),
    ],
)
def test_a_local_server_that_does_not_tell_its_context_is_measured(doctor, too_long, found):
    def answer(request):
        words = len(str(request.user).split())
        return too_long if words > 3000 else Answer(usage=(words, 0, 0, 1))

    with FakeProvider(answer) as fake:
        finding = doctor("vllm/small", call=True, VLLM_BASE_URL=fake.url)["vllm/small: context"]

    assert (finding.status, found in finding.detail) == ("warning", True)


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


def test_a_variable_that_may_be_another_program_s_fails_only_for_a_model_that_needs_it(doctor):
    findings = doctor("ollama/any", OLLAMA_BASE_URL="localhost:11434")

    assert (findings["ollama"].status, failed(findings)) == ("warning", ["ollama/any"])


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
