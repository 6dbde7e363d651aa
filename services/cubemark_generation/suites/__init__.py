"""Suites of any track: making them, reading them from files, and those that a home knows."""
