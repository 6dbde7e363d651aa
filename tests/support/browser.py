"""Chromium through Playwright, with pages that fail their test if they misbehave."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import Error, sync_playwright

from tests.support.needs import lacking

DESKTOP = {"viewport": {"width": 760, "height": 500}}
"""Barely larger than a phone's layout allows, because WebGL in software pays for every pixel."""
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}

_SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`Content-Security-Policy: ${event.violatedDirective} blocked ${event.blockedURI}`));
"""


@contextmanager
def chromium():
    """The system's Chromium, or else Playwright's own."""
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=installed, args=_SOFTWARE_WEBGL)
        except Error as error:
            lacking(f"Chromium does not start; try `playwright install chromium` ({error.message.splitlines()[0]})")
        with browser:
            yield browser


@contextmanager
def visit(browser, address, device=DESKTOP, failing_requests=False, **options):
    """A new visitor's page. On leaving, checks that it logged no error and asked nothing of any other site.

    `failing_requests` allows the errors that Chromium itself logs for requests that a test makes fail.
    """
    faults = []

    def note_message(message):
        if message.type == "error" and not (failing_requests and message.text.startswith("Failed to load resource")):
            faults.append(f"{message.text} ({message.location['url']})")

    def refuse(route):
        faults.append(f"A request to a third party: {route.request.url}")
        route.abort()

    # Software rendering is slow, and a build that turns by itself would keep it busy.
    with browser.new_context(base_url=address, **{"reduced_motion": "reduce", **device, **options}) as context:
        context.add_init_script(_REPORT_VIOLATIONS)
        context.route(lambda url: not url.startswith(f"{address}/"), refuse)
        context.on("console", note_message)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        yield context.new_page()
    assert not faults, "\n".join(faults)


def scrolls_sideways(page):
    # A phone widens its layout to fit what overflows, so the page's own idea of its width proves nothing.
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
