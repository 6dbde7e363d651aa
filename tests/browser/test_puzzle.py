import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

ANSWERS = "/puzzle/answers?suite=riddles&task=pipes-3-1"


def marked_pixels(stage):
    pixels = np.asarray(Image.open(io.BytesIO(stage.screenshot())).convert("RGB"))
    return int((pixels == (0xFF, 0x1F, 0xA8)).all(axis=2).sum())


def test_an_answer_s_faults_are_marked_until_they_are_switched_off(visit):
    with visit() as page:
        page.goto(ANSWERS)
        figure = page.get_by_role("group", name="The answer of mock/greedy")
        stage = figure.locator(".stage")
        stage.scroll_into_view_if_needed()
        expect(stage).to_have_attribute("data-state", "shown")
        assert marked_pixels(stage) > 100

        figure.get_by_label("Faults").uncheck()

        assert marked_pixels(stage) == 0


def test_without_webgl_an_answer_is_drawn_layer_by_layer(visit):
    with visit() as page:
        page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        page.goto(ANSWERS)

        figure = page.get_by_role("group", name="The answer of mock/greedy")
        expect(figure.locator("rect.faulty").first).to_be_visible()
        expect(figure.locator(".stage")).to_be_hidden()
