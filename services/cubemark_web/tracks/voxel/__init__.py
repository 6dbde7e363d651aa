"""The voxel track on the site."""
