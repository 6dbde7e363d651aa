"""The grid track: worlds, the rules that change them, and the scoring of predictions."""
