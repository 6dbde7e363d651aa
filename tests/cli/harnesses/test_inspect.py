"""The real Inspect against a local server, held to `cubemark run` on the same replies."""

import json
import sys

import pytest

import cubemark
from cubemark.harnesses import is_inspect_log
from cubemark.platform import Platform
from cubemark_generation.tracks.voxel.suites import DATA
from tests.support.fake_providers import Answer, FakeProvider, Fault
from tests.support.grid_labs import write_grid_suite
from tests.support.harnesses import EXAMPLES, board_rows, exported, mixed_answers, run_program
from tests.support.scene_labs import BARN, FINISH, SECRET, agent, calling, write_scene_suite

pytestmark = pytest.mark.slow

MODEL = "openai/gpt-4o-mini"
CHAT = ("--model", MODEL, "-M", "responses_api=false", "--display", "none")


@pytest.fixture(autouse=True)
def _notebook(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    monkeypatch.chdir(tmp_path)


def in_inspect(home, fake, *command):
    """Returns the newest log's path and contents."""
    from inspect_ai.log import read_eval_log

    run_program(home, *command, OPENAI_BASE_URL=fake.url, OPENAI_API_KEY="unused")
    path = max((home.parent / "logs").glob("*.eval"))
    log = read_eval_log(path, resolve_attachments=True)
    assert log.status == "success", log.error
    return path, log


def in_cubemark(fake, monkeypatch, suite):
    monkeypatch.setenv("OPENAI_BASE_URL", fake.url)
    cubemark.run(suite, MODEL, quiet=True)


def rows(*keys):
    """These columns of the official run's export, and of the imported run's."""
    return exported("official", *keys), exported("rescored", *keys)


def load(path, suite=None, label=None, revision=None):
    from cubemark.harnesses.inspect_logs import load_log

    with Platform() as platform:
        return load_log(platform, path, suite, label, revision)


def evaluation(suite, *more):
    return ("inspect", "eval", "cubemark/suite", "-T", f"name={suite}", *CHAT, *more)


def values(log):
    return {sample.id: score.value for sample in log.samples for score in sample.scores.values()}


@pytest.mark.parametrize("track", ["grid", "puzzle"])
def test_a_rule_gives_the_scores_tokens_and_cost_of_a_run(home, tmp_path, monkeypatch, track):
    name = str(write_grid_suite(tmp_path)) if track == "grid" else "puzzle-quick"
    suite = cubemark.load_suite(name)
    with FakeProvider(mixed_answers(suite)) as fake:
        example = (EXAMPLES / "inspect_suite.sh", name, *CHAT)  # It imports the log too.
        path, log = in_inspect(home, fake, *(example if track == "grid" else evaluation(name)))
        in_cubemark(fake, monkeypatch, name)

    sent = [json.dumps(request.body["messages"], sort_keys=True) for request in fake.requests]
    assert sorted(sent[: len(suite)]) == sorted(sent[len(suite) :])
    run, _ = load(path)
    official, imported = rows("score", "usage", "cost_usd")
    assert imported == official
    assert values(log) == {task_id: score for task_id, (score, *_) in official.items()}
    assert run.cost_usd > 0
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert 0 < metrics["score"] < 1
    assert metrics["clustered_stderr"] > 0
    assert {row.model: row.score for row in board_rows(suite.name)} == pytest.approx(
        {MODEL: metrics["score"], f"{MODEL} (Inspect)": metrics["score"]}
    )


def test_a_scene_has_the_steps_and_layout_of_a_run(home, tmp_path, monkeypatch):
    path = write_scene_suite(tmp_path, 2)
    steps = (calling(BARN, ("screenshot", {})), Answer("Hmm."), calling("spawn(", FINISH), calling(FINISH))
    with FakeProvider(agent(*steps)) as fake:
        log_path, log = in_inspect(home, fake, *evaluation(path))
        load(log_path)
        sent = json.dumps([request.body for request in fake.requests])
        in_cubemark(fake, monkeypatch, path)

    official, imported = rows("layout", "result", "usage", "cost_usd")
    assert imported == official
    assert values(log) == {task_id: layout for task_id, (layout, *_) in official.items()}
    assert 0 < values(log)["yard-0"] < 1
    assert "data:image/png" in sent
    assert SECRET not in sent


def test_an_inspect_agent_builds_with_the_tools_and_its_scene_is_imported_unfinished(home, tmp_path):
    path = write_scene_suite(tmp_path)
    with FakeProvider(agent(calling(BARN, ("measure", {})), calling("spawn("), Answer("Done."))) as fake:
        log_path, log = in_inspect(home, fake, "python", EXAMPLES / "inspect_agent.py", path, MODEL)

    run, _ = load(log_path)

    expected = cubemark.load_suite(path).score("yard-0", BARN).score
    assert values(log) == {"yard-0": expected}
    assert (run.model, run.usage.input) == (f"{MODEL} (Inspect, react)", 300)
    assert rows("layout")[1] == {"yard-0": [expected]}
    later, _ = load(log_path, revision="step-2")
    assert (later.model, later.settings["revision"]) == (f"{MODEL} (step-2, Inspect, react)", "step-2")


def test_a_build_is_repaired_pictured_and_joins_the_arena(home, tmp_path, monkeypatch):
    path = tmp_path / "huts.yaml"
    path.write_text("grid: 64\nprompts: [A hut, A barn]\n")
    program = f"```js\n{(DATA / 'mock' / 'plain.js').read_text()}```"

    def answer(request):
        return Answer(program if "oops" in request.user and "A hut" in request.user else "```js\noops()\n```")

    with FakeProvider(answer) as fake:
        log_path, log = in_inspect(home, fake, *evaluation(path))
        load(log_path)
        asked = len(fake.requests)
        in_cubemark(fake, monkeypatch, path)

    sent = [json.dumps(request.body["messages"], sort_keys=True) for request in fake.requests]
    assert sorted(sent[:asked]) == sorted(sent[asked:])
    official, imported = rows("outcome", "failure", "usage", "cost_usd")
    assert imported == official
    assert values(log) == {task_id: outcome == "succeeded" for task_id, (outcome, *_) in official.items()}
    (hut,) = (sample for sample in log.samples if values(log)[sample.id])
    assert hut.messages[-1].content[-1].image.startswith("data:image/png;base64,")
    assert {row.model for row in board_rows("huts")} == {MODEL, f"{MODEL} (Inspect)"}


def test_an_import_leaves_out_errors_and_refuses_a_changed_suite_or_a_broken_log(home, tmp_path):
    path = write_grid_suite(tmp_path, lengths=(8,))
    with FakeProvider(mixed_answers(cubemark.load_suite(path))) as fake:
        fake.script(Fault(404))
        log_path, log = in_inspect(home, fake, *evaluation(path, "--epochs", "2", "--no-fail-on-error"))
    (tmp_path / "cut.eval").write_bytes(log_path.read_bytes()[:500])

    with pytest.raises(cubemark.BadInput, match="other tasks or conditions"):
        load(log_path, "puzzle-quick")
    with pytest.raises(cubemark.BadInput, match="cannot be read as an Inspect log"):
        load(tmp_path / "cut.eval")
    run, left_out = load(log_path, label="mine")

    assert (left_out, run.model, run.succeeded + run.failed) == (1, "mine", 5)
    assert load(log_path, label="mine")[0].id == run.id
    (tmp_path / "saved.json").write_text(log.model_dump_json(indent=1), encoding="utf-16")
    assert is_inspect_log(tmp_path / "saved.json")
    assert load(tmp_path / "saved.json", label="mine")[0].id == run.id
    run_program(home, "cubemark", "runs", "withdraw", run.id)
    assert board_rows(run.suite) == []


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai", None)

    with pytest.raises(cubemark.CubemarkError, match=r"pip install '\.\[inspect\]'"):
        cubemark.inspect_tools()
