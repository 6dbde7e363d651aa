import json
import re

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark_runtime.http.problems import PROBLEM_TYPE
from cubemark_runtime.topology import ROUTES
from cubemark_web.openapi import EXAMPLES
from tests.support.teams import Team

DOCUMENT = "/api/v1/openapi.json"


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    with Platform({"CUBEMARK_HOME": str(tmp_path_factory.mktemp("home"))}) as opened:
        yield opened


@pytest.fixture(scope="module")
def document(platform):
    return Client(platform).get(DOCUMENT).json


@pytest.fixture(scope="module")
def operations(document):
    return {(method.upper(), path): each for path, item in document["paths"].items() for method, each in item.items()}


def resolved(document, part):
    _, _, kind, name = part.get("$ref", "///").split("/")
    return document["components"][kind][name] if kind else part


def holders_of_examples(value):
    if isinstance(value, dict) and "schema" in value and value.keys() & {"example", "examples"}:
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from holders_of_examples(each)


@pytest.mark.slow
def test_an_independent_validator_accepts_the_document(document):
    assert [error.message for error in OpenAPIV31SpecValidator(document).iter_errors()] == []


def test_the_document_has_exactly_the_routes_that_are_served(platform, operations):
    served = {}
    for service in {*ROUTES.values(), "web", "sandbox"}:
        for rule in platform.app(service).url_map.iter_rules():
            if rule.rule.startswith("/api/") and rule.rule != DOCUMENT:
                path = re.sub(r"<(\w+)>", r"{\1}", rule.rule)
                served |= {(method, path): service for method in rule.methods - {"HEAD", "OPTIONS"}}

    assert served.keys() == operations.keys()
    for (_, path), service in served.items():
        assert [owner for prefix, owner in ROUTES.items() if path.startswith(prefix)] == [service]


def test_every_operation_has_a_name_of_its_own_a_described_tag_and_an_example(document, operations):
    names = sorted(operation["operationId"] for operation in operations.values())

    assert names == sorted(json.loads(EXAMPLES.read_bytes())), "Add it to tests/api/tour.py, and run that module."
    assert {tag for each in operations.values() for tag in each["tags"]} == {tag["name"] for tag in document["tags"]}


def test_every_example_fits_its_schema(document, operations):
    holders = list(holders_of_examples([document["paths"], document["components"]["responses"]]))

    assert len(holders) > 2 * len(operations)
    for holder in holders:
        validator = Draft202012Validator(holder["schema"] | {"components": document["components"]})
        for example in holder.get("examples", {"only": {"value": holder.get("example")}}).values():
            validator.validate(example["value"])


def test_every_error_is_a_problem_document(document, operations):
    for operation in operations.values():
        errors = [resolved(document, each) for status, each in operation["responses"].items() if status >= "400"]
        assert {kind for error in errors for kind in error["content"]} == {PROBLEM_TYPE}


def test_every_list_is_paged_alike(document, operations):
    lists = [operation for operation in operations.values() if operation["summary"].startswith("List")]

    assert len(lists) > 10
    for operation in lists:
        page = resolved(document, operation["responses"]["200"]["content"]["application/json"]["schema"])
        assert {"offset", "limit"} <= {parameter["name"] for parameter in operation["parameters"]}
        assert "next" in page["properties"]


def test_a_route_asks_for_the_key_that_the_document_says(platform, operations):
    examples, team = json.loads(EXAMPLES.read_bytes()), Team(platform, "acme")

    for (method, path), operation in operations.items():
        example, security = examples[operation["operationId"]], operation.get("security")
        if security in ([{"key": []}], [{"key": ["admin"]}]):
            request = {"path": path.format(**example["parameters"]), "method": method, "json": example.get("body")}
            assert Client(platform).open(**request).status_code == 401
            assert (Client(platform).open(**request, headers=team.headers).status_code == 403) == bool(
                security[0]["key"]
            )


def test_services_agree_on_each_schema_whose_name_they_share(document, platform):
    merged = document["components"]["schemas"]

    for service in set(ROUTES.values()):
        own = platform.app(service).test_client().get("/openapi.json").json["components"]["schemas"]
        assert own == {name: merged[name] for name in own}
