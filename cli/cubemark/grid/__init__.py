"""The grid track's work on this machine: evaluating files of predictions."""
