"""Serves stored builds, in each format that they can be exported to."""
