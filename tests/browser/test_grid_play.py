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


def paint(page, cell, value):
    page.locator(".brushes label", has_text=str(value)).click()
    page.locator(PAINTING).nth(cell).click()


def test_the_paintings_keys_rest_while_the_solution_is_shown(visit):
    with visit(ROOMY) as page:
        page.goto("/grid/practice?seed=1")
        paint(page, worlds_of(page)[0].index(0), 3)
        painting = drawn(page, PAINTING)

        page.get_by_role("button", name="Show the solution").click()
        for key in ("u", "c", "Control+z"):
            page.keyboard.press(key)
        page.get_by_role("button", name="Back to my painting").click()

        assert drawn(page, PAINTING) == painting
        expect(page.locator(f"{PAINTING}[data-mark=wrong]")).to_have_count(0)


@pytest.mark.parametrize("control", [".brushes label", "#history label", "#easel [type=checkbox]"])
def test_a_shortcut_works_after_a_click_on_a_control_and_starting_again_clears_the_marks(visit, control):
    with visit(ROOMY) as page:
        page.goto("/grid/practice?dimension=3&seed=1")
        page.locator(control).first.click()
        page.keyboard.press("c")
        assert "Wrong in" in page.locator("#verdict").text_content()

        page.get_by_role("button", name="Start again").click()

        assert page.locator(f"{PAINTING}:not([data-mark=''])").count() == 0
        assert "Wrong in" not in page.locator("#verdict").text_content()


def test_a_painting_outlasts_a_reload_and_back_and_belongs_to_its_world(visit):
    with visit(ROOMY) as page:
        page.goto("/grid/practice?seed=1")
        paint(page, worlds_of(page)[0].index(0), 3)
        page.keyboard.press("c")
        painting, verdict = drawn(page, PAINTING), page.locator("#verdict").text_content()

        page.reload()
        assert (drawn(page, PAINTING), page.locator("#verdict").text_content()) == (painting, verdict)
        page.goto("/grid/practice?seed=2")
        assert drawn(page, PAINTING) == worlds_of(page)[0]
        page.go_back()
        assert drawn(page, PAINTING) == painting


def test_slices_lie_as_the_page_says_and_their_numbers_can_be_read(visit):
    with visit({"viewport": {"width": 1280, "height": 800}}) as page:
        for dimension in (3, 4):
            page.goto(f"/grid/replay?suite=grid-quick&dimension={dimension}")
            size = page.locator(".board td").first.evaluate("cell => parseFloat(getComputedStyle(cell).fontSize)")
            assert size >= 12

        expect(page.locator(".axes")).to_contain_text("axis 0 runs down ↓ and axis 1 runs across →")
        origin, along_0, along_1 = (page.get_by_text(f"[{at}, row").bounding_box() for at in ("0, 0", "1, 0", "0, 1"))
        assert (along_0["x"], along_0["y"] > origin["y"]) == (origin["x"], True)
        assert (along_1["y"], along_1["x"] > origin["x"]) == (origin["y"], True)


def test_switching_a_replays_suite_keeps_its_task_or_its_kind_and_its_model(visit):
    def follow(*names):
        for name in names:
            page.goto(page.get_by_role("link", name=name, exact=True).get_attribute("href"))

    with visit(ROOMY) as page:
        page.goto("/grid/replay?suite=grid-quick&model=mock/copy")
        follow("Move", "3D")
        task = page.locator("code.quiet").text_content()

        follow("grid-main")
        assert page.locator("code.quiet").text_content() == task
        follow("64", "grid-quick")

        assert page.locator("main .switcher [aria-current]").all_text_contents() == ["Move", "3D", "32", "grid-quick"]
        assert "model=mock/copy" in page.url
