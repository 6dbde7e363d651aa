import html
import re
import time

import pytest
from werkzeug.test import Client

from cubemark_runtime.auth.keys import Keys
from cubemark_schema.keys import SIGN_IN_SECONDS
from cubemark_web.visitor import COOKIE

# The operator learns that this sample does not exist. Anyone else is asked to sign in.
PRIVATE_PAGE = "/runs/none/samples/none"


@pytest.fixture
def keys(runtime):
    return Keys(runtime.database)


@pytest.fixture
def key(keys):
    return keys.create("operator", "admin")[0]


def is_signed_in(site):
    return {404: True, 401: False}[site.get(PRIVATE_PAGE).status_code]


def test_an_admin_key_is_exchanged_for_a_cookie_that_hides_it(site, key):
    assert not is_signed_in(site)

    response = site.post("/sign-in?next=/runs/abc", data={"key": f" {key}\n"})

    cookie = site.get_cookie(COOKIE)
    assert (response.status_code, response.location) == (303, "/runs/abc")
    assert response.headers["Cache-Control"] == "no-store"
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Strict", False)
    assert key not in cookie.value
    assert is_signed_in(site)


def test_the_cookie_is_secure_under_https(site, key):
    site.post("/sign-in", data={"key": key}, base_url="https://localhost")

    assert site.get_cookie(COOKIE).secure


def test_anything_but_an_admin_key_is_refused(site, keys):
    for wrong in ("", "wrong", "clé", "a\r\nb", "k" * 5000, keys.create("team", "submit")[0]):
        response = site.post("/sign-in", data={"key": wrong})

        assert response.status_code == 403
        assert "not an admin key" in response.text
        assert site.get_cookie(COOKIE) is None


def test_revoking_the_key_leaves_a_plain_visitor_at_once(site, keys, key):
    site.post("/sign-in", data={"key": key})

    keys.revoke("operator")

    assert not is_signed_in(site)
    assert site.get("/runs").status_code == 200


def test_the_cookie_expires_even_if_the_browser_keeps_it(site, key, monkeypatch):
    site.post("/sign-in", data={"key": key})
    later = time.time() + SIGN_IN_SECONDS + 1

    monkeypatch.setattr(time, "time", lambda: later)

    assert site.get_cookie(COOKIE)
    assert not is_signed_in(site)


def test_a_cookie_that_was_not_sealed_here_is_ignored(site, key):
    site.set_cookie(COOKIE, key)

    assert not is_signed_in(site)


def test_signing_out_takes_a_post(site, key):
    site.post("/sign-in", data={"key": key})

    assert site.get("/sign-out").status_code == 405
    assert is_signed_in(site)
    site.post("/sign-out", headers={"Origin": "http://localhost"})
    assert not is_signed_in(site)


@pytest.mark.parametrize("ending", ["/sign-out", "/sign-in"])
def test_a_copy_of_the_cookie_is_useless_once_its_browser_signs_out_or_in_again(platform, site, key, ending):
    copier, colleague = Client(platform), Client(platform)
    for browser in (site, colleague):
        browser.post("/sign-in", data={"key": key})
    copier.set_cookie(COOKIE, site.get_cookie(COOKIE).value)
    assert is_signed_in(copier)

    site.post(ending, data={"key": key})

    assert (is_signed_in(copier), is_signed_in(colleague)) == (False, True)
    assert copier.post("/sign-out").status_code == 303


def test_a_token_cannot_be_exchanged_for_a_later_one(site, key):
    def sign_in(secret):
        return site.post("/api/v1/operator/sign-in", headers={"Authorization": f"Bearer {secret}"})

    assert sign_in(sign_in(key).json["token"]).status_code == 403


@pytest.mark.parametrize(
    "address",
    ["/runs?suite=grid-quick", "/voters?suite=voxel-64", "/runs?model=a%20(by%20%C3%A9)%3F:b,%26+%25"],
)
def test_signing_in_leads_back_to_the_page_with_its_choices(site, key, address):
    before = site.get(address)
    link = html.unescape(re.search(r'href="(/sign-in[^"]*)"', before.text)[1])
    action = html.unescape(re.search(r'action="(/sign-in[^"]*)"', site.get(link).text)[1])

    after = site.get(site.post(action, data={"key": key}).location)

    assert (after.request.path, after.request.args) == (before.request.path, before.request.args)


def test_signing_in_never_leads_to_another_site(site, key):
    for elsewhere in ("https://other.example", "//other.example", "/\\other.example", "/\t/other.example", "/a\n"):
        assert site.post("/sign-in", query_string={"next": elsewhere}, data={"key": key}).location == "/runs"


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://other.example"}])
def test_a_form_from_another_site_is_refused(site, key, headers):
    assert site.post("/sign-in", data={"key": key}, headers=headers).status_code == 403
    assert not is_signed_in(site)
