import hashlib
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.codec import build_id, decode, encode

builds = st.builds(
    Build.cropped,
    arrays(np.uint8, array_shapes(min_dims=3, max_dims=3, max_side=7), elements=st.integers(0, 77)).filter(np.any),
    st.tuples(*[st.integers(0, 505)] * 3),
)


def cubes(runs, size=(1, 1, 4), origin=(0, 0, 0), version=1):
    """A file written from the format's description."""
    return b"CUBES" + struct.pack("<B6H", version, *origin, *size) + zlib.compress(bytes(runs))


@given(builds)
def test_a_build_survives_encoding(build):
    assert decode(encode(build)) == build


@pytest.mark.parametrize("shape", [(1, 1, 256), (1, 2, 257), (2, 3, 512), (512, 1, 1), (1, 512, 1)])
def test_long_runs_survive_encoding(shape):
    build = Build((0, 0, 0), np.full(shape, 77, np.uint8))

    assert decode(encode(build)) == build


def test_noise_that_fills_many_pieces_of_the_stream_survives_encoding():
    build = Build((0, 0, 0), np.random.default_rng(0).integers(1, 78, (70, 60, 50), np.uint8).transpose())

    assert decode(encode(build)) == build


def test_a_file_written_from_the_description_is_read():
    build = decode(cubes([1, 2, 0, 1, 22, 0], size=(1, 2, 3), origin=(7, 8, 300)))

    assert build.origin == (7, 8, 300)
    assert build.cells.tolist() == [[[1, 1, 1], [0, 0, 22]]]


def test_the_id_is_the_hash_of_the_content_however_it_was_packed():
    expected = hashlib.sha256(bytes([0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 4, 0, 5, 5, 5, 5])).hexdigest()

    assert build_id(decode(cubes([5, 3]))) == build_id(decode(cubes([5, 0, 5, 2]))) == expected


@given(builds, builds)
def test_only_equal_builds_share_an_id(one, other):
    assert (build_id(one) == build_id(other)) == (one == other)


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"", "not a .cubes file"),
        (b'{"version": "1.0", "blocks": []}', "not a .cubes file"),
        (cubes([1, 3], version=2), "Upgrade"),
        (cubes([1, 3], size=(65535, 65535, 65535)), "largest grid"),
        (cubes([1, 3], origin=(0, 0, 509)), "largest grid"),
        (cubes([78, 3]), "unknown block"),
        (cubes([1, 4]), "more cells"),
        (cubes([1, 2]), "do not add up"),
        (cubes([1, 3, 1]), "do not add up"),
        (cubes([1, 2, 0, 0]), "size is not that of its blocks"),
        (cubes([], size=(0, 0, 0)), "size is not that of its blocks"),
        (cubes([1, 3])[:-1], "cut short"),
        (cubes([1, 3]) + b"more", "follows its end"),
        (cubes([1, 3])[:-1] + b"\xff", "does not decompress"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(data, complaint):
    with pytest.raises(BadInput, match=complaint):
        decode(data)


@given(builds, st.data())
def test_a_changed_byte_is_refused_or_leaves_the_cells_intact(build, data):
    damaged = bytearray(encode(build))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] ^= data.draw(st.integers(1, 255))

    try:
        cells = decode(bytes(damaged)).cells
    except BadInput:
        return
    assert np.array_equal(cells, build.cells)


def test_a_small_file_that_inflates_hugely_is_refused_in_little_memory():
    bomb = cubes(bytes(30_000_000))

    tracemalloc.start()
    with pytest.raises(BadInput, match="more cells"):
        decode(bomb)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < 2_000_000
