"""The log of votes, which only grows: appending to it, and reading it back."""
