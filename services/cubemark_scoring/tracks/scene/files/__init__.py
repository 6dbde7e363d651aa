"""Scenes and scores as files hold them: evidence bundles, score records, and tables of results or ratings."""
