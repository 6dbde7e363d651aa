import gzip
import re

import pytest

from cubemark_web.assets import STATIC


def test_what_a_page_links_to_is_there_and_kept_for_good(visitor):
    addresses = re.findall(r'"(/static/[^"]+)"', visitor.get("/docs").text)

    assert len(addresses) > 5
    for address in addresses:
        assert "immutable" in visitor.get(address).headers["Cache-Control"], address


@pytest.mark.parametrize("query", ["", "?v=old"])
def test_an_address_without_the_present_version_is_checked_each_time(visitor, query):
    first = visitor.get(f"/static/logo.svg{query}")
    again = visitor.get(f"/static/logo.svg{query}", headers={"If-None-Match": first.headers["ETag"]})

    assert (first.headers["Cache-Control"], again.status_code) == ("no-cache", 304)


def test_a_file_is_compressed_only_for_those_who_ask(visitor):
    plain = visitor.get("/static/css/base.css")
    packed = visitor.get("/static/css/base.css", headers={"Accept-Encoding": "br, gzip"})

    assert plain.data == gzip.decompress(packed.data) == (STATIC / "css" / "base.css").read_bytes()
    assert (packed.content_encoding, packed.mimetype, packed.headers["Vary"]) == ("gzip", "text/css", "Accept-Encoding")


@pytest.mark.parametrize("name", ["../app.py", "swagger/../__init__.py", "swagger/../../plugins.py", "css", "a%00b"])
def test_nothing_but_static_files_is_served(visitor, name):
    assert visitor.get(f"/static/{name}").status_code == 404


def test_pages_share_one_copy_of_three_js_which_is_kept_for_good(visitor):
    [chunk] = [script for script in (STATIC / "dist").glob("*.js") if b"THREE.WebGLRenderer" in script.read_bytes()]

    assert "immutable" in visitor.get(f"/static/dist/{chunk.name}").headers["Cache-Control"]
    assert chunk.name not in (STATIC / "dist" / "thumbnails.js").read_text()
