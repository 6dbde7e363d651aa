"""The results that Grid-Bench published for its main view."""

from cubemark_schema.grid.boards import PublishedRow, PublishedTable
from cubemark_tracks.grid.summaries import POOLED_LENGTHS

_INSTANCES_OF_EACH_LENGTH = 192
_LENGTHS = (0, 1, 8, 16, 32, 64)
_EXACT = {
    "GPT-5.6 Sol": (192, 183, 145, 87, 57, 25),
    "Claude 5 Sonnet": (192, 137, 91, 61, 35, 14),
    "Kimi K2.5": (192, 148, 33, 18, 6, 0),
    "MiniMax M2.5": (188, 150, 31, 11, 5, 1),
    "GLM-5": (191, 96, 17, 8, 3, 0),
    "GPT-5.4 Mini": (191, 69, 18, 5, 2, 1),
}


def _row(model: str) -> PublishedRow:
    exact = dict(zip(_LENGTHS, _EXACT[model], strict=True))
    pooled = [count for length, count in exact.items() if length in POOLED_LENGTHS]
    return PublishedRow(
        model=model,
        score=sum(pooled) / (_INSTANCES_OF_EACH_LENGTH * len(pooled)),
        by_history_length={length: count / _INSTANCES_OF_EACH_LENGTH for length, count in exact.items()},
    )


PUBLISHED = PublishedTable(
    title="Grid-Bench’s published results",
    credit="Xu et al., Grid-Bench, arXiv 2610.22312, CC BY 4.0",
    url="https://arxiv.org/abs/2610.22312",
    rows=[_row(model) for model in _EXACT],
)
