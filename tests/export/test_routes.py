import gzip
import time

import numpy as np
import pytest
from werkzeug.test import Client

from cubemark_export import routes, store, surface
from cubemark_export.files import json as json_file
from cubemark_export.formats import convert
from cubemark_runtime.auth.rate_limits import Limit
from cubemark_runtime.storage.builds import build_key, exports_prefix, forget_import, import_key, make_alias
from cubemark_schema.voxel.exports import ExportOptions
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.build_json import read_build_json
from cubemark_tracks.voxel.codec import build_id, decode, encode
from tests.support.builds import build_of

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
    monkeypatch.setattr(json_file, "MAX_RUNS", 0)

    assert get(f"{ID}.json").data == first.data


def test_a_build_too_intricate_for_json_is_refused_with_a_way_out(get, monkeypatch):
    monkeypatch.setattr(json_file, "MAX_RUNS", 10)

    response = get(f"{ID}.json")

    assert response.status_code == 422
    assert ".cubes instead" in response.json["detail"]


def test_an_alias_serves_the_same_cubes(get, runtime):
    assert get(f"{make_alias(runtime.sealer, ID)}.cubes").data == get(f"{ID}.cubes").data


@pytest.mark.parametrize(
    ("target", "extension", "status"),
    [(ID, "cubes", 200), (ID, "json", 403), (ID, "png", 403), (ID, "obj", 404), ("ab" * 32, "cubes", 404)],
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


@pytest.mark.parametrize(
    ("extension", "options"),
    [("schem", {}), ("schem", {"version": 2}), ("stl", {"mm": 12.5}), ("glb", {}), ("vox", {}), ("png", {"size": 240})],
)
def test_a_small_build_is_exported_at_once_as_the_command_does(get, extension, options):
    response = get(f"{ID}.{extension}?" + "&".join(f"{name}={value}" for name, value in options.items()))

    assert (response.status_code, response.data) == (200, convert(BUILD, extension, ExportOptions(**options)).data)


def test_options_tell_exports_apart_and_a_default_is_no_option(get):
    plain, third, second = (get(f"{ID}.schem{query}") for query in ("", "?version=3", "?version=2"))

    assert plain.headers["ETag"] == third.headers["ETag"] != second.headers["ETag"]
    assert plain.data == third.data != second.data


@pytest.mark.parametrize(
    "ending", ["schem?version=1", "stl?mm=0", "stl?mm=nan", "stl?mm=big", "glb?mm=5", "cubes?size=480", "png?size=481"]
)
def test_a_wrong_option_is_refused_by_name(get, runtime, ending):
    response = get(f"{ID}.{ending}")

    assert response.status_code == 422
    assert ending.partition("?")[2].partition("=")[0] in response.json["detail"]
    assert runtime.blobs.keys(exports_prefix(ID)) == []


def test_a_large_export_is_one_job_however_often_it_is_asked_for(get, platform, monkeypatch):
    monkeypatch.setattr(routes, "SMALL_CHANGES", 10)
    worker = platform.worker("export")

    waiting = [get(f"{ID}.glb") for _ in range(3)]

    assert {(r.status_code, r.headers["Retry-After"], r.headers["Cache-Control"]) for r in waiting} == {
        (202, "1", "no-store")
    }
    assert (worker.work_once(), worker.work_once()) == (True, False)
    assert get(f"{ID}.glb").data == convert(BUILD, "glb").data


def test_an_order_that_came_to_nothing_is_placed_again(get, platform, monkeypatch):
    monkeypatch.setattr(routes, "SMALL_CHANGES", 10)
    get(f"{ID}.glb")
    platform.runtime.queue.finish(platform.runtime.queue.claim([store.EXPORT_JOB]))
    monkeypatch.setattr(store, "ORDER_SECONDS", 0)

    get(f"{ID}.glb")
    platform.worker("export").drain()

    assert get(f"{ID}.glb").status_code == 200


def test_a_jobs_refusal_is_remembered(get, platform, monkeypatch):
    monkeypatch.setattr(routes, "SMALL_CHANGES", 10)
    monkeypatch.setattr(surface, "MAX_FACES", 10)
    get(f"{ID}.stl")
    platform.worker("export").drain()

    response = get(f"{ID}.stl")

    assert (response.status_code, response.json["code"]) == (422, "too_intricate")
    assert not platform.worker("export").work_once()


def test_only_new_print_sizes_are_rate_limited(get, monkeypatch):
    monkeypatch.setattr(routes, "PRINT_SIZES", Limit("new print sizes", 2, 3600))

    statuses = [get(f"{ID}.stl{query}").status_code for query in ("?mm=1", "?mm=2", "?mm=3", "?mm=2.0", "")]

    assert statuses == [200, 200, 429, 200, 200]


def test_an_imports_exports_carry_their_warnings_and_last_no_longer_than_it(get, runtime):
    build, expires_at = build_of({(0, 5, 0): "sand"}), int(time.time()) + 100
    imported = build_id(build)
    runtime.blobs.put(import_key(imported, expires_at), encode(build))

    response = get(f"{imported}.schem")
    forget_import(runtime, imported, expires_at)

    assert response.headers["Cubemark-Warnings"].startswith("1 sand block")
    assert 50 < response.cache_control.max_age <= 100
    assert (get(f"{imported}.schem").status_code, runtime.blobs.keys(exports_prefix(imported))) == (404, [])
