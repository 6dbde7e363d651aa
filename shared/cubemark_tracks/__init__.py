"""Each track's rules, as pure functions with no I/O."""
