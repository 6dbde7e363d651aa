"""The `cubemark` command, with the toy track in the list of tracks."""

from cubemark.main import main
from cubemark_schema.tracks import TRACKS
from tests.toy_track import TOY

TRACKS[TOY.name] = TOY
main()
