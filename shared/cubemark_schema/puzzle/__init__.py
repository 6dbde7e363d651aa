"""The shapes of the puzzle track."""
