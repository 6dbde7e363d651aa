from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cubemark_voting.secure_random import SecureRandom


@pytest.mark.parametrize("width", [1, 53, 64, 130])
def test_every_bit_is_set_half_of_the_time(width):
    draws = [SecureRandom().getrandbits(width) for _ in range(2000)]

    assert max(draws).bit_length() == width
    # Nine standard deviations.
    assert all(800 < sum(draw >> bit & 1 for draw in draws) < 1200 for bit in range(width))


def test_threads_never_get_the_same_draw():
    random = SecureRandom()

    with ThreadPoolExecutor(4) as pool:
        draws = np.concatenate(list(pool.map(lambda _: [random.random() for _ in range(3000)], range(4))))

    assert len(set(draws)) == 12_000
    assert 0 <= draws.min() < 0.01
    assert 0.99 < draws.max() < 1
