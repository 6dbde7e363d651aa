"""Matchups, votes, ratings and the voxel leaderboard."""
