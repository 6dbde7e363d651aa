import re

from cubemark.platform import ROUTES


def test_the_document_covers_every_public_service_and_no_internal_route(site):
    paths = site.get("/api/v1/openapi.json").json["paths"]

    assert all(path.startswith("/api/v1/") for path in paths)
    assert [prefix for prefix in ROUTES if not any(path.startswith(prefix) for path in paths)] == []


def test_every_schema_that_the_document_refers_to_is_in_it(site):
    response = site.get("/api/v1/openapi.json")

    referred = set(re.findall(r"#/components/schemas/(\w+)", response.text))

    assert {"Problem", "Matchup", "Run"} <= referred <= response.json["components"]["schemas"].keys()


def test_services_agree_on_each_schema_whose_name_they_share(site, platform):
    merged = site.get("/api/v1/openapi.json").json["components"]["schemas"]

    for service in set(ROUTES.values()):
        own = platform.app(service).test_client().get("/openapi.json").json["components"]["schemas"]
        assert own == {name: merged[name] for name in own}
