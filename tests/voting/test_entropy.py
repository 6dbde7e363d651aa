from collections import Counter
from statistics import fmean

import pytest

from cubemark_voting.entropy import BufferedRandom


def test_draws_are_uniform_and_never_repeat_across_refills():
    random = BufferedRandom()

    fractions = [random.random() for _ in range(20_000)]
    faces = Counter(random.randrange(5) for _ in range(20_000))

    assert len(set(fractions)) == 20_000
    assert fmean(fractions) == pytest.approx(0.5, abs=0.02)
    assert faces == pytest.approx(dict.fromkeys(range(5), 4000), abs=500)
    assert random.getrandbits(200).bit_length() > 128
