import json

import pytest

from tests.support.fake_providers import FakeProvider
from tests.support.processes import cubemark, start
from tests.support.scene_labs import BARN, BUILDER, COWS, JUDGE_PRICE, agent, calling, write_scene_suite
from tests.support.scenes import scripted_judge


@pytest.mark.slow
def test_a_run_that_is_killed_mid_case_goes_on_and_is_judged_later(home, tmp_path):
    command = "run", write_scene_suite(tmp_path), "--model", "openai/fake", "--json"
    with FakeProvider(agent(calling(BARN), calling(COWS, delay=60))) as fake, FakeProvider(scripted_judge()) as judge:
        with start(home, *command, OPENAI_BASE_URL=fake.url) as process:
            try:
                fake.wait_for_requests(4, timeout=120)
            finally:
                process.kill()
        fake.default = BUILDER
        resumed = cubemark(home, *command, OPENAI_BASE_URL=fake.url)
        unset = cubemark(home, "scene", "judge", "yards")
        variables = {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_SETTINGS": JUDGE_PRICE}
        judged = cubemark(home, "scene", "judge", "yards", "--budget", 1, "--json", **variables)

    printed = cubemark(home, "leaderboard", "yards").stdout

    assert (resumed.returncode, json.loads(resumed.stdout)["runs"][0]["succeeded"]) == (0, 1)
    assert "No judge is set" in resumed.stderr
    assert [request.body for request in fake.requests[4:]] == [fake.requests[3].body]
    assert (unset.returncode, judged.returncode, json.loads(judged.stdout)["calls"]) == (2, 0, 3)
    row = next(line for line in printed.splitlines() if "openai/fake (official)" in line)
    assert row.split()[:7] == ["1", "openai/fake", "(official)", "0.700", "1.000", "0.500", "1.000"]
