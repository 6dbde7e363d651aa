import pytest
from werkzeug.test import Client

from cubemark_runtime.topology import ROUTES


@pytest.mark.parametrize("service", sorted({*ROUTES.values(), "sandbox", "web"}))
def test_each_service_reports_its_health_and_metrics(platform, service):
    client = Client(platform.app(service))

    assert client.get("/healthz").json == {"status": "ok"}
    assert client.get("/readyz").json == {"status": "ready"}
    assert f'service="{service}"' in client.get("/metrics").text


def test_an_internal_route_needs_the_token_and_is_not_routed_from_outside(platform):
    path, token = "/internal/suites/voxel-64", {"Cubemark-Service-Token": platform.runtime.service_token}

    assert Client(platform.app("generation")).get(path, headers=token).status_code == 200
    assert Client(platform.app("generation")).get(path).status_code == 403
    assert Client(platform).get(path, headers=token).status_code == 404


@pytest.mark.parametrize(
    ("body", "status"),
    [("{", 422), ("[]", 422), ('{"token": NaN}', 422), ("[" * 100_000, 422), (" " * 2_000_000, 413)],
    ids=["broken", "list", "nan", "deep", "large"],
)
@pytest.mark.parametrize("path", ["/api/v1/runs", "/api/v1/arena/votes"])
def test_a_bad_body_gets_a_problem_document(platform, path, body, status):
    response = Client(platform).post(path, data=body, content_type="application/json")

    assert (response.status_code, response.mimetype) == (status, "application/problem+json")
    assert response.json["detail"]
