"""Scores on the grid track. A field that Grid-Bench also has keeps its name and meaning."""

from typing import Literal

from cubemark_schema.base import Shape

AnswerStatus = Literal["missing", "empty", "invalid", "valid"]
ExtractionMethod = Literal["none", "fence", "last_object", "failed"]
Cause = Literal["earlier_prefix", "skipped_event", "unexplained", "not_searched"]


class AnswerScore(Shape):
    """One response against its reference. A cell is changed if the reference and the initial world differ there."""

    answer_status: AnswerStatus
    extraction_method: ExtractionMethod
    extraction_applied: bool
    valid_json: bool
    valid_state: bool
    canonical_format: bool
    em: bool
    """Exact match: a valid state with no wrong cell. This is the official score."""
    strict_em: bool
    """An exact match that was bare JSON."""
    total_cells: int
    changed_cells: int
    wrong_cells: int | None = None
    wrong_changed_cells: int | None = None
    wrong_unchanged_cells: int | None = None
    cell_accuracy: float = 0.0
    changed_cell_accuracy: float | None = None
    unchanged_cell_accuracy: float | None = None
    copy_baseline_em: bool
    copy_baseline_cell_accuracy: float
    zero_baseline_em: bool
    zero_baseline_cell_accuracy: float
    score_error: str | None
    """Why the response is not a valid state."""
    forgiving_em: bool
    """An exact match once slips of formatting are forgiven. Never the official score."""
    cut_off: bool
    """It gave no valid state, and either met its token limit or ends in the middle of its list of cells."""


class GridScore(AnswerScore):
    """An answer's score, with its instance's place in the design."""

    public_id: str
    public_trajectory_id: str
    family: str
    dimension: int
    history_length: int
    workload: int | float | None
    missing: bool


class Rate(Shape):
    """Exact matches among some instances. A missing answer counts as wrong."""

    n_instances: int
    n_exact: int
    em: float
    lower: float | None
    upper: float | None
    """With `lower`, the 95% interval from resampling trajectories. Null where `warning` says why."""
    warning: str | None


class Misses(Shape):
    """How far the valid but wrong grids are from their references."""

    n: int
    median_wrong_cells: float | None
    mean_wrong_cells: float | None
    update_only: int
    """Wrong only in changed cells."""
    retention_only: int
    """Wrong only in unchanged cells."""
    both: int


class MissBand(Shape):
    """The number of wrong grids with `fewest` to `most` wrong cells."""

    fewest: int
    most: int | None
    n: int


class Figures(Rate):
    """All that is reported of some instances. A figure that ends in `valid_only` is a mean over the valid answers."""

    n_trajectories: int
    n_submitted: int
    n_missing: int
    n_empty: int
    n_invalid: int
    n_valid: int
    n_cut_off: int
    """Counted among the empty and the invalid too."""
    strict_em: float
    forgiving_em: float
    valid_state_rate: float
    cell_accuracy_valid_only: float | None
    changed_cell_accuracy_valid_only: float | None
    """Copying the initial world scores 0 on this, and 1 on the unchanged cells."""
    unchanged_cell_accuracy_valid_only: float | None
    copy_cell_accuracy_valid_only: float | None
    """What copying scores on the same instances as `cell_accuracy_valid_only`."""
    copy_baseline_em: float
    copy_baseline_cell_accuracy: float
    zero_baseline_em: float
    zero_baseline_cell_accuracy: float
    valid_incorrect: Misses
    miss_bands: list[MissBand]


class LengthFigures(Figures):
    history_length: int


class LengthRate(Rate):
    history_length: int


class Curve(Shape):
    """Exact match by history length, among the instances that have the keys that are not null."""

    family: str | None = None
    dimension: int | None = None
    workload: int | float | None = None
    pooled: Rate | None
    points: list[LengthRate]


class Recovery(Shape):
    """How often a longer prefix of a trajectory is solved after a shorter one failed. Missing answers are left out."""

    n_failed: int
    """Trajectories with a failed prefix and an answer to a longer one."""
    n_recovered: int
    """Those of them in which a longer prefix was solved."""
    rate: float | None


class GridSummary(Shape):
    """One model on one set of instances."""

    pooled: Figures | None
    """Over histories of 8 to 64 events, which leaderboards sort by. Null if there are none."""
    overall: Figures
    by_history_length: list[LengthFigures]
    by_family: list[Curve]
    by_dimension: list[Curve]
    by_workload: list[Curve]
    """For each family and dimension that was asked at more than one workload."""
    recovery: Recovery


class Difference(Shape):
    """Two models on the same instances: the first's exact match less the second's."""

    n_instances: int
    em: float
    other_em: float
    difference: float
    lower: float | None
    upper: float | None
    """With `lower`, the 95% interval of the difference, from resampling trajectories."""
    warning: str | None
    n_only_first: int
    """Instances that only the first model solved."""
    n_only_second: int


class LengthDifference(Difference):
    history_length: int


class GridComparison(Shape):
    pooled: Difference | None
    overall: Difference
    by_history_length: list[LengthDifference]


class WrongCell(Shape):
    coordinate: list[int]
    initial: int
    expected: int
    answered: int


class Diagnosis(Shape):
    """What a valid but wrong answer amounts to. If both explanations fit, `cause` is `earlier_prefix`."""

    cause: Cause
    earlier_prefixes: list[int]
    """The numbers of events after which the world equals the answer; 0 is the initial world."""
    skipped_events: list[int]
    """The events, counted from 1, that lead to the answer if one of them alone is left out."""
    wrong_cells: list[WrongCell]
