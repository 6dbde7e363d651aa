import pytest

from cubemark_schema.base import checked
from cubemark_schema.errors import BadInput
from cubemark_schema.run_bundles import BundledReply


@pytest.mark.parametrize("usage", [{"input": -1}, {"output": 10**400}])
def test_a_count_of_tokens_that_would_spoil_a_total_is_refused(usage):
    with pytest.raises(BadInput, match="usage: a count of tokens"):
        checked(BundledReply, text="", ending="empty", usage=usage, cost_usd=0, seconds=0, sent={})
