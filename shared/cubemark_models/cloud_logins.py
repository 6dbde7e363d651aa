"""Signing in to a cloud through its own library, which finds the user's credentials and renews them."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from cubemark_models.clouds import BEDROCK_HOST, aws_region

Signer = Callable[[str, str, bytes], dict[str, str]]
"""Gives the headers for a request's method, URL and body."""

_RENEW_SECONDS = 120
"""A token with less than this left is renewed before it is used."""


@dataclass(frozen=True)
class CloudLogin:
    module: str
    open: Callable[[Mapping[str, str], str], Signer]
    """Signs in, given the environment and the host. The libraries do not read .env, so they are passed its values."""
    cure: str
    token_variable: str = ""
    """A variable that may hold a ready token, which needs no library."""

    def is_available(self, environ: Mapping[str, str]) -> bool:
        try:
            return bool(environ.get(self.token_variable) or find_spec(self.module))
        except ModuleNotFoundError:
            return False


def _azure(environ: Mapping[str, str], _host: str) -> Signer:
    if given := environ.get("AZURE_OPENAI_AD_TOKEN", "").strip():
        return lambda *_: {"authorization": f"Bearer {given}"}
    from azure.identity import ClientSecretCredential, DefaultAzureCredential

    application = [environ.get(f"AZURE_{part}", "") for part in ("TENANT_ID", "CLIENT_ID", "CLIENT_SECRET")]
    credential = ClientSecretCredential(*application) if all(application) else DefaultAzureCredential()
    token: Any = None

    def sign(*_: object) -> dict[str, str]:
        nonlocal token
        if token is None or token.expires_on < time.time() + _RENEW_SECONDS:
            token = credential.get_token("https://cognitiveservices.azure.com/.default")
        return {"authorization": f"Bearer {token.token}"}

    return sign


def _bedrock(environ: Mapping[str, str], host: str) -> Signer:
    from botocore.auth import SigV4Auth
    from botocore.awsrequest import AWSRequest
    from botocore.session import Session

    session = Session(profile=environ.get("AWS_PROFILE") or None)
    if (key_id := environ.get("AWS_ACCESS_KEY_ID")) and (secret := environ.get("AWS_SECRET_ACCESS_KEY")):
        session.set_credentials(key_id, secret, environ.get("AWS_SESSION_TOKEN") or None)
    if (credentials := session.get_credentials()) is None:
        raise LookupError("no AWS credentials were found")
    known = BEDROCK_HOST.fullmatch(host)
    service = "bedrock-mantle" if known and known[1] == "mantle" else "bedrock"
    region = known[2] if known else aws_region(environ) or session.get_config_variable("region")
    if not region:
        raise LookupError("AWS_REGION is not set")

    def sign(method: str, url: str, body: bytes) -> dict[str, str]:
        request = AWSRequest(method, url, {"content-type": "application/json"}, body)
        SigV4Auth(credentials.get_frozen_credentials(), service, region).add_auth(request)
        return {name.lower(): value for name, value in request.headers.items()}

    return sign


def _vertex(environ: Mapping[str, str], _host: str) -> Signer:
    import google.auth
    from google.auth.transport.requests import Request

    if file := environ.get("GOOGLE_APPLICATION_CREDENTIALS"):
        # The library has no other supported way to be given a file of any kind of credentials.
        os.environ.setdefault("GOOGLE_APPLICATION_CREDENTIALS", file)
    credentials: Any = google.auth.default(["https://www.googleapis.com/auth/cloud-platform"])[0]

    def sign(*_: object) -> dict[str, str]:
        headers: dict[str, str] = {}
        if not credentials.valid:
            credentials.refresh(Request())
        credentials.apply(headers)
        return headers

    return sign


LOGINS = {
    "azure": CloudLogin("azure.identity", _azure, "Sign in with `az login`", "AZURE_OPENAI_AD_TOKEN"),
    "bedrock": CloudLogin("botocore", _bedrock, "Sign in with `aws sso login`, or set AWS_PROFILE"),
    "vertex": CloudLogin("google.auth", _vertex, "Sign in with `gcloud auth application-default login`"),
}
