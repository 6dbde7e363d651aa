import io
import struct
from collections import defaultdict

import numpy as np
import pytest

from cubemark_export.files import vox
from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.palette import BLOCKS
from tests.support.builds import build_of, random_build


def ints(stream, count):
    return struct.unpack(f"<{count}i", stream.read(4 * count))


def dictionary(stream):
    texts = [stream.read(*ints(stream, 1)).decode() for _ in range(2 * ints(stream, 1)[0])]
    return dict(zip(texts[::2], texts[1::2], strict=True))


def chunks_of(data):
    stream, chunks = io.BytesIO(data[20:]), defaultdict(list)
    assert struct.unpack_from("<4si4sii", data) == (b"VOX ", 150, b"MAIN", 0, len(data) - 20)
    while name := stream.read(4):
        chunks[name.decode()].append(io.BytesIO(stream.read(ints(stream, 2)[0])))
    return chunks


def placed_models(chunks):
    """Walk the scene from its root, to each model and its centre."""
    nodes = {ints(node, 1)[0]: (kind, node) for kind in ("nTRN", "nGRP", "nSHP") for node in chunks[kind]}

    def walk(number, place):
        kind, node = nodes[number]
        dictionary(node)
        if kind == "nTRN":
            child, *_ = ints(node, 4)
            yield from walk(child, place + np.array(dictionary(node).get("_t", "0 0 0").split(), int))
        elif kind == "nGRP":
            for child in ints(node, *ints(node, 1)):
                yield from walk(child, place)
        else:
            yield ints(node, 2)[1], place

    return list(walk(0, np.zeros(3, int))) if nodes else [(0, np.zeros(3, int))]


def cells_of(chunks):
    """The blocks of every model, turned back so that y is up."""
    rows = []
    for model, centre in placed_models(chunks):
        size, (count,) = np.array(ints(chunks["SIZE"][model], 3)), ints(chunks["XYZI"][model], 1)
        voxels = np.frombuffer(chunks["XYZI"][model].read(), np.uint8).reshape(count, 4)
        assert (voxels[:, :3] < size).all()
        assert size.max() <= 256
        rows.append(voxels + np.append(centre - size // 2, 0))
    x, y, z, colour = np.concatenate(rows).T
    cells = np.zeros((np.ptp(x) + 1, np.ptp(z) + 1, np.ptp(y) + 1), np.uint8)
    cells[x - x.min(), z - z.min(), y.max() - y] = colour
    return cells


def test_a_vector_reads_back_block_for_block(vector):
    assert np.array_equal(cells_of(chunks_of(vox.write(vector))), vector.cells)


@pytest.mark.parametrize(("shape", "models"), [((256, 3, 2), 1), ((257, 3, 301), 4), ((2, 512, 3), 2)])
def test_a_build_of_over_256_a_side_is_split_and_fits_together(shape, models):
    build = random_build(1, shape, density=0.9)

    chunks = chunks_of(vox.write(build))

    assert len(chunks["SIZE"]) == models
    assert np.array_equal(cells_of(chunks), build.cells)


def test_colours_and_materials_are_those_of_the_blocks():
    chunks = chunks_of(vox.write(build_of({(0, 0, 0): "stone"})))
    colours = chunks["RGBA"][0].read()
    kinds = {BLOCKS[ints(material, 1)[0] - 1]: dictionary(material)["_type"] for material in chunks["MATL"]}

    assert (len(colours), colours[:4].hex()) == (1024, "8f9297ff")
    assert [kinds[name] for name in ("stone", "water", "lava")] == ["_diffuse", "_glass", "_emit"]


def test_too_many_blocks_are_refused(monkeypatch):
    monkeypatch.setattr(vox, "MAX_BLOCKS", 10)

    with pytest.raises(BadInput, match="schem instead"):
        vox.write(random_build(1))
