from cubemark_schema.catalog import FOLDER, json_schemas


def test_the_checked_in_json_schemas_are_those_of_the_shapes():
    checked_in = {path.name: path.read_text() for path in FOLDER.glob("*.json")}

    assert "runs.json" in checked_in
    assert checked_in == json_schemas(), "A shape changed. If stored data and old clients allow it, run `make format`."
