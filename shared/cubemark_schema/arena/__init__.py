"""Shapes of the arena: matchups, votes, ratings and an operator's rulings."""
