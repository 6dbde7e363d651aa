"""`python -m load`: run locust for a set time, then check that the votes stored equal the votes acknowledged."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import httpx

from cubemark_schema.arena.votes import LOAD_TEST_SUITE
from load.stack import PREPARE, prepare, serving

MODES = {"visitors": "Visitor", "votes": "Voter"}
MAX_USERS = 5000
MAX_SECONDS = 3600
FRESH_SECONDS = 10
"""By when `vote_count` shows a vote."""
SETTLING_SECONDS = 120


def main() -> bool:
    options = _parse_arguments()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        host = options.host
        if host is None:
            prepare(Path(folder))
            host = stack.enter_context(serving(Path(folder))).address
        client = stack.enter_context(httpx.Client(base_url=host, timeout=30))
        before = _votes_stored(client)
        tally = _run_locust(options, host, Path(folder, "tally.json"))
        acknowledged = tally["acknowledged"] + _settle(client, tally["in_doubt"])
        time.sleep(FRESH_SECONDS)
        stored = _votes_stored(client) - before
    print(f"Requests: {tally['requests']:,}, of which {tally['shed']:,} were shed and {tally['failures']:,} failed.")
    print(f"Report: {options.report}")
    print(f"Votes acknowledged: {acknowledged:,}. Votes stored: {stored:,}.")
    if stored != acknowledged:
        print("They differ: votes were lost, or another load test used this host.", file=sys.stderr)
    elif not stored:
        print("No vote was cast, so nothing was checked. Give it more --seconds.", file=sys.stderr)
    return bool(0 < stored == acknowledged and not tally["failures"])


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="make load ARGS=",
        description="Load the arena with votes that no real board counts.",
        epilog='Example: make load ARGS="--mode votes --users 50 --seconds 20"',
    )
    parser.add_argument("--host", help="a Cubemark of your own, as a URL (default: one started for this test)")
    parser.add_argument("--mode", choices=MODES, default="visitors", help="`votes` skips builds and pauses")
    parser.add_argument("--users", type=_up_to(MAX_USERS), default=100, help="at once (default: 100)")
    parser.add_argument("--seconds", type=_up_to(MAX_SECONDS), default=30, help="how long (default: 30)")
    parser.add_argument("--report", type=Path, default=Path("load-report.html"), help="(default: load-report.html)")
    return parser.parse_args()


def _up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"give a number from 1 to {most:,}")
        return int(text)

    return number


def _votes_stored(client: httpx.Client) -> int:
    response = client.get("/api/v1/leaderboards/voxel", params={"suite": LOAD_TEST_SUITE})
    if response.status_code == httpx.codes.NOT_FOUND:
        sys.exit(f"That host has no {LOAD_TEST_SUITE} suite. With its settings, run: cubemark {' '.join(PREPARE)}")
    return int(response.raise_for_status().json()["vote_count"])


def _run_locust(options: argparse.Namespace, host: str, tally: Path) -> Any:
    options.report.parent.mkdir(parents=True, exist_ok=True)
    command = [
        *(sys.executable, "-m", "locust", "--locustfile", Path(__file__).with_name("locustfile.py")),
        *("--headless", "--only-summary", "--loglevel", "WARNING", "--host", host.rstrip("/")),
        *("--users", options.users, "--spawn-rate", max(10, options.users / 5), "--run-time", options.seconds),
        *("--html", options.report, MODES[options.mode]),
    ]
    environment = os.environ | {"LOAD_TALLY": str(tally)}
    subprocess.run(list(map(str, command)), env=environment, timeout=options.seconds + SETTLING_SECONDS, check=False)
    if not tally.exists():
        sys.exit("locust did not finish. Its messages are above.")
    return json.loads(tally.read_text())


def _settle(client: httpx.Client, in_doubt: list[Any]) -> int:
    """Send again each vote that got no answer, until it has one. A repeat counts once."""
    deadline = time.monotonic() + SETTLING_SECONDS
    for vote in in_doubt:
        while (
            response := client.post("/api/v1/arena/votes", json=vote["body"], headers={"Cookie": vote["cookie"]})
        ).is_error:
            if "Retry-After" not in response.headers or time.monotonic() > deadline:
                response.raise_for_status()
            time.sleep(min(float(response.headers["Retry-After"]), FRESH_SECONDS))
    return len(in_doubt)


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except (httpx.HTTPError, httpx.InvalidURL, subprocess.SubprocessError, OSError) as error:
        sys.exit(f"The load test could not finish: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
