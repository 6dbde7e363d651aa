"""Physical Safety: half for not floating, half for not penetrating."""

from cubemark_tracks.scene.formulas import Json, as_list, as_object, is_unit, r4

POLICY = "physics-all-leaves-zero.v2"
_DIRECTIONS = {"floating": "lower_is_better", "solid_penetration": "higher_is_better"}


def physical_safety(report: Json, floating: Json | None) -> Json:
    """From the engine's report, and from the floating measurement if there is a snapshot."""
    metrics = as_object(report.get("metrics"))
    recorded = {
        str(leaf.get("leaf_id") or str(leaf.get("report_id")).rpartition(".")[2]): leaf
        for leaf in map(as_object, as_list(metrics.get("leaf_results")))
    }
    directions = as_object(metrics.get("leaf_score_directions"))
    leaves = {name: _leaf(recorded.get(name, {}), directions.get(name) or usual) for name, usual in _DIRECTIONS.items()}
    source = "recorded"
    if floating and floating["rate"] is not None:
        source = "recomputed_from_snapshot"
        measured = _leaf({"status": "measured", "score": floating["rate"]}, "lower_is_better")
        leaves["floating"] = measured | {"metric": floating["metric"]}
    return {
        "policy": POLICY,
        "score": r4(0.5 * leaves["floating"]["safety"] + 0.5 * leaves["solid_penetration"]["safety"]),
        "leaves": {name: leaf | {"safety": r4(leaf["safety"])} for name, leaf in leaves.items()},
        "floating_source": source,
        "floating_measurement": floating,
    }


def _leaf(leaf: Json, usual_direction: object) -> Json:
    direction = as_object(leaf.get("metadata")).get("score_direction") or usual_direction
    status, score = leaf.get("status", "missing"), leaf.get("score")
    safety = 0.0
    if status == "measured" and is_unit(score):
        safety = 1.0 - score if direction == "lower_is_better" else float(score)
    return {"status": status, "raw_score": score, "direction": direction, "safety": safety}
