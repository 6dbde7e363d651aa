"""Chromium through Playwright, with pages that fail their test if they misbehave."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import Error, sync_playwright

from tests.support.needs import ROOT, lacking

DESKTOP = {"viewport": {"width": 760, "height": 500}}
"""Barely larger than a phone's layout allows, because WebGL in software pays for every pixel."""
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 120_000
"""Only a failing test waits this long. Without a GPU, on a busy machine, a first frame can take many seconds."""

_AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
_RUN_AXE = """async (options) => {
  // A script hears of a new colour scheme only with the next frame.
  await new Promise(requestAnimationFrame);
  const { violations } = await axe.run({ ...options, preload: false, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}"""
# Only WebGL goes through the emulated GPU. Pages are painted sooner without it.
_SOFTWARE_WEBGL = ["--use-angle=swiftshader-webgl", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The first is the quickest, since it opens no window for each visitor."""
_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`Content-Security-Policy: ${event.violatedDirective} blocked ${event.blockedURI}`));
"""


@contextmanager
def chromium():
    """The system's Chromium, or else Playwright's own."""
    installed = next(filter(None, map(shutil.which, _PROGRAMS)), None)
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
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_REPORT_VIOLATIONS)
        context.route(lambda url: not url.startswith(f"{address}/"), refuse)
        context.on("console", note_message)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        yield context.new_page()
    assert not faults, "\n".join(faults)


def scrolls_sideways(page):
    # A phone widens its layout to fit what overflows, so the page's own idea of its width proves nothing.
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


def serious_findings(page):
    """What axe-core rates serious or critical, in the light scheme and then, for the rules on colour, in the dark."""
    if not _AXE.exists():
        lacking("axe-core is not installed; `make setup` fetches it")
    page.evaluate(_AXE.read_text())
    findings = []
    for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
        page.emulate_media(color_scheme=scheme)
        findings += [f"{scheme}: {finding}" for finding in page.evaluate(_RUN_AXE, options)]
    return findings
