"""Writes the files that repeat cubemark_runtime/topology.py for Terraform and for the proxy. `make format` runs it."""

from pathlib import Path

import yaml

from cubemark_runtime.topology import PORT, ROUTES, SERVICES

_HEADING = "# Written by `make format` from cubemark_runtime/topology.py. Do not edit.\n"


def generated_files() -> dict[Path, str]:
    folder = Path(__file__).parent
    return {folder / "services.yaml": _services(), folder / "compose" / "routes.caddy": _proxy_routes()}


def _services() -> str:
    services = {
        name: {
            "paths": [prefix for prefix, service in ROUTES.items() if service == name],
            "calls": list(needs.calls),
            "secrets": list(needs.secrets),
            "database": needs.database,
            "blobs": needs.blobs,
            "calls_models": needs.calls_models,
            "job_threads": needs.job_threads if needs.jobs else 0,
        }
        for name, needs in SERVICES.items()
    }
    return _HEADING + yaml.safe_dump(services, sort_keys=False)


def _proxy_routes() -> str:
    return _HEADING + "".join(
        f"import forward {prefix}* {{$CUBEMARK_{service.upper()}_URL:http://{service}:{PORT}}}\n"
        for prefix, service in (ROUTES | {"": "web"}).items()
    )


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text)
