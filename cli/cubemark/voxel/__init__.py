"""Voxel builds as files: reading or running one, and saving it in a format."""
