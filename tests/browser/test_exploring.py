import json
from collections import Counter
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

CLIPBOARD = ["clipboard-read", "clipboard-write"]
HOLD_FILE = """bytes => {
  const held = new DataTransfer();
  held.items.add(new File([new Uint8Array(bytes)], "reply.js"));
  return held;
}"""
CHECKERBOARD = """
for (let x = 0; x < 160; x++) for (let y = 0; y < 160; y++)
  for (let z = (x + y) % 2; z < 160; z += 2) block(x, y, z, "stone");
"""


def copied(page, name):
    page.get_by_role("button", name=name).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def download(page, within, format):
    within.get_by_text("Download", exact=True).click()
    with page.expect_download() as saved:
        within.locator(f'[data-format="{format}"]').click()
    return saved.value


def test_a_fault_is_copied_back_and_the_dropped_repair_renders_and_exports(visit):
    with visit(failing_requests=True, permissions=CLIPBOARD) as page:
        page.goto("/import")
        page.get_by_label("What to build").fill("A teapot")
        page.get_by_label("Grid").fill("64")
        instructions = copied(page, "Copy the instructions")
        assert "It has 64 cells" in instructions
        assert instructions.endswith("A teapot")
        expect(page.get_by_role("button", name="Copy the instructions")).to_be_visible()

        page.get_by_label("Paste the reply").fill("box(0, 0, 0, 3, 3, 3, 'stone');\nspout('<b>');")
        page.get_by_role("button", name="Build it").click()
        expect(page.locator("#fault-line")).to_have_text("Line 2 spout('<b>');")
        assert "spout is not defined" in copied(page, "Copy the repair message")

        saved = list("// théière\r\nbox(0, 0, 0, 3, 3, 3, 'stone');".encode("utf-16"))
        page.dispatch_event("#answer", "drop", {"dataTransfer": page.evaluate_handle(HOLD_FILE, saved)})
        expect(page.locator(".build-stage")).to_have_attribute("data-state", "shown")
        expect(page.locator("#result")).to_contain_text("unofficial")
        expect(page.locator("#summary")).to_contain_text("64 blocks on grid 64")
        expect(page.locator("#fault")).to_be_hidden()
        assert json.loads(download(page, page, "json").path().read_text())["boxes"][0]["x2"] == 3


def test_a_build_too_intricate_to_show_says_so(visit):
    with visit() as page:
        build_id = page.request.post("/api/v1/imports", data={"text": CHECKERBOARD}).json()["build_id"]
        page.goto(f"/builds/{build_id}")

        expect(page.locator(".stage-note")).to_contain_text("too intricate")


def test_compared_builds_turn_together_and_the_address_holds_the_slice(visit):
    with visit(permissions=CLIPBOARD) as page:
        page.goto("/compare?suite=voxel-64")
        expect(page.locator("[data-state=shown]")).to_have_count(2)
        first, second = page.locator("canvas").all()
        whole = second.screenshot()

        page.get_by_label("Slice").fill("30")
        shared = copied(page, "Copy link")
        assert shared == page.url
        assert sorted(parse_qs(urlsplit(shared).query)["model"]) == ["mock/good", "mock/plain"]

        page.goto(shared)
        expect(page.locator("[data-state=shown]")).to_have_count(2)
        expect(page.get_by_label("Slice")).to_have_value("30")
        sliced = next(shot for shot in (second.screenshot() for _ in range(20)) if shot != whole)
        first.press("ArrowLeft")
        assert any(second.screenshot() not in (whole, sliced) for _ in range(20))


def test_the_arena_offers_downloads_only_after_the_vote(visit):
    with visit() as page:
        page.goto("/arena?suite=voxel-64")
        expect(page.get_by_role("button", name="Tie")).to_be_enabled()
        expect(page.locator(".downloads:visible")).to_have_count(0)

        page.get_by_role("button", name="Tie").click()
        assert download(page, page.locator("#left"), "schem").suggested_filename.startswith("mock-")

        page.get_by_role("button", name="Next pair").click()
        expect(page.locator(".downloads:visible")).to_have_count(0)


@pytest.mark.parametrize("status", [202, 503])
def test_thumbnails_outlast_a_busy_renderer(visit, status):
    asked = Counter()

    def busy_at_first(route):
        asked[route.request.url] += 1
        if asked[route.request.url] > 2:
            route.continue_()
        else:
            route.fulfill(status=status, json={"detail": "Busy."}, headers={"Retry-After": "1"})

    with visit(failing_requests=True) as page:
        page.route("**/api/v1/builds/*", busy_at_first)
        page.goto("/gallery?suite=voxel-64")

        page.wait_for_function("() => document.querySelector('.thumbnail:not([data-state]) img')?.naturalWidth > 0")


def test_a_thumbnail_that_cannot_be_had_says_why(visit):
    with visit(failing_requests=True) as page:
        page.route("**/api/v1/builds/*", lambda route: route.fulfill(status=404, json={"detail": "It has gone."}))
        page.goto("/gallery?suite=voxel-64")

        expect(page.locator(".thumbnail[data-state=failed]").first).to_have_attribute("title", "It has gone.")


def test_after_back_the_import_page_copies_the_instructions_that_it_shows(visit):
    with visit(permissions=CLIPBOARD) as page:
        page.goto("/import")
        page.get_by_label("What to build").fill("A teapot")
        page.get_by_label("Grid").fill("64")
        page.goto("/method")
        page.go_back()

        expect(page.get_by_label("What to build")).to_have_value("A teapot")
        instructions = copied(page, "Copy the instructions")
        assert (instructions.endswith("A teapot"), "It has 64 cells" in instructions) == (True, True)
        assert page.locator("#instructions").text_content() == instructions

        page.reload()
        assert copied(page, "Copy the instructions").endswith(page.get_by_label("What to build").input_value())


def test_the_import_page_counts_the_pasted_lines_and_says_what_it_ignored(visit):
    reply = "A helper:\n```js\nfunction hut() {}\n```\nThen:\n```js\nbox(0, 0, 0, 3, 3, 3, 'stone');\n%s\n```"
    with visit(failing_requests=True) as page:
        page.goto("/import")
        page.get_by_label("Block limit").fill("10")
        page.get_by_label("Paste the reply").fill(reply % "hut();")
        page.get_by_role("button", name="Build it").click()
        expect(page.locator("#fault-line")).to_have_text("Line 8 hut();")
        expect(page.locator("#fault")).to_contain_text("Only the one that starts on line 7 was used")

        page.get_by_label("Paste the reply").fill(reply % "")
        page.get_by_role("button", name="Build it").click()
        expect(page.locator("#warnings")).to_contain_text("over the block limit of 10")


def test_compare_follows_its_menus_and_after_back_they_name_what_is_shown(visit):
    def chosen():
        return [menu.input_value() for menu in page.locator("[name=model]").all()]

    def shown():
        return page.locator(".pane").evaluate_all("panes => panes.map(pane => pane.ariaLabel)")

    with visit() as page:
        page.goto("/compare?suite=voxel-64&model=mock/good&model=mock/plain")
        with page.expect_navigation(url=lambda url: "plain" not in url):
            page.get_by_label("Model 2").select_option("")
        assert (chosen(), shown()) == (["mock/good", ""], ["mock/good"])
        expect(page.get_by_label("Model 2")).to_be_focused()

        for move in (page.go_back, page.reload):
            move()
            assert chosen() == shown() == ["mock/good", "mock/plain"]


def test_after_back_the_gallerys_search_box_holds_the_search_that_is_shown(visit):
    with visit(failing_requests=True) as page:
        page.route("**/api/v1/builds/*", lambda route: route.fulfill(status=404))
        page.goto("/gallery?suite=voxel-64&search=good")
        page.get_by_role("searchbox").fill("plain")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.go_back()

        assert page.get_by_role("searchbox").input_value() == "good"


def test_a_second_download_does_not_cancel_the_first(visit):
    with visit() as page:
        build_id = page.request.post("/api/v1/imports", data={"text": "box(0,0,0,3,3,3,'stone')"}).json()["build_id"]
        held = []
        page.route("**/*.schem", lambda route: held.append(route))
        page.goto(f"/builds/{build_id}")
        page.get_by_text("Download", exact=True).click()
        page.get_by_role("button", name="Minecraft").first.click()
        with page.expect_download() as second:
            page.locator("[data-format=json]").click()
        expect(page.locator(".downloads [role=status] p")).to_contain_text(["Preparing", "Saved"])

        with page.expect_download() as first:
            held[0].continue_()

        assert [each.value.suggested_filename.rpartition(".")[2] for each in (first, second)] == ["schem", "json"]
