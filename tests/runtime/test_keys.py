import pytest

from cubemark_runtime.auth.keys import Keys
from cubemark_schema.errors import BadInput, Forbidden, Unauthorized


@pytest.fixture
def keys(runtime):
    return Keys(runtime.database)


@pytest.mark.sqlite
def test_a_key_is_stored_only_as_a_hash(keys, home):
    secret, key = keys.create("lab", "admin")

    assert keys.require(f"bearer {secret}", "submit") == key
    assert not any(secret[-48:].encode() in path.read_bytes() for path in home.iterdir())


def test_a_submit_key_is_not_an_admin_key(keys):
    secret, _ = keys.create("lab", "submit")

    with pytest.raises(Forbidden):
        keys.require(f"Bearer {secret}", "admin")


@pytest.mark.parametrize("header", [None, "", "Bearer", "Bearer wrong", "Basic abc"])
def test_anything_but_a_key_is_refused(keys, header):
    keys.create("lab", "admin")

    with pytest.raises(Unauthorized, match="keys create"):
        keys.require(header, "submit")


def test_revoking_by_id_leaves_the_other_keys_of_that_name(keys):
    (old, old_key), (new, _) = keys.create("lab", "admin"), keys.create("lab", "admin")

    keys.revoke(old_key.id)

    assert keys.require(f"Bearer {new}", "admin").name == "lab"
    with pytest.raises(Unauthorized):
        keys.require(f"Bearer {old}", "admin")


@pytest.mark.parametrize("name", [" ", "a\nb", "x" * 81])
def test_a_name_is_one_short_line(keys, name):
    with pytest.raises(BadInput):
        keys.create(name, "submit")
