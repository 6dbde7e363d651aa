"""The scoring service: results that a rule can score, and their leaderboards."""
