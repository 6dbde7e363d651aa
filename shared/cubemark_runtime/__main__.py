"""What a container runs: `python -m cubemark_runtime`. It imports one service, and none of the `cubemark` command."""

import argparse
import http.client
import os
import shutil
import sys
import tempfile

from cubemark_runtime.topology import PORT, SERVICES
from cubemark_schema.errors import CubemarkError

_CHECK_SECONDS = 4


def main() -> None:
    arguments = _parser().parse_args()
    # NumPy would start a thread for each of the host's cores, however few of them the container may use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        if arguments.command == "check":
            _check(arguments.port)
        elif arguments.command == "migrate":
            from cubemark_runtime.hosting.processes import migrate

            migrate()
        else:
            _host(arguments)
    except CubemarkError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m cubemark_runtime", description="Run one part of Cubemark.")
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="answer one service's requests")
    serve.add_argument("service", choices=SERVICES)
    work = commands.add_parser("work", help="work one service's jobs; the port has its health and metrics")
    work.add_argument("service", choices=[name for name, needs in SERVICES.items() if needs.jobs])
    check = commands.add_parser("check", help="exit 0 if the process on this machine's port is alive")
    commands.add_parser("migrate", help="bring the database's tables up to date")
    for command in (serve, work):
        command.add_argument("--host", default="127.0.0.1", help="a container needs 0.0.0.0")
    for command in (serve, work, check):
        command.add_argument("--port", type=int, default=PORT)
    return parser


def _host(arguments: argparse.Namespace) -> None:
    # Gunicorn's processes add up their metrics through files. The library reads this variable when it is imported.
    folder = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="cubemark-metrics-")
    parent = os.getpid()
    try:
        from cubemark_runtime.hosting.processes import host

        host(arguments.command, arguments.service, arguments.host, arguments.port)
    finally:
        # A forked process leaves through here too, while the others still write.
        if os.getpid() == parent:
            shutil.rmtree(folder, ignore_errors=True)


def _check(port: int) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=_CHECK_SECONDS)
    try:
        connection.request("GET", "/healthz")
        status = connection.getresponse().status
    except (OSError, http.client.HTTPException) as error:
        raise CubemarkError(f"Nothing answers on port {port}: {error}.") from None
    if status != http.client.OK:
        raise CubemarkError(f"/healthz on port {port} answered {status}.")


if __name__ == "__main__":
    main()
