import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark_runtime.auth.keys import Keys
from tests.support.needs import ROOT
from tests.support.processes import cubemark


@pytest.mark.slow
def test_no_page_or_route_names_a_builds_model_before_its_vote(home):
    cubemark(home, "run", ROOT / "load/suite.yaml", "--model", "mock/good", "--model", "mock/plain", "--limit", "1")
    with Platform({"CUBEMARK_HOME": str(home), "CUBEMARK_BLIND_VOTES": "1"}) as platform:
        client = Client(platform)
        admin = {"Authorization": f"Bearer {Keys(platform.runtime.database).create('me', 'admin')[0]}"}
        run = client.get("/api/v1/runs?model=mock/good").json["runs"][0]["id"]
        build = client.get(f"/api/v1/runs/{run}", headers=admin).json["samples"][0]["result"]["build_id"]
        paths = [f"/api/v1/runs/{run}", f"/runs/{run}", "/models/mock/good", "/api/v1/arena/entries?suite=load-test"]

        before = [client.get(path) for path in paths]
        token = client.get("/api/v1/arena/matchup?suite=load-test").json["token"]
        client.post("/api/v1/arena/votes", json={"token": token, "choice": "tie"})

        assert [(response.status_code, build in response.text) for response in before] == [(200, False)] * 4
        assert "block_count" not in before[0].text
        assert [build in client.get(path).text for path in paths] == [True] * 4
