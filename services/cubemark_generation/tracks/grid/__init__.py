"""The grid track's suites, and its part in a run."""
