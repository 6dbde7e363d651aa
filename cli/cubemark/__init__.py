"""Measure how well language models reason about space."""
