import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from deno import find_deno_bin

from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.codec import encode
from tests.support.browser import visit
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow

SCRIPTS = [Path(__file__).with_name("viewer_page.ts"), ROOT / "services/cubemark_web/frontend/viewer/mesher_worker.ts"]
PAGE = """<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'self'">
<body><script type="module" src="viewer_page.js"></script>"""
LUMPS = np.random.default_rng(0).choice([0, 0, 1, 4, 11, 23], (5, 6, 5)).astype(np.uint8)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    site = tmp_path_factory.mktemp("viewer")
    for script in SCRIPTS:
        output = f"--output={site / script.stem}.js"
        subprocess.run([find_deno_bin(), "bundle", "-q", "--platform=browser", output, script], cwd=ROOT, check=True)
    (site / "index.html").write_text(PAGE)
    (site / "lumps.cubes").write_bytes(encode(Build.cropped(LUMPS)))
    (site / "damaged.cubes").write_bytes(encode(Build.cropped(LUMPS))[:-9])
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def open_page(chromium, address):
    with visit(chromium, address, {"viewport": {"width": 200, "height": 280}}, failing_requests=True) as page:
        page.goto("/")
        yield page


@pytest.fixture
def page(open_page):
    open_page.evaluate("viewers[0].resetView(); show('lumps', 'lumps')")
    return open_page


def picture(page, side="left"):
    page.evaluate("passFrames(2)")
    return page.screenshot(clip=page.locator(f"#{side}").bounding_box())


def test_dragging_one_viewer_turns_both_and_a_reset_turns_them_back(page):
    home = picture(page)

    page.drag_and_drop("#right", "#right", target_position={"x": 120, "y": 70})
    turned = picture(page), picture(page, "right")
    page.evaluate("viewers[0].resetView()")

    assert turned[0] == turned[1] != home
    assert picture(page, "right") == home


def test_keys_steer_a_viewer_only_if_the_keyboard_reached_it(page):
    home = picture(page)

    page.click("#left")
    page.keyboard.press("ArrowLeft")
    assert picture(page) == home

    page.focus("#right canvas")
    seen = [home]
    for key in ("ArrowLeft", "+", "Shift+ArrowUp"):
        page.keyboard.press(key)
        seen.append(picture(page))
    page.keyboard.press("Home")
    assert len(set(seen)) == 4
    assert picture(page) == home
    page.locator("#right canvas").blur()


def test_nothing_is_drawn_unless_something_moves(page):
    count_draws = "async () => { await passFrames(3); gpu.draws = 0; await passFrames(3); return gpu.draws; }"

    page.evaluate("viewers.forEach((viewer) => viewer.setSpin(true))")
    assert page.evaluate(count_draws) > 0
    page.evaluate("viewers.forEach((viewer) => viewer.setSpin(false))")
    assert page.evaluate(count_draws) == 0


def test_a_slice_can_be_made_and_undone(page):
    whole = picture(page)

    page.evaluate("viewers[0].setSlice(0.5)")
    assert picture(page) != whole
    page.evaluate("Promise.all([viewers[0].setSlice(0.2), viewers[0].setSlice(1)])")
    assert picture(page) == whole


def test_showing_another_build_frees_the_last_one(page):
    held = page.evaluate("gpu.held")

    page.evaluate("viewers[0].setSlice(0.5).then(() => show('lumps', 'lumps'))")

    assert page.evaluate("gpu.held") == held


def test_the_picture_comes_back_after_the_gpu_is_lost(page):
    before = picture(page)

    page.evaluate("""async () => {
        const canvas = document.querySelector("#left canvas");
        const gpu = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        canvas.addEventListener("webglcontextlost", () => setTimeout(() => gpu.restoreContext()), { once: true });
        gpu.loseContext();
        await new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve));
    }""")

    assert picture(page) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("fetchBuild('missing.cubes')", "not on the server"),
        ("fetchBuild('damaged.cubes')", "damaged"),
        ("fetchBuild('lumps.cubes', AbortSignal.abort(new Error('no longer wanted')))", "no longer wanted"),
    ],
)
def test_a_build_that_does_not_load_says_why(open_page, call, message):
    assert message in open_page.evaluate(f"{call}.catch((error) => error.message)")
