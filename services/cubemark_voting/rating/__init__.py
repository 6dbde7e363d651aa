"""The statistics of voting, as pure functions over a `VoteLog`. docs/voxel/rating.md gives the method.

    fitted = fit_votes(log)                 # ratings.py: caps each voter, and fits
    rank(fitted)                            # ratings.py: the board's rows
    rank_at_equal_size(fitted)              # ratings.py: the same, controlled for block count
    forfeit_ratings(entries, fitted)        # forfeits.py
    prompt_separation(fitted)               # prompts.py
    find_anomalies(fitted)                   # suspects.py
    pair_table(entries, fitted)             # pairing.py: for a PairSampler
    export_votes(log)                       # export.py
    read_votes(text, source)                # vote_files.py

Votes that are not to count are left out beforehand, with `VoteLog.where`.
"""
