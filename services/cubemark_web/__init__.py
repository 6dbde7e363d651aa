"""The pages. This service has no tables: it reads the HTTP API, as its visitor."""
