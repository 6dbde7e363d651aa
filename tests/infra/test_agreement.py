"""The proxy, compose and Terraform each repeat part of what the code says. A failure here names the line to add."""

import re

import pytest
import yaml

from cubemark.platform import ROUTES
from cubemark_runtime.jobs.queue import MAX_DELIVERIES
from cubemark_runtime.topology import DEAD_LETTER_SUFFIX, PORT, SERVICES
from tests.support.infra import CADDYFILE, INFRA, compose_file

TERRAFORM = yaml.safe_load((INFRA / "services.yaml").read_text())


def test_the_caddyfile_has_the_routes_of_the_all_in_one_app():
    imports = re.findall(r"^\timport (\w+) (/\S+)$", CADDYFILE.read_text(), re.MULTILINE)

    assert {prefix: service for service, prefix in imports} == ROUTES


def test_services_yaml_has_the_routes_of_the_all_in_one_app():
    assert {prefix: name for name, entry in TERRAFORM.items() for prefix in entry.get("paths", ())} == ROUTES


def test_no_route_lies_within_another():
    """The three routers would break the tie in three ways."""
    assert [(outer, inner) for outer in ROUTES for inner in ROUTES if inner != outer and inner.startswith(outer)] == []


@pytest.mark.parametrize("service", sorted({*SERVICES, *TERRAFORM}))
def test_services_yaml_says_what_each_service_needs(service):
    entry, needs = TERRAFORM[service], SERVICES[service]

    assert set(entry["secrets"]) == set(needs.secrets)
    assert set(entry.get("calls", ())) == set(needs.calls)
    assert entry.get("job_threads") == (needs.job_threads if needs.jobs else None)
    for flag in ("database", "blobs", "calls_models"):
        assert entry.get(flag, False) == getattr(needs, flag), flag


def test_the_proxy_looks_for_each_service_where_compose_puts_it():
    defaults = dict(re.findall(r"\{\$CUBEMARK_(\w+)_URL:(\S+)\}", CADDYFILE.read_text()))
    routed = {*ROUTES.values(), "web"}

    assert defaults == {service.upper(): f"http://{service}:{PORT}" for service in routed}
    assert set(compose_file()["services"]["proxy"]["depends_on"]) == routed


def test_elasticmq_has_each_workers_queue_and_gives_up_later_than_the_worker_does():
    text = (INFRA / "compose" / "elasticmq.conf").read_text()
    redriven = re.findall(r"(\S+) \{ deadLettersQueue \{ name = (\S+), maxReceiveCount = (\d+)", text)
    queues = {f"cubemark-{name}" for name, needs in SERVICES.items() if needs.jobs}

    assert {queue for queue, _, _ in redriven} == queues
    for queue, dead, receipts in redriven:
        assert dead == queue + DEAD_LETTER_SUFFIX
        assert f"  {dead} {{}}" in text
        assert int(receipts) > MAX_DELIVERIES
