"""The scene track's scores and leaderboards."""
