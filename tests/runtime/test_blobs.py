import pytest

from tests.support.back_ends import on_back_ends

pytestmark = on_back_ends("embedded", "s3")


@pytest.mark.parametrize("data", [b"", bytes(range(256)) * 20_000], ids=["empty", "large"])
def test_a_blob_is_there_from_its_put_to_its_delete(runtime, data):
    blobs = runtime.blobs
    assert (blobs.get("builds/a"), blobs.exists("builds/a")) == (None, False)

    blobs.put("builds/a", b"earlier")
    blobs.put("builds/a", data)
    assert (blobs.get("builds/a"), blobs.exists("builds/a"), blobs.exists("builds")) == (data, True, False)

    blobs.delete("builds/a")
    blobs.delete("builds/a")
    assert (blobs.get("builds/a"), blobs.exists("builds/a"), blobs.keys()) == (None, False, [])


def test_keys_are_listed_in_order_by_whole_folders(runtime):
    keys = ["a/B", "a/b/c", "a/d.e", "ab/c"]
    for key in reversed(keys):
        runtime.blobs.put(key, b"x")

    assert (runtime.blobs.keys(), runtime.blobs.keys("a/"), runtime.blobs.keys("c/")) == (keys, keys[:3], [])


@pytest.mark.parametrize("key", ["", "../a", "/a", "a//b", "a/.b"])
def test_what_is_not_a_key_is_refused(runtime, key):
    with pytest.raises(ValueError, match="not a blob key"):
        runtime.blobs.put(key, b"x")
