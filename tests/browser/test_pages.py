import pytest
from playwright.sync_api import expect

from tests.support import processes
from tests.support.browser import PHONE, scrolls_sideways


def test_no_page_scrolls_sideways_on_a_phone(visit):
    with visit(PHONE) as page:
        run = page.request.get("/api/v1/runs").json()["runs"][0]

        for path in ("/", "/leaderboard", "/leaderboard?suite=voxel-512", "/runs", f"/runs/{run['id']}", "/sign-in"):
            assert page.goto(path).ok
            assert not scrolls_sideways(page), path


def test_the_home_page_shows_a_build_and_not_who_made_it(visit):
    with visit() as page:
        page.goto("/")

        expect(page.locator("#showpiece q")).not_to_be_empty()
        expect(page.locator("#showpiece canvas")).to_be_visible()
        expect(page.locator("#showpiece")).not_to_contain_text("mock")


def test_the_api_page_calls_the_api(visit):
    with visit() as page:
        page.goto("/docs")
        page.get_by_text("List the suites", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()

        expect(page.locator(".live-responses-table")).to_contain_text("voxel-64")


def test_only_the_operator_reads_raw_replies(visit, served_home):
    key = processes.cubemark(served_home, "keys", "create", "operator", "--scope", "admin").stdout
    with visit() as page:
        page.goto("/runs")
        page.get_by_role("link", name="good").click()
        expect(page.get_by_role("rowheader")).to_have_count(2)
        expect(page.get_by_role("rowheader").get_by_role("link")).to_have_count(0)

        page.get_by_role("link", name="Sign in").click()
        page.get_by_label("Admin key").fill(key.strip())
        page.keyboard.press("Enter")
        page.get_by_role("rowheader").get_by_role("link").first.click()
        expect(page.locator("details", has=page.get_by_text("Reply")).last.locator("pre")).to_contain_text("```js")

        private = page.url
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("link", name="Operator sign-in")).to_be_visible()
        assert page.request.get(private).status == 401


@pytest.mark.parametrize(
    ("script", "fault"),
    [("console.error('Oops')", "Oops"), ("document.body.setAttribute('style', 'top: 0')", "Content-Security-Policy")],
)
def test_a_page_that_misbehaves_fails_its_test(visit, script, fault):
    def misbehave():
        with visit() as page:
            page.goto("/sign-in")
            page.evaluate(script)
            page.wait_for_timeout(100)

    with pytest.raises(AssertionError, match=fault):
        misbehave()
