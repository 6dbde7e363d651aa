import gzip

import numpy as np
import pytest
from werkzeug.test import Client

from cubemark_export import formats
from cubemark_runtime.builds import build_key, make_alias
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.build_json import read_build_json
from cubemark_tracks.voxel.codec import build_id, decode, encode

BUILD = Build.cropped(np.random.default_rng(1).integers(0, 4, (6, 5, 4), np.uint8), (3, 0, 9))
ID = build_id(BUILD)


@pytest.fixture
def get(platform):
    platform.runtime.blobs.put(build_key(ID), encode(BUILD))
    return lambda name, **headers: Client(platform).get(f"/api/v1/builds/{name}", headers=headers)


def test_a_build_is_served_whole_in_each_format(get):
    assert decode(get(f"{ID}.cubes").data) == BUILD
    assert read_build_json(get(f"{ID}.json").data, 64, "simple")[0] == BUILD


@pytest.mark.parametrize("extension", ["cubes", "json"])
def test_a_build_may_be_cached_for_good(get, extension):
    first = get(f"{ID}.{extension}")
    again = get(f"{ID}.{extension}", **{"If-None-Match": first.headers["ETag"]})

    assert first.headers["Cache-Control"] == "public, max-age=31536000, immutable"
    assert (again.status_code, again.data) == (304, b"")


def test_json_is_gzipped_only_for_those_who_accept_it(get):
    plain = get(f"{ID}.json", **{"Accept-Encoding": "gzip;q=0"})
    packed = get(f"{ID}.json", **{"Accept-Encoding": "br, gzip"})

    assert "Content-Encoding" not in plain.headers
    assert (packed.headers["Content-Encoding"], packed.headers["Vary"]) == ("gzip", "Accept-Encoding")
    assert gzip.decompress(packed.data) == plain.data


def test_a_build_is_converted_only_once(get, monkeypatch):
    first = get(f"{ID}.json")
    monkeypatch.setattr(formats, "MAX_JSON_RUNS", 0)

    assert get(f"{ID}.json").data == first.data


def test_a_build_too_intricate_for_json_is_refused_with_a_way_out(get, monkeypatch):
    monkeypatch.setattr(formats, "MAX_JSON_RUNS", 10)

    response = get(f"{ID}.json")

    assert response.status_code == 422
    assert ".cubes instead" in response.json["detail"]


def test_an_alias_serves_the_same_cubes(get, runtime):
    assert get(f"{make_alias(runtime.sealer, ID)}.cubes").data == get(f"{ID}.cubes").data


@pytest.mark.parametrize(
    ("target", "extension", "status"),
    [(ID, "cubes", 200), (ID, "json", 403), (ID, "obj", 404), ("ab" * 32, "cubes", 404)],
)
def test_no_answer_to_an_alias_gives_away_the_id(get, runtime, target, extension, status):
    response = get(f"{make_alias(runtime.sealer, target)}.{extension}")

    everything = str(response.headers).encode() + response.data
    assert response.status_code == status
    assert target[:12].encode() not in everything
    assert bytes.fromhex(target[:12]) not in everything


@pytest.mark.parametrize(
    "name", [f"{'0' * 64}.cubes", f"{ID[:-1]}.cubes", f"{ID}%0A.cubes", "...cubes", "blind-é.cubes", f"{ID}.obj", ID]
)
def test_a_wrong_address_is_not_found_and_not_cached(get, name):
    response = get(name)

    assert (response.status_code, response.mimetype) == (404, "application/problem+json")
    assert "Cache-Control" not in response.headers
