"""Speed and memory targets, each a ratio within one run. `make bench` runs them all."""
