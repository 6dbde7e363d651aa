"""The proxy, compose and Terraform each repeat part of what the code says."""

import re
import runpy

from cubemark_runtime.jobs.queue import MAX_DELIVERIES
from cubemark_runtime.topology import DEAD_LETTER_SUFFIX, ROUTES, SERVICES
from tests.support.infra import INFRA, compose_file


def test_the_generated_files_are_up_to_date():
    generated = runpy.run_path(INFRA / "generate.py")["generated_files"]()

    assert {path: path.read_text() for path in generated} == generated, "Run `make format`."


def test_no_route_lies_within_another():
    """The three routers would break the tie in three ways."""
    assert [(outer, inner) for outer in ROUTES for inner in ROUTES if inner != outer and inner.startswith(outer)] == []


def test_the_proxy_starts_after_the_services_that_it_routes_to():
    assert set(compose_file()["services"]["proxy"]["depends_on"]) == {*ROUTES.values(), "web"}


def test_elasticmq_has_each_workers_queue_and_gives_up_later_than_the_worker_does():
    text = (INFRA / "compose" / "elasticmq.conf").read_text()
    redriven = re.findall(r"(\S+) \{ deadLettersQueue \{ name = (\S+), maxReceiveCount = (\d+)", text)
    queues = {f"cubemark-{name}" for name, needs in SERVICES.items() if needs.jobs}

    assert {queue for queue, _, _ in redriven} == queues
    for queue, dead, receipts in redriven:
        assert dead == queue + DEAD_LETTER_SUFFIX
        assert f"  {dead} {{}}" in text
        assert int(receipts) > MAX_DELIVERIES
