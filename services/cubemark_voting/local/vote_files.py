"""Rating a file of votes."""

from cubemark_voting.rating.ratings import FittedVotes, fit_votes, rank, rank_at_equal_size
from cubemark_voting.rating.vote_files import MAX_FILE_BYTES, read_votes

__all__ = ["MAX_FILE_BYTES", "FittedVotes", "fit_votes", "rank", "rank_at_equal_size", "read_votes"]
