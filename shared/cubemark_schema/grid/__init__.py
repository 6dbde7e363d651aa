"""Shapes of the grid track."""
