from dataclasses import replace

import numpy as np

from cubemark_voting.rating.export import export_votes
from cubemark_voting.rating.log import VoteLog
from cubemark_voting.rating.ratings import fit_votes, rank, rank_at_equal_size
from cubemark_voting.rating.vote_files import read_votes
from tests.support.studies.crowd import Crowd, World


def test_an_export_gives_the_same_board_to_the_last_digit():
    random = np.random.default_rng(0)
    log = World(Crowd(4, 9, 300, 25_000, 0.5, 0.5), random).uniform_votes()
    ours, theirs = random.integers(0, 900, size=(2, len(log)))
    names = ["a/plain", 'b/"quoted", with {braces}', "c/é; [high]", "d/x"]
    log = replace(log, models=names, address=log.voter // 2, left_blocks=ours, right_blocks=theirs)

    board, reproduced = fit_votes(log), fit_votes(read_votes("".join(export_votes(log)), "export"))

    assert board.comparisons.weight.min() < 0.5
    assert rank(reproduced) == rank(board)
    assert rank_at_equal_size(reproduced) == rank_at_equal_size(board)


def test_an_export_holds_no_stored_number_prompt_time_or_formula():
    ids = np.array([907, 31, 907])
    log = VoteLog.of([("=x", "y", "left"), ("y", "=x", "tie"), ("y", "z", "both_bad")])
    log = replace(log, prompts=["secret"] * 908, prompt=ids, voter=ids, address=0 * ids + 77, seconds=ids / 7)

    assert "".join(export_votes(log)).splitlines() == [
        "model_a,model_b,winner,prompt_id,voter_id,address_id",
        "'=x,y,model_a,1,1,1",
        "y,'=x,tie,2,2,1",
        "y,z,both_bad,1,1,1",
    ]
