"""The puzzle track in a run."""
