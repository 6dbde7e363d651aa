"""The scene track's work on this machine: task files, packs, and scoring a bundle by our own rules."""
