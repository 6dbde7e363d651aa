"""Shapes of the voxel track."""
