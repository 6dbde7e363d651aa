"""Boards by a model judge. Its verdicts have tables of their own, so they never meet people's votes."""
