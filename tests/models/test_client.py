import logging
import shutil
import socket
import ssl
import subprocess
import threading
import traceback
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from cubemark_models import connection, exchange
from cubemark_models.client import connect
from cubemark_models.errors import ModelUnusable, ProviderDown
from cubemark_schema.errors import BadInput, Interrupted
from cubemark_schema.models import ModelSpec, Prompt
from tests.support.fake_providers import Answer, FakeProvider, Fault
from tests.support.needs import lacking

PATIENT = {"CUBEMARK_RETRY_SECONDS": "300"}


@pytest.mark.parametrize("status", [None, 408, 429, 500, 502, 503, 529])
def test_a_passing_fault_is_waited_out(fake, caller, status):
    fake.script(Fault(status), Fault(status, "<html>Bad gateway</html>"))
    model = caller()

    assert model.ask().text == "Hello."
    assert (len(fake.requests), len(model.waits)) == (3, 2)


def test_a_reply_that_breaks_off_is_asked_for_again_and_none_of_it_is_kept(fake, caller, wire):
    fake.script(*(Answer("Half", breaks=way) for way in ("drop", "end", "error")), Fault(200, '{"choices": [{"mes'))

    assert caller(wire).ask().text == "Hello."
    assert len(fake.requests) == 5


def test_replies_that_keep_breaking_off_are_not_bought_without_end(fake, caller):
    fake.default = Answer(breaks="end")

    with pytest.raises(ProviderDown, match="no finish reason"):
        caller().ask()
    assert len(fake.requests) == 5


def test_a_finished_reply_is_kept_though_the_connection_then_fails(fake, caller):
    body = 'data: {"choices": [{"delta": {"content": "Whole"}, "finish_reason": "stop"}]}\n\n'
    fake.script(Fault(200, body, {"Content-Length": 9999}))

    assert caller().ask().text == "Whole"


def test_lasting_faults_end_when_patience_runs_out(fake, caller):
    fake.default = Fault(503)
    model = caller()

    with pytest.raises(ProviderDown, match=r"HTTP 503.*CUBEMARK_RETRY_SECONDS"):
        model.ask()
    assert sum(seconds for seconds, _ in model.waits) == pytest.approx(0.1)


@pytest.mark.parametrize("form", ["seconds", "date", "body"])
def test_the_wait_that_a_provider_asks_for_is_kept_and_can_be_interrupted(fake, caller, form):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=101), usegmt=True)
    faults = {
        "seconds": Fault(429, headers={"Retry-After": "100"}),
        "date": Fault(429, headers={"Retry-After": date}),
        "body": Fault(429, {"error": {"message": "You exceeded your quota.", "details": [{"retryDelay": "100s"}]}}),
    }
    fake.script(faults[form])
    stop, waits = threading.Event(), []

    with pytest.raises(Interrupted):
        caller(environ=PATIENT).client.ask(Prompt(user="Hi"), lambda wait, _: (waits.append(wait), stop.set()), stop)

    assert waits == [pytest.approx(100, abs=5)]
    assert len(fake.requests) == 1


def test_a_wait_longer_than_the_patience_is_reported_at_once(fake, caller):
    fake.script(Fault(429, headers={"Retry-After": "86400"}))

    with pytest.raises(ProviderDown, match="in 86,400 s"):
        caller(environ=PATIENT).ask()


def test_stopping_lets_a_call_in_flight_finish_and_starts_no_other(fake, caller):
    model = caller()
    fake.script(lambda _: model.stop.set() or Answer(delay=0.02))

    assert model.ask().text == "Hello."
    with pytest.raises(Interrupted):
        model.ask()
    assert len(fake.requests) == 1


def test_only_silence_times_out_and_not_a_slow_reply(fake, caller):
    fake.script(Answer("Never", delay=30), Answer("Slow, steady.", pieces=13, pause=0.04))
    model = caller(environ={"CUBEMARK_IDLE_SECONDS": "0.5"})

    reply = model.ask()

    assert reply.text == "Slow, steady."
    assert reply.seconds > 0.5
    assert "silent" in model.waits[0][1]


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        (Fault(401), "Check the key in OPENAI_API_KEY"),
        (Fault(400, {"error": {"message": "Bad.", "details": [{"reason": "API_KEY_INVALID"}]}}), "Check the key"),
        (Fault(404), "Check the model's name"),
        (Fault(402), "Add credit"),
        (Fault(429, {"error": {"message": "Quota.", "code": "insufficient_quota"}}), "Add credit"),
        (Fault(400, {"error": {"message": "Your credit balance is too low."}}), "Add credit"),
        (Fault(400, {"error": {"message": "Unsupported parameter: temperature"}}), "temperature.*remove the setting"),
        (Fault(307, "", {"Location": "/v1/elsewhere"}), "Check OPENAI_BASE_URL"),
        (Fault(200, "<!doctype html><p>Hi", {"Content-Type": "text/html"}), "web page.*/v1"),
    ],
)
def test_what_needs_a_person_stops_at_once_with_the_cure(fake, caller, fault, cure):
    fake.default = fault

    with pytest.raises(ModelUnusable, match=cure):
        caller(environ=PATIENT).ask()
    assert len(fake.requests) == 1


def test_an_address_that_has_never_answered_is_given_up_on_within_seconds(caller):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        model = caller(environ=PATIENT, base_url=f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")

        with pytest.raises(ModelUnusable, match="that the server is running, and its base_url"):
            model.ask()
    assert sum(seconds for seconds, _ in model.waits) <= 2


def test_many_threads_are_all_in_flight_at_once_and_each_gets_its_own_reply(fake, caller):
    everyone = threading.Barrier(128, timeout=30)
    fake.default = lambda request: (everyone.wait(), Answer(request.user))[1]
    prompts = [f"Task {number}" for number in range(128)]

    with ThreadPoolExecutor(128) as pool:
        replies = list(pool.map(caller().ask, prompts))

    assert [reply.text for reply in replies] == prompts
    assert len(fake.requests) == 128


def test_text_is_made_safe_to_store_and_a_split_surrogate_pair_is_joined(fake, caller):
    fake.script(Answer("a\0\ud83d\ude00\ud800", pieces=5))

    assert caller().ask("\udc00").text == "a\ufffd😀\ufffd"


def test_an_endless_reply_is_cut_off(fake, caller, monkeypatch):
    monkeypatch.setattr(exchange, "MAX_REPLY_CHARACTERS", 100)
    fake.script(Answer("x" * 1000, pieces=100))

    reply = caller().ask()

    assert (reply.ending, len(reply.text)) == ("cut_off", 110)


def test_secrets_that_a_server_echoes_are_shown_nowhere(fake, caller, caplog):
    caplog.set_level(logging.INFO)
    url = fake.url.replace("//", "//me:p%40ssw0rd-1@") + "?token=t0ken-in-query"
    model = caller(environ={"OPENAI_BASE_URL": url})
    secrets = [model.key, "p@ssw0rd-1", "p%40ssw0rd-1", "t0ken-in-query", "bWU6cEBzc3cwcmQtMQ=="]
    echo = " ".join(secrets)
    fake.script(Fault(500, echo), Answer(echo, reasoning=echo, pieces=40), Fault(401, {"error": f"\x1b[2J{echo}"}))

    reply = model.ask(echo)
    with pytest.raises(ModelUnusable) as caught:
        model.ask()

    shown = f"{reply} {model.waits} {''.join(traceback.format_exception(caught.value))} {caplog.text}"
    assert [secret for secret in [*secrets, "\x1b"] if secret in shown] == []
    assert fake.requests[0].headers["authorization"] == "Basic bWU6cEBzc3cwcmQtMQ=="
    assert fake.requests[0].path == "/v1/chat/completions?token=t0ken-in-query"


def test_a_stand_in_key_is_not_cut_out_of_the_reply(fake, caller):
    fake.script(Answer("Build anything."))

    assert caller(environ={"OPENAI_API_KEY": "anything"}).ask().text == "Build anything."


def test_a_provider_s_key_goes_to_another_server_only_when_it_is_named(fake, caller, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-process")
    elsewhere = {"OPENAI_BASE_URL": ""}

    caller(environ=elsewhere, base_url=fake.url).ask()
    caller(environ={"OPENAI_API_KEY": ""}).ask()
    caller(environ=elsewhere | {"LAB_KEY": " lab\n"}, base_url=fake.url, key_variable="LAB_KEY").ask()

    assert [request.headers.get("authorization") for request in fake.requests] == [None, None, "Bearer lab"]


def test_google_s_key_may_be_in_either_variable(fake, caller):
    caller("google", environ={"GOOGLE_API_KEY": "", "GEMINI_API_KEY": "g"}).ask()

    assert fake.requests[0].headers["x-goog-api-key"] == "g"


@pytest.mark.parametrize(
    ("environ", "error", "message"),
    [
        ({}, ModelUnusable, "OPENAI_API_KEY is not set"),
        ({"OPENAI_API_KEY": "“quoted”"}, ModelUnusable, "Copy it again"),
        ({"OPENAI_API_KEY": "k", "CUBEMARK_RETRY_SECONDS": "soon"}, BadInput, "number of seconds"),
    ],
)
def test_connecting_checks_the_environment(environ, error, message):
    with pytest.raises(error, match=message):
        connect(ModelSpec(model="openai/gpt-5"), environ)


def test_requests_go_through_the_environment_s_proxy_unless_they_are_for_localhost(fake, caller, monkeypatch):
    monkeypatch.setenv("http_proxy", fake.origin)
    monkeypatch.setenv("no_proxy", "")
    for asks_the_system in ("getproxies", "proxy_bypass"):
        monkeypatch.delattr(urllib.request, asks_the_system)
    # The fake again, by a spelling that is not exempt.
    roundabout = fake.url.replace("127.0.0.1", "127.1")

    client = connect(ModelSpec(model="openai/a", base_url=roundabout), {})
    client.ask(Prompt(user="Hi"), print, threading.Event())
    caller().ask()

    assert [request.path for request in fake.requests] == [f"{roundabout}/chat/completions", "/v1/chat/completions"]


def test_a_model_s_headers_take_their_secrets_from_variables(fake, caller):
    headers = {"X-Team": "lab", "Gateway-Auth": "Bearer ${GATEWAY}"}
    fake.script(Answer("gateway-0123456"))

    reply = caller(environ={"GATEWAY": "gateway-0123456"}, headers=headers).ask()

    sent = fake.requests[0].headers
    assert (sent["x-team"], sent["gateway-auth"], reply.text) == ("lab", "Bearer gateway-0123456", "[redacted]")
    with pytest.raises(ModelUnusable, match="GATEWAY is not set"):
        caller(headers=headers)


@pytest.mark.slow
def test_a_certificate_is_trusted_if_the_system_trusts_it(tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        lacking("openssl is not installed")
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=lab -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    server, fake = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), FakeProvider()
    server.load_cert_chain(certificate, key)
    fake.socket = server.wrap_socket(fake.socket, server_side=True)
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(variable, raising=False)

    def ask():
        connection._trusted_authorities.cache_clear()
        client = connect(ModelSpec(model="openai/m", base_url=fake.url.replace("http", "https")), PATIENT)
        return client.ask(Prompt(user="Hi"), print, threading.Event())

    with fake:
        with pytest.raises(ModelUnusable, match="system's certificates"):
            ask()
        # What installing the certificate would do.
        monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda own, _: own.load_verify_locations(certificate))
        assert ask().text == "Hello."
