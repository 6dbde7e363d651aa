"""The votes behind a board, for the anonymised export."""

from cubemark_runtime.runtime import Runtime
from cubemark_voting.gallery import may_name
from cubemark_voting.log.copy import LogCopy
from cubemark_voting.log.pools import pool_of
from cubemark_voting.rating.log import VoteLog
from cubemark_voting.rulings import Rulings
from cubemark_voting.statistics import Statistics
from cubemark_voting.store import Store


def rated_votes(runtime: Runtime, statistics: Statistics) -> VoteLog:
    """Exactly the votes that the fit counted.

    A block count beside a model's name would give away a build that is still blind, so those are left unknown.
    """
    suite, inputs = statistics.suite.suite, statistics.fit.inputs
    copy = LogCopy(runtime.database, pool_of(suite.name, suite.conditions_hash), suite.name)
    copy.read_until(inputs.position)
    contenders = Store(runtime.database).contenders(suite.conditions_hash)
    for number, each in contenders.items():
        if not may_name(statistics, each.side.model, each.side.build_id, runtime.settings.blind_votes):
            contenders[number] = each._replace(side=each.side.model_copy(update={"block_count": 0}))
    excluded = copy.excluded(Rulings(runtime.database).barred(inputs.rulings))
    return copy.vote_log(contenders, copy.on_board(contenders, statistics.fit.prompts) & ~excluded)
