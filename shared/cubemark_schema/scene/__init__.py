"""Shapes of the scene track."""
