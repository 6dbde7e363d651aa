"""`cubemark run` against servers that behave as real ones have been seen to. Each server's part is in field/."""

import json
from functools import partial
from pathlib import Path

import pytest

from cubemark_generation.runs.reports import Reports
from tests.support.fake_providers import Answer, Fault, stream
from tests.support.processes import cubemark
from tests.support.scene_labs import BARN, FINISH, agent, calling, is_probe, write_scene_suite

pytestmark = pytest.mark.slow


def case(name):
    return json.loads((Path(__file__).parent / "field" / f"{name}.json").read_text())


@pytest.fixture
def run(home, fake):
    def command(suite, *flags, model="openai/local"):
        variables = {"OPENAI_BASE_URL": fake.url, "OPENROUTER_BASE_URL": fake.url, "CUBEMARK_RETRY_SECONDS": "1"}
        done = cubemark(home, "run", suite, "--model", model, "--json", *flags, **variables)
        assert "Traceback" not in done.stderr
        done.report = json.loads(done.stdout)
        return done

    return command


@pytest.fixture
def samples(runtime):
    reports = Reports(runtime.database, operator=True)
    return lambda done: [result.model_dump(mode="json") for result in reports.results(done.report["runs"][0]["id"])]


def characters(request):
    return sum(len(message["content"]) for message in request.body["messages"])


def scored(rows):
    return [row for row in rows if row["outcome"] not in (None, "context_overflow")]


def steps(row):
    return [(step["tool"], step["failed"]) for step in row["result"]["steps"]]


def test_a_token_limit_that_is_refused_scores_nothing_until_the_server_is_mended(fake, run, samples):
    given = case("max-tokens-scored")
    command = partial(run, given["suite"], "--limit", 3, "--max-tokens", given["max_tokens"])
    fake.default = Fault(400, given["error"])

    refused = command()
    assert (refused.returncode, scored(samples(refused))) == (1, [])
    assert given["error"]["error"]["message"] in refused.report["stop_detail"]

    fake.default = Answer(given["reply"])
    mended = command()
    assert (mended.returncode, len(scored(samples(mended)))) == (0, 3)


def test_a_reply_with_no_finish_reason_is_accepted_and_charged(fake, run):
    given = case("no-finish-reason")
    chunks = [{"choices": [{"delta": {"content": piece}, "finish_reason": None}]} for piece in given["pieces"]]
    usage = {"prompt_tokens": given["given"], "completion_tokens": given["made"]}
    fake.default = stream(*chunks, {"choices": [], "usage": usage}, "[DONE]")

    done = run(given["suite"], "--max-tokens", given["max_tokens"], "--price", "10,100", "--budget", given["budget"])

    assert (len(fake.requests), done.report["runs"][0]["succeeded"]) == (1, 1)
    assert done.report["spent_usd"] == pytest.approx(0.01 + 0.3)


@pytest.mark.parametrize("honest", [False, True])
def test_a_prompt_that_is_cut_in_silence_is_not_scored(fake, run, samples, honest):
    given, cut = case("prompt-silently-cut"), []

    def count(request):
        tokens = int(characters(request) / given["characters_per_token"])
        if not honest and tokens > given["context"]:
            cut.append(tokens := given["kept"])
        return Answer(given["reply"], usage=(tokens, 0, 0, 5))

    fake.default = count
    done = run(given["suite"], "--limit", given["limit"])

    assert ("truncated" in done.stderr, bool(cut)) == (not honest, not honest)
    assert len(scored(samples(done))) == given["limit"] - len(cut)


def test_an_overflow_inside_a_200_is_asked_once_and_the_run_goes_on(fake, run, samples):
    given = case("overflow-wording")
    overflow = Fault(given["status"], given["error"])
    fake.default = lambda request: overflow if characters(request) > given["fits_characters"] else Answer("{}")

    rows = samples(run("grid-quick", "--limit", 24))

    too_long = sum(characters(request) > given["fits_characters"] for request in fake.requests)
    assert (len(fake.requests), len(scored(rows))) == (24, 24 - too_long)
    assert sum(row["outcome"] == "context_overflow" for row in rows) == too_long > 0


def test_an_agent_gets_its_screenshot_from_a_server_that_refuses_a_user_after_a_tool(fake, run, samples, tmp_path):
    given = case("user-after-tool")
    script = agent(*(calling(*map(tuple, calls)) for calls in given["turns"]))

    def mistral(request):
        roles = " ".join(message["role"] for message in request.body["messages"])
        return Fault(400, given["error"]) if "tool user" in roles else script(request)

    fake.default = mistral
    [row] = samples(run(write_scene_suite(tmp_path), model=given["model"]))

    assert steps(row) == [("run_code", False), ("screenshot", False), ("finish", False)]
    assert fake.requests[-1].user[-1]["type"] == "image_url"


def test_a_call_that_the_server_cannot_parse_is_a_faulty_call(fake, run, samples, tmp_path):
    given = case("bad-call-as-500")
    fake.default = agent(calling(BARN), Fault(given["status"], given["error"]), calling(FINISH))

    [row] = samples(run(write_scene_suite(tmp_path)))

    assert (row["outcome"], steps(row)) == ("succeeded", [("run_code", False), (None, True), ("finish", False)])
    assert "invalid character" in fake.requests[-1].user


def test_two_whole_calls_with_no_id_and_no_index_are_both_carried_out(fake, run, samples, tmp_path):
    given = case("parallel-calls-merged")
    chunks = [{"choices": [{"delta": delta}]} for delta in given["deltas"]]
    fake.default = agent(stream(*chunks, {"choices": [{"finish_reason": "tool_calls"}]}), calling(FINISH))

    [row] = samples(run(write_scene_suite(tmp_path)))

    assert steps(row) == [(tool, False) for tool in given["steps"]]


@pytest.mark.parametrize("status", [400, 200])
def test_the_reason_that_openrouter_tucks_away_is_shown(fake, run, status):
    given = case("openrouter-reason")
    fake.default = Fault(status, {"error": given["error"]})

    done = run("voxel-64", "--limit", 1, *given["flags"], model="openrouter/acme/model")

    assert (done.returncode, given["must_show"] in " ".join(done.stderr.split())) == (1, True)


@pytest.mark.parametrize(
    ("words", "code", "consequence"),
    [
        ("This model does not support tools.", 0, "fenced code"),
        ("Function tools are not supported here. Please use /v1/responses instead.", 1, "wire: responses"),
    ],
)
def test_what_a_probe_was_told_is_shown(fake, run, tmp_path, words, code, consequence):
    builder = Answer(f'```js\n{BARN}\n```\n```json\n{{"tool": "finish"}}\n```')
    fake.default = lambda request: (
        Fault(400, {"error": words}) if "tools" in request.body else Answer("Grey.") if is_probe(request) else builder
    )

    done = run(write_scene_suite(tmp_path))

    said = " ".join(done.stderr.split())
    assert (done.returncode, words in said, consequence in said, "'Grey.'" in said) == (code, True, True, code == 0)


def test_a_run_warns_once_when_another_model_answers(fake, run):
    fake.default = Answer("{}", served_by="gemini-3.1-pro-preview")

    done = run("grid-quick", "--limit", 3, model="openai/gemini-2.5-pro")

    assert done.stderr.count("answered with gemini-3.1-pro-preview") == 1
