"""A user's folder of glTF files as a pack of scene assets."""
