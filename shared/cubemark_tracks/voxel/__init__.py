"""The voxel track: a model writes JavaScript that builds a prompt from blocks."""
