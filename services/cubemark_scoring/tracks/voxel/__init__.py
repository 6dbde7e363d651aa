"""The voxel track's submissions. Its ratings are the voting service's."""
