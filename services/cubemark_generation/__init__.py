"""Suites, runs and samples: asking models, once, and keeping what they said."""
