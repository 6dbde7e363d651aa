"""The scene track's suites, and the agent that builds in a run."""
