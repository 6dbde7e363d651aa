"""The voxel track's work on this machine: building files, saving builds, blind passes and archives."""
