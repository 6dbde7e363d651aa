"""Results that outside teams send in: from the upload to a place on a leaderboard."""
