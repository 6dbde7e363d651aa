"""The grid track's leaderboard, and models' answers to its tasks."""
