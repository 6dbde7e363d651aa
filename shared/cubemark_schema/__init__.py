"""Every shape that crosses a boundary: a route, a job, a file or the command's `--json`."""

SCHEMA_VERSION = 1
