"""Each track whose suites can be generated here has `NAME/track.py`, with a `SimulationPart` named `PART`."""
