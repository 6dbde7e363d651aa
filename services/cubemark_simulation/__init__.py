"""Generating grid trajectories, and replaying and practising on them. It has no tables."""
