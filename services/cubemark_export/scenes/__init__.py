"""Saved scenes as GLB files and as pictures."""
