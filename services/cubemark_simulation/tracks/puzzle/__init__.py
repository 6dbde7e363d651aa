"""Generating puzzle suites."""
