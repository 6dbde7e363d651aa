import pytest
from werkzeug.test import Client
from werkzeug.wrappers import Request, Response

from cubemark_runtime.http.addresses import BehindProxies, subscriber
from cubemark_runtime.settings import load_settings
from cubemark_schema.errors import BadInput


@Request.application
def echo(request):
    return Response(f"{request.remote_addr} {request.url_root}")


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "seen"),
    [
        ("10.0.0.1", "192.0.2.7", "192.0.2.7 https://site.example/"),
        ("10.0.0.1", "198.51.100.1, 192.0.2.7:4000, 10.0.0.2", "192.0.2.7 https://site.example/"),
        ("::ffff:10.0.0.1", "[2001:db8::1]:4000", "2001:db8::1 https://site.example/"),
        ("10.0.0.1", "192.0.2.7, unknown", "10.0.0.1 https://site.example/"),
        ("192.0.2.9", "192.0.2.7", "192.0.2.9 http://localhost/"),
    ],
)
def test_forwarded_headers_are_believed_only_as_far_as_the_named_proxies(peer, forwarded_for, seen):
    proxies = load_settings({"CUBEMARK_TRUSTED_PROXIES": "10.0.0.0/8, ::1"}).trusted_proxies
    headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https", "X-Forwarded-Host": "site.example"}

    response = Client(BehindProxies(echo, proxies)).get("/", headers=headers, environ_base={"REMOTE_ADDR": peer})

    assert response.text == seen


def test_a_proxy_that_is_not_an_address_is_refused_by_name():
    with pytest.raises(BadInput, match="CUBEMARK_TRUSTED_PROXIES"):
        load_settings({"CUBEMARK_TRUSTED_PROXIES": "my-proxy"})


def test_one_subscriber_has_one_spelling():
    assert subscriber("2001:db8:0:1::5") == subscriber("2001:DB8:0:1:ffff::") != subscriber("2001:db8:0:2::5")
    assert subscriber("::ffff:192.0.2.1") == subscriber("192.0.2.1") != subscriber("192.0.2.2")
