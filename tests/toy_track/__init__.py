"""A whole track outside the product: a model counts the blocks in a box. It has a declaration, a rule and its tasks."""

from cubemark_schema import formats
from cubemark_schema.tables import Column
from cubemark_schema.tracks import Track

TOY = Track(
    name="toy",
    title="Toy",
    sentence="A model counts the blocks in a box.",
    main_suite="toy-main",
    quick_suite="toy-main",
    score=Column("score", "Counted right", formats.fine_percent),
    measures=(Column("closeness", "Closeness", formats.decimal),),
    facets=(Column("height", "height", "{} high".format),),
    breakdowns=(("height",),),
    package=__name__,
)
