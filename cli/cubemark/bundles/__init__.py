"""Bundles of runs: writing one, and loading one into another home."""
