"""`cubemark scene score --rules cubemark`, which takes only the saved scene from a bundle and measures it again."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cubemark_schema.errors import BadInput
from cubemark_schema.scene.bundles import Manifest
from cubemark_schema.scene.scenes import MAX_SCENE_BYTES, Scene, Viewpoint
from cubemark_scoring.tracks.scene.files.archives import open_archive
from cubemark_scoring.tracks.scene.files.bundles import MANIFEST
from cubemark_scoring.tracks.scene.files.json_text import parse_json
from cubemark_scoring.tracks.scene.files.tasks import GivenTask
from cubemark_scoring.tracks.scene.judging.judge import Judge
from cubemark_scoring.tracks.scene.judging.pictures import judge_pictures
from cubemark_tracks.scene import rules
from cubemark_tracks.scene.building import catalog_of, parse_scene
from cubemark_tracks.scene.cases import parse_case
from cubemark_tracks.scene.catalog import Catalog, parse_pack
from cubemark_tracks.scene.catalog.packs import MAX_PACK_BYTES
from cubemark_tracks.scene.evidence import CASE_PATH, SCENE_PATH, pack_path
from cubemark_tracks.scene.formulas import Json


def own_record(
    bundle: Path,
    manifest: Manifest,
    task: GivenTask | None,
    judge: Callable[[], Judge] | None,
    render_views: Callable[[Scene, Catalog, Sequence[int | Viewpoint], int, int], list[bytes]],
) -> Json:
    """With a task, its case, plate and packs are used. With none, the bundle's own are taken on trust."""
    if SCENE_PATH not in manifest.files:
        raise BadInput(f"{bundle} holds no Cubemark scene. Make it with `cubemark scene build`, or leave out --rules.")
    with open_archive(bundle, MANIFEST) as archive:

        def read(name: str, most: int = MAX_SCENE_BYTES) -> bytes:
            return b"".join(archive.chunks(name, most))

        scene = parse_scene(read(SCENE_PATH), SCENE_PATH)
        if task:
            case, catalog = task.case, task.catalog
            if case.id != manifest.task.id:
                raise BadInput(f"The bundle is for the task {manifest.task.id!r}, not {case.id!r}. Give its own.")
        else:
            case = parse_case(parse_json(read(CASE_PATH), CASE_PATH), CASE_PATH)
            catalog = catalog_of(scene, lambda key: parse_pack(read(pack_path(key), MAX_PACK_BYTES), pack_path(key)))
    sized, judgement = scene.model_copy(update={"size_m": case.size_m}) if task else scene, None
    if judge and scene.actors:
        views, close_ups = judge_pictures(
            sized, catalog, case, lambda asked: render_views(sized, catalog, asked.views, asked.width, asked.height)
        )
        judgement = judge().judge(case.description, views, rules.claims(case), close_ups=close_ups)
    result = rules.score(sized, catalog, case, judgement)
    layout = rules.layout_of(case, result)
    return {
        "task_id": case.id,
        "setting": manifest.task.setting,
        "model": manifest.run.model,
        "scene_id": scene.id,
        **result.model_dump(mode="json"),
        "layout": layout.score if layout else None,
        "judgement": judgement.model_dump(mode="json") if judgement else None,
    }
