"""The rules of the puzzle track: building in 3D, checked exactly."""
