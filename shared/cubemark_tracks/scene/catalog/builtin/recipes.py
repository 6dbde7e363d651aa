"""How a built-in asset is written down."""

import inspect
from collections.abc import Callable, Iterator

from cubemark_schema.scene.packs import Trait
from cubemark_tracks.scene.catalog.assets import Asset
from cubemark_tracks.scene.catalog.kit import Model, join

Parts = Iterator[Model]
Recipe = Callable[[], Parts]


class Recipes:
    """A decorator that makes an asset of a function which yields its parts.

    The function's name is the id, and its docstring the description. A tint replaces the colour of the first part.
    `kinds` is the category and then the tags, with spaces between them.
    """

    def __init__(self, pack: str) -> None:
        self.pack = pack
        self.defined: list[Asset] = []

    def __call__(self, kinds: str, *traits: Trait) -> Callable[[Recipe], Recipe]:
        def define(recipe: Recipe) -> Recipe:
            category, *tags = kinds.split()
            self.defined.append(
                Asset(
                    id=recipe.__name__,
                    pack=self.pack,
                    name=recipe.__name__.replace("_", " ").capitalize(),
                    description=inspect.getdoc(recipe) or "",
                    category=category,
                    tags=tuple(tags),
                    traits=frozenset(traits),
                    make_mesh=lambda: join(recipe()).mesh(),
                )
            )
            return recipe

        return define
