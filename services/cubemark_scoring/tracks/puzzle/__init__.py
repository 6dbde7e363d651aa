"""The puzzle track in scoring."""
