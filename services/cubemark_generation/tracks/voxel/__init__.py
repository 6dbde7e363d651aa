"""The voxel track's suites, and its part in a run."""
