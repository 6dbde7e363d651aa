import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways

pytestmark = pytest.mark.slow

ROOMY = {"viewport": {"width": 1100, "height": 900}}
PAINTING = "#easel .world-view td"


def worlds_of(page):
    """The cells before the first event, and after each."""
    replay = json.loads(page.locator(".player").get_attribute("data-replay"))
    worlds = [replay["initial"]]
    for step in replay["steps"]:
        changes = dict(step["changes"])
        worlds.append([changes.get(cell, value) for cell, value in enumerate(worlds[-1])])
    return worlds


def drawn(page, cells):
    return [int(text or 0) for text in page.locator(cells).all_text_contents()]


def differing(one, other):
    return sum(a != b for a, b in zip(one, other, strict=True))


def test_a_practice_world_is_solved_with_the_keyboard_alone(visit):
    with visit(ROOMY) as page:
        page.goto("/grid/practice?family=aggregating_compression&dimension=4&length=2&seed=3")
        start, *_, truth = worlds_of(page)
        page.keyboard.press("c")
        expect(page.locator(f"{PAINTING}[data-mark=wrong]")).to_have_count(differing(start, truth))

        page.locator(PAINTING).first.focus()
        for _ in range(4):
            for row in range(3):
                # Each row is left by walking back along it, since an arrow at the edge enters the next slice.
                for key in ("ArrowRight", "ArrowRight", None):
                    cell = page.locator(PAINTING).evaluate_all("cells => cells.indexOf(document.activeElement)")
                    page.keyboard.type(str(truth[cell]))
                    if key:
                        page.keyboard.press(key)
                for key in ("ArrowLeft", "ArrowLeft", *(["ArrowDown"] if row < 2 else ["ArrowUp"] * 2 + ["PageDown"])):
                    page.keyboard.press(key)
        page.keyboard.press("c")

        expect(page.locator("#verdict")).to_have_text("Exactly right: all 36 cells.")


def test_digits_typed_on_one_cell_make_one_number(visit):
    with visit(ROOMY) as page:
        page.goto("/grid/practice?family=aggregating_compression&seed=3")
        page.locator(PAINTING).first.focus()
        page.keyboard.type("16")

        expect(page.locator(PAINTING).first).to_have_text("16")


def test_a_drag_paints_one_stroke_to_undo_and_the_solution_keeps_the_painting(visit):
    with visit(ROOMY) as page:
        page.goto("/grid/practice?seed=1")
        start, truth = worlds_of(page)
        page.locator(".brushes label", has_text="3").click()
        page.locator(PAINTING).nth(0).hover()
        page.mouse.down()
        for cell in (1, 2):
            page.locator(PAINTING).nth(cell).hover()
        page.mouse.up()
        page.locator(PAINTING).nth(3).click(button="right")
        painting = [3, 3, 3, 0, *start[4:]]
        assert drawn(page, PAINTING) == painting

        page.get_by_role("button", name="Show the solution").click()
        assert drawn(page, ".player td") == truth
        page.keyboard.press("a")
        expect(page.locator(".player td[data-mark=wrong]")).to_have_count(differing(painting, truth))

        page.get_by_role("button", name="Back to my painting").click()
        page.keyboard.press("u")
        page.keyboard.press("u")
        assert drawn(page, PAINTING) == start


def test_a_phone_paints_by_touch_and_no_page_scrolls_sideways(visit):
    with visit(PHONE) as page:
        page.goto("/grid/practice?dimension=3&seed=1")
        page.locator(".brushes label", has_text="2").tap()
        cell = page.locator(PAINTING).nth(worlds_of(page)[0].index(0))
        cell.tap()
        expect(cell).to_have_text("2")
        assert not scrolls_sideways(page)

        for path in ("/grid", "/grid/replay?suite=grid-quick"):
            page.goto(path)
            expect(page.locator(".board td").first).to_be_visible()
            assert not scrolls_sideways(page), path
        page.get_by_role("link", name="4D").click()
        expect(page.locator(".slice")).to_have_count(16)
        assert not scrolls_sideways(page)


def test_a_replay_steps_marks_changes_and_turns_in_3d(visit):
    with visit(ROOMY) as page:
        page.goto("/grid/replay?suite=grid-quick")
        page.get_by_role("link", name="3D").click()
        expect(page.locator("[data-moment]")).to_have_text("The start")
        worlds = worlds_of(page)
        for key in ("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)

        assert drawn(page, ".player td") == worlds[2]
        expect(page.locator("td[data-mark=changed]")).to_have_count(differing(worlds[1], worlds[2]))

        page.wait_for_url("**#event-2")
        page.reload()
        canvas = page.locator("canvas")
        canvas.focus()
        facing = canvas.screenshot()
        page.keyboard.press("ArrowRight")
        assert canvas.screenshot() != facing
        assert drawn(page, ".player td") == worlds[2]

        page.get_by_role("button", name="Play").click()
        expect(page.locator("[data-moment]")).to_contain_text("Event 4 of")


def test_a_copied_answer_is_laid_over_the_truth_and_diagnosed(visit):
    with visit(ROOMY) as page:
        page.goto("/grid/replay?suite=grid-quick&model=mock/copy")
        start, *_, truth = worlds_of(page)

        assert drawn(page, ".player td") == start
        asides = page.locator("td[data-mark=wrong]").evaluate_all("cells => cells.map(cell => +cell.dataset.aside)")
        assert asides == [value for value, copied in zip(truth, start, strict=True) if value != copied]

        page.locator("#answers").get_by_role("button", name="the start").click()
        expect(page.locator("[data-words]")).to_have_text("They agree in every cell.")
