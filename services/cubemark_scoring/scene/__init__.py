"""Scoring scenes: reading evidence bundles and results, the judge, and the report."""
