"""The load test that `make load` runs."""
