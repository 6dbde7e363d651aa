"""A pack is a named set of assets. A catalog is the packs that one scene may draw on."""

import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from pydantic import ValidationError

from cubemark_schema.base import content_hash, explain
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.scene.packs import PackData
from cubemark_schema.text.reading import MEGABYTE, decode_text
from cubemark_tracks.scene.catalog.assets import Asset, plain_term

MAX_PACK_BYTES = 200 * MEGABYTE


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    assets: tuple[Asset, ...]
    stand_in: bool = False
    """Boxes stand in for the real assets."""

    @cached_property
    def hash(self) -> str:
        """Changes with anything that could change a scene's looks or its score."""
        assets = {asset.id: {**asset.labels(), "mesh": asset.mesh.hash} for asset in self.assets}
        return content_hash({"name": self.name, "stand_in": self.stand_in, "assets": {**assets}})

    def to_data(self) -> PackData:
        return PackData(name=self.name, stand_in=self.stand_in, assets=[asset.to_data() for asset in self.assets])

    @classmethod
    def from_data(cls, data: PackData) -> Self:
        return cls(data.name, tuple(Asset.from_data(asset, data.name) for asset in data.assets), data.stand_in)


def parse_pack(data: bytes, source: str) -> Pack:
    """Read a pack file. `source` names it in errors."""
    try:
        return Pack.from_data(PackData.model_validate_json(decode_text(data, source)))
    except ValidationError as error:
        raise BadInput(f"{source} is not a pack: {explain(error, 3)}. Make one with `cubemark scene pack`.") from None


class Catalog:
    """Assets by id, in their packs' order. A mesh is made when it is first needed."""

    def __init__(self, packs: Iterable[Pack]) -> None:
        self.packs = tuple(packs)
        self._assets: dict[str, Asset] = {}
        for asset in (asset for pack in self.packs for asset in pack.assets):
            if earlier := self._assets.get(asset.id):
                raise BadInput(
                    f"The asset '{asset.id}' is in the pack '{earlier.pack}' and again in '{asset.pack}'. "
                    "Give one of them another id, or leave a pack out."
                )
            self._assets[asset.id] = asset

    def __iter__(self) -> Iterator[Asset]:
        return iter(self._assets.values())

    def __len__(self) -> int:
        return len(self._assets)

    def __contains__(self, asset_id: object) -> bool:
        return asset_id in self._assets

    def __getitem__(self, asset_id: str) -> Asset:
        if asset_id in self._assets:
            return self._assets[asset_id]
        shown = asset_id[:100]
        close = [each.id for each in self.matching(shown)] or difflib.get_close_matches(plain_term(shown), self._assets)
        cure = f"Did you mean {', '.join(close[:5])}?" if close else "List the catalog to see the ids."
        raise NotFound(f"There is no asset '{shown}'. {cure}")

    def matching(self, term: str) -> list[Asset]:
        """The assets of which `is_a(term)` is true."""
        plain = plain_term(term)
        return [asset for asset in self if plain in asset.terms]

    @property
    def comparable(self) -> bool:
        """False if boxes stand in for any assets: a judge who sees boxes says little of the real thing."""
        return not any(pack.stand_in for pack in self.packs)

    @cached_property
    def hash(self) -> str:
        """The same for the same packs in any order."""
        return content_hash([*sorted(pack.hash for pack in self.packs)])
