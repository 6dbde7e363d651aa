"""schemathesis, in this process. No worker runs, no provider has a key, and nothing may open a connection."""

import json
import socket
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks

pytestmark = pytest.mark.slow

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
ODD_VALUES = ["", "\0", "a\0b", "\ud800", "é" * 3000, "../..", "%", "-1", "1e999", "NaN", str(2**63), "9" * 5000]
ODD_JSON = [*ODD_VALUES, None, True, -1, 2**63, -(2**63) - 1, 10**400, 1e308, [], {}, [[]], ["\0"]]


@pytest.fixture(autouse=True)
def no_connections(monkeypatch):
    asked = []

    def refuse(*arguments, **_):
        asked.append(arguments)
        raise OSError("This test allows no connection.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert asked == []


@pytest.fixture(scope="module")
def schema(tour):
    return schemathesis.openapi.from_wsgi("/api/v1/openapi.json", tour.platform)


@pytest.fixture(scope="module")
def callers(tour):
    return [{}, tour.team.headers, tour.operator.headers]


def operations(schema, tour):
    for name, (method, path, _) in tour.operations.items():
        yield schema[path][method], tour.visits[name]


def check(operation, response):
    operation.Case(path_parameters=dict.fromkeys(("id", "name", "format", "asset"), "x")).validate_response(
        response, checks=CHECKS
    )


def test_good_requests_get_replies_that_fit(schema, tour):
    for operation, visit in operations(schema, tour):
        check(operation, visit.response)


def test_a_reply_outside_the_schema_would_be_noticed(schema, tour):
    with pytest.raises(FailureGroup):
        check(schema["/api/v1/suites"]["get"], tour.visits["list_runs"].response)


def test_generated_requests_get_no_500_and_no_reply_outside_the_schema(schema, tour, callers, subtests):
    for operation, visit in operations(schema, tour):
        with subtests.test(operation.label):
            fuzz(operation, visit, callers)


def fuzz(operation, visit, callers):
    cases = st.one_of(operation.as_strategy(mode) for mode in (GenerationMode.POSITIVE, GenerationMode.NEGATIVE))
    # Invented names and ids nearly all end at a 404, so some of them are swapped for real ones.
    kept = st.sets(st.sampled_from([*visit.parameters, *(visit.body or {}), ""]))

    @settings(max_examples=settings().max_examples // 4, phases=[Phase.generate])
    @given(cases, kept)
    def send(case, real):
        for name in real & visit.parameters.keys():
            place = "path_parameters" if f"{{{name}}}" in case.path else "query"
            setattr(case, place, {**(getattr(case, place) or {}), name: visit.parameters[name]})
        if isinstance(case.body, dict):
            case.body |= {name: value for name, value in (visit.body or {}).items() if name in real}
            if models := case.body.get("models"):
                case.body["models"] = list(map(mock_model, models if isinstance(models, list) else [models]))
        for caller in callers:
            case.headers = {name: value for name, value in (case.headers or {}).items() if name != "Authorization"}
            case.validate_response(case.call(headers=caller), checks=CHECKS)

    send()


def mock_model(generated):
    """Its settings stay as they were generated, but it has no address."""
    settings = generated if isinstance(generated, dict) else {}
    return settings | {"model": "mock/good", "base_url": None, "key_variable": None}


def test_one_odd_value_in_a_good_request_gets_a_reply_that_fits(schema, tour, subtests):
    for operation, visit in operations(schema, tour):
        with subtests.test(operation.label):
            for request in odd_requests(operation, visit, tour.document):
                caller = tour.team if operation.path.endswith(("/submissions", "/publish")) else tour.operator
                response = tour.client.open(method=operation.method, headers=caller.headers, **request)
                assert response.status_code < 500, ascii(request)[:500]
                check(operation, response)


def odd_requests(operation, visit, document):
    def request(parameters, **more):
        quoted = {name: quote(str(value), safe="", errors="surrogatepass") for name, value in parameters.items()}
        query = "&".join(f"{name}={value}" for name, value in quoted.items() if f"{{{name}}}" not in operation.path)
        return {"path": operation.path.format(**quoted), "query_string": query, **more}

    described = document["paths"][operation.path][operation.method]
    for parameter in described.get("parameters", []):
        for value in ODD_VALUES if parameter["in"] != "header" else []:
            if value or parameter["in"] == "query":
                yield request(visit.parameters | {parameter["name"]: value}, json=visit.body)
    if visit.body:
        body = described["requestBody"]["content"]["application/json"]["schema"]
        body = document["components"]["schemas"][body["$ref"].split("/")[-1]] if "$ref" in body else body
        in_earnest = {name: value for name, value in visit.body.items() if name != "dry_run"}
        for name in sorted(body["properties"].keys() - {"models"}):
            for value in ODD_JSON:
                data = json.dumps(in_earnest | {name: value})
                yield request(visit.parameters, data=data, content_type="application/json")
        for kind in ("application/json", "text/plain", "multipart/form-data", "application/json; charset=x", None):
            for data in (b"", b"\xff\xfe", b'"text"', b"[" * 10_000, json.dumps(visit.body).encode()):
                yield request(visit.parameters, data=data, content_type=kind)
