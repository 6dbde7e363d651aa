"""One thing that can be placed in a scene."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Self

from cubemark_schema.base import JsonObject
from cubemark_schema.scene.packs import AssetData, Trait
from cubemark_tracks.scene.catalog.meshes import Mesh, Vector


def plain_term(text: str) -> str:
    """`Hay bale` and `hay-bale` as `hay_bale`."""
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))


@dataclass(frozen=True, eq=False)
class Asset:
    id: str
    pack: str
    name: str
    description: str
    category: str
    tags: tuple[str, ...]
    """Synonyms, and the broader kinds that it belongs to: a cottage is a `house` and a `home`."""
    traits: frozenset[Trait]
    make_mesh: Callable[[], Mesh] = field(repr=False)

    @cached_property
    def mesh(self) -> Mesh:
        return self.make_mesh()

    @property
    def size(self) -> Vector:
        """Width, depth and height in metres."""
        return self.mesh.size

    @cached_property
    def terms(self) -> frozenset[str]:
        """Every word by which a requirement can ask for it."""
        return frozenset(map(plain_term, (self.id, self.name, self.category, *self.tags)))

    def is_a(self, term: str) -> bool:
        """Whether `term`, in the singular, is its id, its name, its category or one of its tags."""
        return plain_term(term) in self.terms

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    def labels(self) -> JsonObject:
        """All but its pack and its mesh."""
        return {
            "id": self.id,
            "name": self.name,
            "description": self.description,
            "category": self.category,
            "tags": [*self.tags],
            "traits": [*sorted(self.traits)],
        }

    def to_data(self) -> AssetData:
        return AssetData.model_validate({**self.labels(), "mesh": self.mesh.to_data()})

    @classmethod
    def from_data(cls, data: AssetData, pack: str) -> Self:
        tags, traits, make_mesh = tuple(data.tags), frozenset(data.traits), partial(Mesh.from_data, data.mesh)
        return cls(data.id, pack, data.name, data.description, data.category, tags, traits, make_mesh)
