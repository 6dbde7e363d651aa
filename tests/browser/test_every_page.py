"""What every page owes its visitor. `visit` also fails on a console error, a CSP violation or a third party."""

from collections import defaultdict
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways, serious_findings
from tests.support.showroom import MARKUP, MODEL

WIDE = {"viewport": {"width": 1200, "height": 600}}
SHOWN = ".build-stage[data-state=shown]"


class Page(NamedTuple):
    path: str
    ready: str = "h1"
    """Appears once the page's script has done its work."""
    markup: bool = True
    """Whether it shows a name or a prompt that contains HTML."""
    operator: bool = False
    status: int = 200


PAGES = [
    Page("/", "#showpiece figcaption:not([hidden])"),
    Page("/arena?suite=town", "[data-choice]:enabled", markup=False),
    Page("/arena?suite=voxel-512", markup=False),
    Page("/arena/verdicts?suite=town&judge=mock/first"),
    Page("/leaderboard?suite=town&judge=mock/first"),
    Page("/blind-pass", markup=False, status=404),
    Page("/leaderboard?suite=town"),
    Page("/leaderboard?suite=small"),
    Page("/leaderboard?suite=yards"),
    Page("/gallery?suite=town"),
    Page("/builds/{build}?suite=town&task=tower", SHOWN),
    Page("/compare?suite=town&task=tower", SHOWN),
    Page("/import?suite=town&task=tower", "#instructions:not(:empty)"),
    Page(f"/models/{quote(MODEL)}"),
    Page("/grid", ".board td", markup=False),
    Page("/grid/replay?suite=small&model=mock/copy", ".board td"),
    Page("/grid/practice?dimension=3&seed=1", ".board td", markup=False),
    Page("/scene?suite=yards"),
    Page("/scene/case?suite=yards&task=yard", ".build-stage[data-state]"),
    Page("/leaderboard?suite=riddles"),
    Page("/puzzle", ".puzzle-figure", markup=False),
    Page("/puzzle/answers?suite=riddles&task=pipes-3-1", ".puzzle-figure"),
    Page("/mistakes?suite=small&model=mock/copy", markup=False),
    Page(f"/comparison?a={quote(MODEL)}&b=mock/greedy", markup=False),
    Page("/runs"),
    Page("/runs/{run}"),
    Page("/runs/{run}/samples/{sample}", operator=True),
    Page("/submissions"),
    Page("/submissions/{submission}"),
    Page("/submissions/unknown", markup=False, status=404),
    Page("/submissions/review", operator=True),
    Page("/submissions/{submission}/review"),
    Page("/voters?suite=town", operator=True),
    Page("/method", markup=False),
    Page("/docs", ".opblock", markup=False),
    Page("/sign-in", markup=False),
    Page(f"/gallery?suite={quote(MARKUP)}", status=404),
]
NOT_PAGES = ("/static/", "/healthz", "/readyz", "/metrics", "/api/", "/internal/", "/submissions/pictures/")


def test_no_page_is_missing_from_the_list(platform):
    routes = platform.app("web").url_map
    paths = [urlsplit(page.path.format_map(defaultdict(lambda: "id"))).path for page in PAGES]
    pages = [rule for rule in routes.iter_rules() if "GET" in rule.methods and not rule.rule.startswith(NOT_PAGES)]

    assert {routes.bind("").match(path)[0] for path in paths} == {rule.endpoint for rule in pages}


@pytest.mark.slow
@pytest.mark.parametrize("device", [WIDE, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("listed", PAGES, ids=lambda page: page.path)
def test_a_page_fits_is_accessible_and_shows_markup_as_text(visit, stocked, listed, device):
    with visit(device, failing_requests=listed.status != 200) as page:
        if listed.operator:
            page.request.post("/sign-in", form={"key": stocked["key"]}, max_redirects=0)

        assert page.goto(listed.path.format_map(stocked)).status == listed.status
        expect(page.locator(listed.ready).first).to_be_attached()

        assert not scrolls_sideways(page)
        assert page.locator("[onerror]").count() == 0
        assert not listed.markup or MARKUP in page.text_content("main")
        assert serious_findings(page) == []
