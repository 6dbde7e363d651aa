"""Generating grid suites."""
