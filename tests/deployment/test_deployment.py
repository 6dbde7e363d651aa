"""The same tour of two installations: one left in peace, and one where something breaks at every turn."""

import json
import re
from contextlib import nullcontext
from copy import deepcopy

import httpx
import pytest

from cubemark_runtime.clients.base import INTERNAL_PREFIX, SERVICE_TOKEN_HEADER
from cubemark_runtime.jobs.queue import MAX_DELIVERIES
from cubemark_runtime.topology import DEAD_LETTER_SUFFIX, SERVICES
from tests.deployment.crawler import Crawler
from tests.deployment.faults import Faults
from tests.deployment.installations import PATIENCE_SECONDS, POISON, WORKERS, Installation, Provider
from tests.deployment.tour import BALLOTS, FIRST_REQUEST, Tour, answer
from tests.support.back_ends import Postgres, wait_for
from tests.support.deployments import PARTS
from tests.support.infra import tool
from tests.support.processes import cubemark

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def install(tmp_path_factory, s3, sqs):
    """Installations share a provider, since its address is a part of each entrant's identity."""
    tool("caddy")
    with Postgres() as postgres, Provider(answer) as provider:
        yield lambda: Installation(tmp_path_factory.mktemp("installation"), postgres, s3, sqs, provider)


@pytest.fixture(scope="module")
def site(install):
    with install() as opened:
        yield opened


@pytest.fixture(scope="module")
def undisturbed(site):
    return Tour(site, lambda *_moments: nullcontext()).take()


class TestUndisturbed:
    def test_each_track_is_run_and_ranked(self, undisturbed):
        results = undisturbed.results
        runs = {model: detail["run"] for model, detail in results["runs"].items()}

        assert {model: (run["state"], run["succeeded"], run["calls"]) for model, run in runs.items()} == {
            "tall": ("finished", 2, 4),
            "short": ("finished", 2, 2),
            "forgetful": ("finished", 3, 3),
            "builder": ("finished", 1, 5),  # two probes and three turns
        }
        assert [(row["model"], row["wins"], row["losses"], row["ties"]) for row in results["voxel"]["rows"]] == [
            ("tall", 2, 0, 0),
            ("short", 0, 2, 0),
        ]
        assert results["voxel"]["repeat_votes"] == len(BALLOTS) - 2, "one voter has seen both pairs after two votes"
        assert [(row["model"], row["provenance"], row["score"]) for row in results["grid"]["rows"]] == [
            ("acme/surveyor (by Acme)", "rescored", 1),
            ("forgetful", "official", pytest.approx(2 / 3)),
        ]
        assert [(entry["model"], entry["partial"]) for entry in results["scenes"]["entries"]] == [("builder", False)]

    def test_a_private_suite_is_generated_and_no_log_has_its_seed(self, site, undisturbed):
        status, page = undisturbed.results["generated"], undisturbed.results["generated tasks"]

        assert (status["state"], status["fingerprint"], len(page["tasks"])) == ("finished", page["fingerprint"], 4)
        assert "80417265593" not in json.dumps([site.parts.log(part) for part in PARTS])

    def test_what_is_sent_again_counts_once(self, undisturbed):
        results = undisturbed.results

        assert (results["votes"], results["repeated votes"]) == ([201] * len(BALLOTS), [200] * len(BALLOTS))
        assert results["voxel"]["vote_count"] == len(BALLOTS)
        assert [
            (each["suite"], each["publication"], each["totals"]["succeeded"]) for each in results["submissions"]
        ] == [
            ("shapes", "in_review", 2),
            ("small", "published", 3),
        ]
        assert set(undisturbed.sold.values()) == {1}

    def test_one_request_id_follows_a_run_across_processes_and_nothing_logs_an_error(self, site, undisturbed):
        followed = {part for part in PARTS for line in site.parts.log(part) if line.get("request_id") == FIRST_REQUEST}

        assert followed >= {"serve generation", "work generation", "serve sandbox", "work voting"}
        assert [line for part in PARTS for line in site.parts.log(part) if line["level"] == "error"] == []

    def test_every_kind_of_page_is_served_with_what_it_links_to(self, site, undisturbed):
        routes = site.platform.app("web").url_map
        pages = [rule for rule in routes.iter_rules() if "GET" in rule.methods and "." in rule.endpoint]
        # The first needs a model judge's verdicts, only `compare --vote` serves the second, and the third is a form's.
        unlinked = ("arena.show_verdicts", "arena.show_blind_pass", "submissions.review")
        pages = [rule for rule in pages if rule.endpoint not in unlinked]
        site.send("POST", "/sign-in", data={"key": site.admin_key})
        suites = ("shapes", "small", "yards")
        crawler = Crawler(site, routes, suites, private="held-out")

        crawler.follow(*(f"/leaderboard?suite={suite}" for suite in suites))
        crawler.follow(*(rule.rule for rule in pages if not rule.arguments and rule.endpoint not in crawler.endpoints))

        assert {rule.endpoint for rule in pages} | {"static"} <= crawler.endpoints

    @pytest.mark.parametrize("service", SERVICES)
    def test_internal_routes_need_the_token_and_are_not_behind_the_proxy(self, site, service):
        token = {SERVICE_TOKEN_HEADER: site.platform.runtime.token_for(service)}
        rules = [rule for rule in site.platform.app(service).url_map.iter_rules() if INTERNAL_PREFIX in rule.rule]

        with httpx.Client(base_url=site.parts.url(f"serve {service}"), trust_env=False, timeout=60) as direct:
            for rule in rules:
                method, path = min(rule.methods), re.sub("<.*?>", "voxel-64", rule.rule)
                allowed = direct.request(method, path, json={}, headers=token)
                assert allowed.status_code in (200, 422) or "voxel-64" in allowed.json()["detail"], path
                assert direct.request(method, path, json={}).status_code == 403, path
                assert site.http.request(method, path, json={}, headers=token).status_code == 404, path
            assert (direct.get("/metrics").status_code, site.http.get("/metrics").status_code) == (200, 404)


@pytest.fixture(scope="module")
def troubled_site(install):
    with install() as opened:
        yield opened


@pytest.fixture(scope="module")
def faults(troubled_site):
    return Faults(troubled_site)


@pytest.fixture(scope="module")
def disturbed(undisturbed, troubled_site, faults):
    faults.deliver_every_message_twice()
    faults.send_poison()
    outcome = Tour(troubled_site, faults.during).take()
    faults.hurry_poison()
    return outcome


@pytest.mark.usefixtures("disturbed")
class TestUnderFaults:
    def test_every_service_and_worker_was_killed_in_the_middle_of_its_work(self, troubled_site, faults):
        assert (faults.waiting, faults.killed) == ({}, set(PARTS))
        for worker in WORKERS:
            lines = troubled_site.parts.log(worker)
            assert any(line.get("outcome") == "done" and line["delivery"] > 1 for line in lines), worker
        failures = "".join(line.get("exception", "") for line in troubled_site.parts.log("work generation"))
        assert set(re.findall(r"The (\w+) service cannot be reached", failures)) == {"sandbox", "export", "scoring"}

    def test_every_job_was_announced_twice(self, troubled_site):
        batches = [json.loads(body)["Entries"] for body in troubled_site.queue_tap.doubled]
        doubled = {json.loads(entry["MessageBody"])["id"] for entries in batches for entry in entries}
        worked = {line["job_id"] for part in WORKERS for line in troubled_site.parts.log(part) if "job_id" in line}

        assert doubled >= worked > set()

    def test_the_results_equal_those_of_the_undisturbed_tour_but_for_lost_calls(self, disturbed, undisturbed):
        results, expected = deepcopy(disturbed.results), undisturbed.results
        tall, calm = results["runs"]["tall"], expected["runs"]["tall"]
        judged, calmly_judged = (each["runs"]["builder"]["judge_bill"] for each in (results, expected))

        assert (tall["run"]["lost_calls"], sum(sample["lost_calls"] for sample in tall["samples"])) == (1, 1)
        assert judged["lost_calls"] == 1
        bills = [judged, tall["run"], *tall["samples"]]
        for spending, without in zip(bills, [calmly_judged, calm["run"], *calm["samples"]], strict=True):
            assert (spending["possibly_billed_usd"] > 0) == (spending["lost_calls"] > 0)
            assert spending["cost_usd"] == pytest.approx(without["cost_usd"] + spending["possibly_billed_usd"])
            spending.update(lost_calls=0, possibly_billed_usd=0, cost_usd=without["cost_usd"])
        for subject in expected:
            assert results[subject] == expected[subject], subject

    def test_the_judges_call_that_was_in_flight_stays_on_the_runs_budget(self, troubled_site):
        lost = troubled_site.sql(
            "SELECT lost.charged_usd, budgets.charged_usd FROM unanswered_requests AS lost "
            "JOIN scene_judgings ON lost.subject = scene_judgings.id JOIN budgets ON lost.budget_id = budgets.id"
        )

        [(worst_case_usd, budget_total_usd)] = lost
        assert budget_total_usd > worst_case_usd > 0

    def test_no_reply_was_bought_again(self, disturbed, undisturbed):
        assert disturbed.sold == undisturbed.sold

    def test_the_job_that_always_fails_is_the_one_dead_letter_and_has_its_reason(self, troubled_site):
        site = troubled_site
        alarm = f"{site.queue_url}-voting{DEAD_LETTER_SUFFIX}"

        listed = cubemark(site.folder / "home", "jobs", "list", "--json", **site.parts.environ)

        [letter] = json.loads(listed.stdout)["dead_letters"]
        assert letter["request_id"] == POISON
        assert letter["deliveries"] >= MAX_DELIVERIES
        assert re.search(r"ValidationError.*SampleFinished", letter["reason"])
        wait_for(lambda: site.sqs.depth(alarm), PATIENCE_SECONDS)
        metrics = httpx.get(site.parts.url("serve voting") + "/metrics", trust_env=False, timeout=60).text
        assert 'kind="voxel.sample_finished",queue="voting",state="dead"} 1.0' in metrics
