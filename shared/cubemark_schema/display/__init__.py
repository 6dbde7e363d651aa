"""Leaderboards and comparisons as tables and sentences, for whatever draws them."""
