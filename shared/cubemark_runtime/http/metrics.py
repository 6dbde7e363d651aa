"""What /metrics shows, in Prometheus's text format."""

import os
from collections.abc import Iterator

import structlog
from prometheus_client import REGISTRY, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from cubemark_runtime.jobs.queue import STATES, JobCounts
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.topology import QUEUE_OF_KIND

log = structlog.get_logger()


def render_metrics(runtime: Runtime) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Jobs(runtime))
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    return generate_latest(registry)


class _Jobs(Collector):
    """Read from the table at each scrape, so every process and replica reports the same."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def collect(self) -> Iterator[Metric]:
        kinds = [kind for kind, queue in QUEUE_OF_KIND.items() if self._runtime.service in (None, queue)]
        if not kinds:
            return
        try:
            self._runtime.ping_database()
            found = {counts.kind: counts for counts in self._runtime.queue.counts()}
        except Exception:
            log.exception("could not count the jobs")
            return
        jobs = GaugeMetricFamily("cubemark_jobs", "Jobs in the queue.", labels=["queue", "kind", "state"])
        waited = GaugeMetricFamily(
            "cubemark_job_wait_seconds", "How long the oldest due job has waited.", labels=["queue", "kind"]
        )
        for kind in kinds:
            counts = found.get(kind, JobCounts(kind))
            waited.add_metric([QUEUE_OF_KIND[kind], kind], counts.wait_seconds)
            for state in STATES:
                jobs.add_metric([QUEUE_OF_KIND[kind], kind, state], getattr(counts, state))
        yield from (jobs, waited)
