import pytest
from playwright.sync_api import expect

from tests.support import processes
from tests.support.browser import PHONE, serious_findings


def test_the_keyboard_reaches_a_section_and_then_its_pages(visit):
    def follow(name):
        for _ in range(12):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == name:
                break
        with page.expect_navigation():
            page.keyboard.press("Enter")

    with visit(PHONE) as page:
        page.goto("/sign-in")
        follow("More")
        follow("Runs")

        expect(page.get_by_role("heading", level=1)).to_have_text("Runs")
        expect(page.locator("header [aria-current]")).to_have_text(["More", "Runs"])


@pytest.mark.slow
def test_the_home_page_shows_a_build_and_not_who_made_it(visit):
    with visit() as page:
        page.goto("/")

        expect(page.locator("#showpiece q")).not_to_be_empty()
        expect(page.locator("#showpiece canvas")).to_be_visible()
        expect(page.locator("#showpiece")).not_to_contain_text("mock")


@pytest.mark.slow
def test_the_api_page_calls_the_api(visit):
    with visit() as page:
        page.goto("/docs")
        page.get_by_text("List the suites", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()

        expect(page.locator(".live-responses-table")).to_contain_text("voxel-64")


@pytest.mark.slow
def test_only_the_operator_reads_raw_replies(visit, served_home):
    key = processes.cubemark(served_home, "keys", "create", "operator", "--scope", "admin").stdout
    with visit() as page:
        page.goto("/runs?suite=voxel-64")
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
            with page.expect_console_message(lambda message: fault in message.text):
                page.evaluate(script)

    with pytest.raises(AssertionError, match=fault):
        misbehave()


@pytest.mark.slow
def test_text_that_cannot_be_read_in_the_dark_is_found(visit):
    with visit() as page:
        page.goto("/sign-in")
        page.evaluate("document.querySelector('h1').style.color = 'black'")

        assert [finding.partition(" at ")[0] for finding in serious_findings(page)] == ["dark: color-contrast"]
