"""What each track adds to scoring. `cubemark_scoring.track_parts` says how it is found."""
