"""A case's page, showing the demo's scenes."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways

pytestmark = pytest.mark.slow

CASE = "/scene/case?suite=scene-quick&task=living-room"


def open_entry(page, model, state="shown"):
    page.goto(CASE)
    entry = page.get_by_role("article").filter(has_text=model)
    entry.locator(".stage").scroll_into_view_if_needed()
    expect(entry.locator(".stage")).to_have_attribute("data-state", state)
    return entry


def pixels(entry):
    expect(entry.locator(".stage")).to_have_attribute("aria-busy", "false")
    return np.asarray(Image.open(io.BytesIO(entry.locator(".stage").screenshot())).convert("RGB"), int)


def marked(entry):
    """How many pixels are of the colour for floating, and of that for colliding."""
    red, green, blue = pixels(entry).transpose(2, 0, 1)
    return [((red < 30) & (green > 150) & (blue > 180)).sum(), ((red > 180) & (green < 60) & (blue > 110)).sum()]


def test_floating_and_colliding_actors_are_marked_until_that_is_turned_off(visit):
    with visit() as page:
        entry = open_entry(page, "crude")
        assert min(marked(entry)) > 50

        entry.get_by_label("Mark faults").uncheck()

        assert marked(entry) == [0, 0]


def test_stepping_back_shows_the_scene_as_it_then_stood(visit):
    with visit() as page:
        entry = open_entry(page, "demo/detailed")
        finished = pixels(entry)

        entry.get_by_role("slider").press("Home")
        expect(entry.locator("output")).to_have_text("Step 1 of 5: run code · 6 actors")
        assert (abs(pixels(entry) - finished).sum(axis=2) > 60).mean() > 0.01

        entry.get_by_role("button", name="Next").click()
        expect(entry.locator("output")).to_contain_text("Step 2 of 5")
        with page.expect_download() as download:
            entry.get_by_role("link", name=".glb").click()
        assert download.value.path().read_bytes().startswith(b"glTF")


def test_without_webgl_each_step_is_a_picture(visit):
    with visit() as page:
        page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        entry = open_entry(page, "demo/detailed", "picture")
        picture = entry.get_by_role("img")
        last = picture.get_attribute("src")

        entry.get_by_role("button", name="Back").click()

        expect(picture).not_to_have_attribute("src", last)
        expect(entry.get_by_role("button", name="Reset view")).to_be_hidden()


def test_the_demo_is_found_from_the_scene_page_on_a_phone_and_is_labelled(visit):
    with visit(PHONE) as page:
        for path in ("/leaderboard?track=scene", "/scene"):
            page.goto(path)
            expect(page.locator("[data-provenance=demo]").first).to_be_visible()
            assert not scrolls_sideways(page), path

        page.get_by_role("link", name="living-room").click()

        expect(page.get_by_role("article").get_by_text("layout", exact=True)).to_have_count(3)
        assert not scrolls_sideways(page)
