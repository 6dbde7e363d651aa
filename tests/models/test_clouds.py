"""Azure, Bedrock and Vertex. The clouds' real libraries sign in, with made-up credentials and on loopback alone."""

import json
import os
import socket
import sys
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cubemark_models.client import connect
from cubemark_models.errors import ModelUnusable
from cubemark_models.identity import identify
from cubemark_models.prices import price_of
from cubemark_models.providers import route_of
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, Prompt
from tests.support.fake_providers import Answer, Fault

AZURE = {"AZURE_OPENAI_ENDPOINT": "https://lab.openai.azure.com/"}
AWS = {"AWS_REGION": "eu-west-1"}
AWS_KEYS = {"AWS_ACCESS_KEY_ID": "AKIDEXAMPLE", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_SESSION_TOKEN": "session-0123"}
GOOGLE = {"GOOGLE_CLOUD_PROJECT": "lab", "GOOGLE_CLOUD_LOCATION": "us-east5"}
IN_PROJECT = "/v1/projects/lab/locations/us-east5"
HELLO = [{"role": "user", "content": "Hi"}]


@pytest.fixture(autouse=True)
def no_real_cloud(monkeypatch, tmp_path):
    """The libraries find none of the developer's credentials, look for no metadata service and resolve no host."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "CLOUDSDK_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    absent = str(tmp_path / "absent")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "CLOUDSDK_CONFIG"):
        monkeypatch.setenv(name, absent)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setenv("AZURE_TOKEN_CREDENTIALS", "AzureCliCredential")
    resolve, elsewhere = socket.getaddrinfo, []

    def loopback_only(host, *rest, **options):
        if host != "127.0.0.1":
            elsewhere.append(host)
            raise OSError(f"{host} is not on loopback")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    yield
    assert elsewhere == []


def ask(model, environ, times=1, **settings):
    with closing(connect(ModelSpec(model=model, **settings), environ)) as client:
        return [client.ask(Prompt(user="Hi"), print, threading.Event()) for _ in range(times)][-1]


def bearers(fake):
    return [request.headers["authorization"].removeprefix("Bearer ") for request in fake.requests]


@pytest.mark.parametrize(
    ("model", "environ", "url"),
    [
        ("azure/gpt-5", AZURE, "https://lab.openai.azure.com/openai/v1/responses"),
        ("azure/grok-4.3", AZURE, "https://lab.openai.azure.com/openai/v1/chat/completions"),
        ("azure/claude-sonnet-4-6", AZURE, "https://lab.openai.azure.com/anthropic/v1/messages"),
        (
            "bedrock/us.anthropic.claude-sonnet-4-6",
            AWS,
            "https://bedrock-runtime.eu-west-1.amazonaws.com/anthropic/v1/messages",
        ),
        ("bedrock/openai.gpt-5.5", AWS, "https://bedrock-runtime.eu-west-1.amazonaws.com/openai/v1/responses"),
        (
            "vertex/claude-haiku-4-5@20251001",
            GOOGLE,
            f"https://us-east5-aiplatform.googleapis.com{IN_PROJECT}/publishers/anthropic/models/"
            "claude-haiku-4-5@20251001:streamRawPredict",
        ),
        (
            "vertex/openai/gpt-oss-120b-maas",
            {"GOOGLE_CLOUD_PROJECT": "lab"},
            "https://aiplatform.googleapis.com/v1/projects/lab/locations/global/endpoints/openapi/chat/completions",
        ),
        ("deepseek/deepseek-v4-pro", {}, "https://api.deepseek.com/v1/chat/completions"),
        ("xai/grok-4.3", {}, "https://api.x.ai/v1/chat/completions"),
        ("groq/openai/gpt-oss-120b", {}, "https://api.groq.com/openai/v1/chat/completions"),
        ("mistral/mistral-small-latest", {}, "https://api.mistral.ai/v1/chat/completions"),
    ],
)
def test_a_name_and_the_usual_variables_give_an_address_and_a_price(model, environ, url):
    spec = ModelSpec(model=model)
    route = route_of(spec, environ)
    stored = identify(spec, environ).settings

    assert route.address.url(route.wire.route(route.address.path)) == url
    assert price_of(spec, environ).worst_case(Prompt(user="Hi")) > 0
    assert identify(ModelSpec(**stored), environ).settings == stored


@pytest.mark.parametrize("provider", ["ollama", "llamacpp", "vllm"])
def test_a_self_hosted_server_needs_no_key_and_has_no_list_price(fake, provider):
    reply = ask(f"{provider}/llama-3.3-70b", {f"{provider.upper()}_BASE_URL": fake.origin})

    assert (reply.text, reply.cost_usd, fake.requests[0].path) == ("Hello.", None, "/v1/chat/completions")
    assert not route_of(ModelSpec(model=f"{provider}/m"), {}).needs_key


@pytest.mark.parametrize(
    ("model", "variable"), [("azure/m", "AZURE_OPENAI_ENDPOINT"), ("bedrock/m", "AWS_REGION"), ("vertex/m", "_PROJECT")]
)
def test_a_cloud_with_no_address_names_its_variable(model, variable):
    with pytest.raises(ModelUnusable, match=f"{variable} is not set"):
        connect(ModelSpec(model=model), {})


def test_a_region_cannot_turn_into_another_host():
    with pytest.raises(BadInput, match="AWS_REGION must be"):
        route_of(ModelSpec(model="bedrock/m"), {"AWS_REGION": "x.example/"})


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "azure.identity", None)

    with pytest.raises(ModelUnusable, match=r"AZURE_OPENAI_API_KEY is not set.*\[azure\]"):
        connect(ModelSpec(model="azure/m"), AZURE)


def test_a_cloud_s_credentials_go_to_no_other_server(fake):
    ask("bedrock/m", AWS | AWS_KEYS | {"AWS_BEARER_TOKEN_BEDROCK": "key"}, base_url=fake.url)
    ask("bedrock/m", AWS | AWS_KEYS, base_url=fake.url)

    assert [request.headers.get("authorization") for request in fake.requests] == [None, None]


@pytest.mark.slow
def test_openai_s_library_agrees_on_azure(fake):
    import openai

    with openai.AzureOpenAI(base_url=f"{fake.origin}/openai/v1", api_key="k", api_version="v1") as library:
        list(library.responses.create(model="mine", input=HELLO, store=False, stream=True))

    ask("azure/mine", {"AZURE_OPENAI_ENDPOINT": fake.origin, "AZURE_OPENAI_API_KEY": "k"})

    theirs, ours = fake.requests
    assert (ours.path, ours.body, ours.headers["api-key"]) == (theirs.path.split("?")[0], theirs.body, "k")
    assert theirs.headers["api-key"] == "k"


@pytest.mark.slow
def test_an_entra_token_is_reused_until_it_is_about_to_expire(fake, tmp_path, monkeypatch):
    az = tmp_path / "az"
    az.write_text(
        f"#!/bin/sh\necho >> {tmp_path}/asked; n=$(($(wc -l < {tmp_path}/asked)))\n"
        """echo '{"accessToken": "entra-token-'$n'", "expires_on": '$(($(date +%s) + 3600 * n - 3570))'}'\n"""
    )
    az.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    fake.default = Answer("entra-token-2")

    reply = ask("azure/mine", {"AZURE_OPENAI_ENDPOINT": fake.origin}, times=3)

    assert (bearers(fake), reply.text) == (["entra-token-1", "entra-token-2", "entra-token-2"], "[redacted]")


def test_a_request_to_bedrock_is_signed_as_the_standard_says(fake):
    import hashlib
    import hmac

    ask("bedrock/us.anthropic.claude-sonnet-4-6", AWS | AWS_KEYS | {"AWS_BEDROCK_BASE_URL": fake.origin})

    [request] = fake.requests
    names, moment = ["content-type", "host", "x-amz-date", "x-amz-security-token"], request.headers["x-amz-date"]
    payload = hashlib.sha256(json.dumps(request.body).encode()).hexdigest()
    lines = [
        "POST",
        request.path,
        "",
        *(f"{name}:{request.headers[name]}" for name in names),
        "",
        ";".join(names),
        payload,
    ]
    scope, key = [moment[:8], "eu-west-1", "bedrock", "aws4_request"], b"AWS4made-up"
    signed = (
        f"AWS4-HMAC-SHA256\n{moment}\n{'/'.join(scope)}\n{hashlib.sha256(chr(10).join(lines).encode()).hexdigest()}"
    )
    for part in [*scope, signed]:
        key = hmac.digest(key, part.encode(), "sha256")
    assert request.headers["authorization"].endswith(f"Signature={key.hex()}")


@pytest.mark.slow
def test_anthropic_s_library_agrees_on_bedrock(fake):
    import anthropic

    keys = {"aws_access_key": "AKIDEXAMPLE", "aws_secret_key": "made-up", "aws_region": "eu-west-1"}
    with anthropic.AnthropicBedrockMantle(base_url=f"{fake.origin}/anthropic", **keys) as library:
        list(library.messages.create(model="anthropic.claude-opus-4-7", messages=HELLO, max_tokens=9, stream=True))

    ask("bedrock/anthropic.claude-opus-4-7", AWS | AWS_KEYS | {"AWS_BEDROCK_BASE_URL": fake.origin}, max_tokens=9)

    theirs, ours = fake.requests
    assert (ours.path, ours.body) == (theirs.path, theirs.body)


def test_aws_credentials_that_expire_mid_run_are_fetched_again(fake, tmp_path, monkeypatch):
    later = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    source = tmp_path / "credentials.json"
    (tmp_path / "config").write_text(f"[profile lab]\ncredential_process = cat {source}\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))

    def issue(key_id):
        source.write_text(
            json.dumps({"Version": 1, "AccessKeyId": key_id, "SecretAccessKey": "s", "Expiration": later})
        )

    issue("FIRST")
    fake.script(lambda _: issue("SECOND") or Fault(403, {"message": "The security token in the request is expired"}))

    ask("bedrock/m", AWS | {"AWS_PROFILE": "lab", "AWS_BEDROCK_BASE_URL": fake.origin})

    assert [header.split("=")[1].split("/")[0] for header in bearers(fake)] == ["FIRST", "SECOND"]


def test_credentials_that_are_absent_or_refused_twice_stop_with_the_cure(fake):
    environ = AWS | {"AWS_BEDROCK_BASE_URL": fake.origin}
    fake.default = Fault(403, {"Message": "Not authorized to invoke this model."})

    with pytest.raises(ModelUnusable, match=r"no AWS credentials.*aws sso login"):
        ask("bedrock/m", environ)
    with pytest.raises(ModelUnusable, match=r"Not authorized.*may use this model"):
        ask("bedrock/m", environ | AWS_KEYS)
    assert len(fake.requests) == 2


@pytest.fixture
def google_account(tmp_path, monkeypatch):
    """A user's saved sign-in, whose token server is on loopback. Its first token lasts a second."""
    issued = []

    class Tokens(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            issued.append(f"google-token-{len(issued) + 1}")
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"access_token": issued[-1], "expires_in": 3600 * len(issued) - 3599}).encode())

    with HTTPServer(("127.0.0.1", 0), Tokens) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        user = {
            "type": "external_account_authorized_user",
            "client_id": "c",
            "client_secret": "s",
            "refresh_token": "r",
        }
        (tmp_path / "user.json").write_text(json.dumps(user | {"token_url": f"http://127.0.0.1:{server.server_port}"}))
        monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "user.json"))
        monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "lab")
        yield
        server.shutdown()


def test_a_google_token_is_reused_until_it_is_about_to_expire(fake, google_account):
    ask("vertex/gemini-3.1-pro-preview", {"VERTEX_BASE_URL": fake.origin + IN_PROJECT}, times=3)

    assert bearers(fake) == ["google-token-1", "google-token-2", "google-token-2"]


@pytest.mark.slow
def test_the_makers_libraries_agree_on_vertex(fake):
    import anthropic
    from google import genai
    from google.oauth2.credentials import Credentials

    with anthropic.AnthropicVertex(region="us-east5", project_id="lab", access_token="t", base_url=fake.url) as library:
        list(library.messages.create(model="claude-haiku-4-5@20251001", messages=HELLO, max_tokens=9, stream=True))
    place = {"project": "lab", "location": "us-east5", "http_options": {"base_url": fake.origin, "api_version": "v1"}}
    with genai.Client(vertexai=True, credentials=Credentials("t"), **place) as library:
        list(
            library.models.generate_content_stream(
                model="gemini-3.5-flash", contents="Hi", config={"max_output_tokens": 9}
            )
        )

    environ = {"VERTEX_BASE_URL": fake.origin + IN_PROJECT, "VERTEX_API_KEY": "k"}
    for name in ("claude-haiku-4-5@20251001", "gemini-3.5-flash"):
        assert ask(f"vertex/{name}", environ, max_tokens=9).text == "Hello."

    # Anthropic's library asks for a newer version of its format than the one that Cubemark reads.
    sent = [(request.path, request.body | {"anthropic_version": None}) for request in fake.requests]
    assert sent[2:] == sent[:2]
