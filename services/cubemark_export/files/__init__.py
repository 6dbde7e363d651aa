"""A module for each kind of file. All are pure, and give equal bytes for equal input."""
