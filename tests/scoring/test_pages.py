import re

import pytest

from cubemark_schema.models import ModelSpec, Price
from tests.support.grid_labs import run_models, write_grid_suite


@pytest.mark.slow
def test_the_leaderboard_and_the_model_page_show_a_run(platform, site, tmp_path):
    suite = write_grid_suite(tmp_path, private=False)
    model = ModelSpec(model="openai/fake", label="<b>careless", price=Price(input=1, output=2))
    run, _ = run_models(platform, suite, model, "mock/good")
    run_models(platform, suite, "mock/copy", limit=1)

    board = site.get("/leaderboard?suite=small").text
    ours, _, rest = board.partition('id="published"')
    own_page = site.get("/models/<b>careless").text

    assert "66.7%" in ours
    assert all("&lt;b&gt;careless" in page and "<b>careless" not in page for page in (board, own_page))
    assert "GPT-5.6 Sol" not in ours
    assert all(words in rest for words in ("GPT-5.6 Sol", "40.9%", "6.3%", "CC BY 4.0"))
    assert "against cost" not in board, "only one model is ranked"
    assert ours.index("careless") < ours.index("not language models") < ours.index("Not ranked until")
    assert re.search(r'href="/grid/replay\?suite=small&amp;task=main:secret/3/t008', own_page)
    others = [
        "/models/mock/copy",
        f"/runs/{run.id}",
        "/method",
        "/leaderboard?track=grid",
        "/grid/replay?suite=small&model=<b>careless",
    ]
    assert [site.get(address).status_code for address in others] == [200] * 5


def test_the_track_switcher_leads_to_each_board(site):
    assert 'href="/leaderboard?track=grid"' in site.get("/leaderboard").text
    assert site.get("/leaderboard?track=nothing").status_code == 404
