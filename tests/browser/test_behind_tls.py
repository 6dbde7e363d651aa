"""Signing in as an operator really does: a browser, then a proxy that ends TLS, then the server over plain HTTP."""

import pytest
from playwright.sync_api import expect

from cubemark_web.visitor import COOKIE
from tests.support import browser, processes
from tests.support.infra import tls_proxy, tool

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("settings", [{"CUBEMARK_TRUSTED_PROXIES": "127.0.0.1"}, {}], ids=["named", "unnamed"])
def test_the_operator_signs_in_and_out_behind_a_tls_proxy(chromium, home, settings):
    tool("caddy")
    key = processes.cubemark(home, "keys", "create", "operator", "--scope", "admin").stdout.strip()
    with (
        processes.server(home, "--no-demo", **settings) as plain,
        tls_proxy(plain) as address,
        browser.visit(chromium, address, failing_requests=True, ignore_https_errors=True) as page,
    ):
        page.goto("/submissions/review?offset=0")
        page.get_by_role("link", name="Sign in", exact=True).click()
        page.get_by_label("Admin key").fill(key)
        page.keyboard.press("Enter")

        expect(page.get_by_role("heading", level=1)).to_have_text("Review")
        assert page.url == f"{address}/submissions/review?offset=0"
        [cookie] = page.context.cookies()
        assert (cookie["name"], cookie["secure"], cookie["httpOnly"]) == (COOKIE, True, True)

        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("link", name="Operator sign-in")).to_be_visible()
        assert page.context.cookies() == []
        page.context.add_cookies([cookie])
        assert page.goto("/submissions/review").status == 401
