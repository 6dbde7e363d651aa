"""`cubemark scene build`."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cubemark.commands.options import out_option
from cubemark.outputs import check_folder, check_writable, write, write_folder
from cubemark.terminal import JsonFlag, note, print_json, printable, warn
from cubemark_export import local as export
from cubemark_generation import local as generation
from cubemark_sandbox import local as sandbox
from cubemark_schema.errors import BadInput
from cubemark_scoring import local as scoring

if TYPE_CHECKING:
    from cubemark_schema.scene.scenes import Scene
    from cubemark_schema.scene.scores import Layout, SceneScore
    from cubemark_tracks.scene.catalog import Catalog

_FILE_KINDS = (".json", ".glb", ".png")
_FREE_SIZE = 100
_DRAWING_PROCESSES = min(2, os.cpu_count() or 1)


def build(
    file: Annotated[Path, typer.Argument(metavar="FILE.js", help="A program, or a scene saved as .json.")],
    task: Annotated[
        Path | None, typer.Option(metavar="TASK.yaml", help="A case file, a built-in case's id, or a Code4Scene task.")
    ] = None,
    outputs: Annotated[
        list[Path] | None, out_option("A bundle's folder, or a .json, .glb or .png. May be repeated.", "PATH")
    ] = None,
    packs: Annotated[
        list[str] | None,
        typer.Option("--pack", help="With no task: a pack's name or file. May be repeated.", show_default="built-in"),
    ] = None,
    size: Annotated[
        float | None, typer.Option(help="With no task: the plate's side in metres.", show_default=str(_FREE_SIZE))
    ] = None,
    start: Annotated[Path | None, typer.Option("--from", metavar="SCENE.json", help="Edit this saved scene.")] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds rng() and Math.random().", show_default="random")] = None,
    view: Annotated[int, typer.Option(min=1, max=4, help="Which overview a .png shows.")] = 1,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Whom the bundle names as its maker.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a scene program in the sandbox, measure the result, and save it.

    Examples: `cubemark scene build farm.js --task farm.yaml -o bundle`, `cubemark scene build farm.js -o farm.png`
    """
    from cubemark_tracks.scene import rules

    outputs = outputs or []
    for path in outputs:
        _check_output(path, file, task, start)
    given = _given(task, packs, size)
    saved = start
    if file.suffix.lower() == ".json":
        if start:
            raise BadInput(f"--from goes with a program, and {file} is a saved scene. Leave it out.")
        saved = file
    scene, catalog = _first_scene(given, saved, free=task is None, size=size)
    logged = ""
    if saved is not file:
        scene, logged, seed = _edited(scene, catalog, file, seed)
    with ThreadPoolExecutor(1) as pool:
        # A bundle's views are drawn in other processes, while this one measures the scene.
        bundled = any(path.suffix.lower() not in _FILE_KINDS for path in outputs)
        drawing = pool.submit(export.render_views, scene, catalog, processes=_DRAWING_PROCESSES) if bundled else None
        result = rules.score(scene, catalog, given.case)
    overviews = drawing.result() if drawing else []
    layout = rules.layout_of(given.case, result)
    for path in outputs:
        _save(path, scene, catalog, given, result, view, overviews, model)
        note(f"Saved {path}")

    if as_json:
        heading = {"scene_id": scene.id, "task_id": given.case.id, "seed": seed, "output": logged}
        added = {"stand_ins": not catalog.comparable, "layout": layout.score if layout else None}
        print_json(heading | added | result.model_dump(mode="json"))
    else:
        print(logged + rules.describe(result.measurement))
        _print_scores(result, layout, rules.cap_reason(result))
        if seed is not None:
            print(f"Seed: {seed}")
    if not catalog.comparable:
        warn(scoring.STAND_IN_WARNING)


def _check_output(path: Path, *sources: Path | None) -> None:
    if path.suffix.lower() in _FILE_KINDS:
        check_writable(path, *sources)
    elif path.suffix.lower() in (".zip", ".gltf", ".jpg", ".jpeg", ".gif", ".stl", ".obj") or path.is_file():
        raise BadInput(f"Cannot write {path}. Name a folder for a bundle, or a file that ends in .json, .glb or .png.")
    elif path.is_dir() and any(path.iterdir()) and not (path / "cubemark").joinpath("scene.json").is_file():
        raise BadInput(f"{path} holds other files than a bundle that was built before. Name a new or empty folder.")
    else:
        check_folder(path)


def open_task(path: Path) -> "scoring.GivenTask":
    """What `--task` names: a built-in case's id, or a file."""

    if not path.suffix and not path.is_file() and (case := generation.built_in_cases().get(str(path))):
        return scoring.task_of(case)
    return scoring.read_given_task(path)


def _given(task: Path | None, packs: list[str] | None, size: float | None) -> "scoring.GivenTask":
    from cubemark_schema.base import checked
    from cubemark_schema.scene.cases import SceneCase
    from cubemark_tracks.scene.catalog import PACK_NAMES

    if task and (packs or size is not None):
        raise BadInput("A task names its own packs and size. Leave out --pack and --size, or --task.")
    if task:
        return open_task(task)
    side = _FREE_SIZE if size is None else size
    return scoring.task_of(
        checked(SceneCase, id="untitled", description="Any scene.", packs=packs or PACK_NAMES, size_m=side)
    )


def _first_scene(
    given: "scoring.GivenTask", saved: Path | None, free: bool, size: float | None
) -> tuple["Scene", "Catalog"]:
    """With no task, a saved scene keeps its own packs and plate."""
    from cubemark_schema.scene.scenes import MAX_SCENE_BYTES
    from cubemark_schema.text.reading import read_bytes
    from cubemark_tracks.scene.building import catalog_of, empty_scene, parse_scene

    empty = empty_scene(given.catalog, given.case.size_m)
    if not saved:
        return empty, given.catalog
    scene = parse_scene(read_bytes(saved, MAX_SCENE_BYTES), str(saved))
    if free:
        scene = scene.model_copy(update={"size_m": size or scene.size_m})
        catalog = catalog_of(scene, {pack.hash: pack for pack in given.catalog.packs}.get)
    else:
        scene, catalog = scene.model_copy(update={"size_m": empty.size_m, "packs": empty.packs}), given.catalog
    for actor in scene.actors:
        catalog[actor.asset]
    return scene, catalog


def _edited(scene: "Scene", catalog: "Catalog", file: Path, seed: int | None) -> tuple["Scene", str, int]:
    from cubemark_runtime.settings import load_settings, read_environment
    from cubemark_schema.sandbox import MAX_CODE_CHARACTERS
    from cubemark_schema.text.reading import read_text
    from cubemark_tracks.scene.building import edit_request

    request = edit_request(read_text(file, 4 * MAX_CODE_CHARACTERS), scene, catalog, seed)
    edit = sandbox.run_edit(request, load_settings(read_environment()).sandbox_seconds)
    return edit.scene, edit.output, edit.seed


def _save(
    path: Path,
    scene: "Scene",
    catalog: "Catalog",
    given: "scoring.GivenTask",
    result: "SceneScore",
    view: int,
    overviews: list[bytes],
    model: str | None,
) -> None:
    from cubemark_tracks.scene.evidence import bundle_files

    match path.suffix.lower():
        case ".json":
            write(path, scene.model_dump_json().encode() + b"\n")
        case ".glb":
            write(path, export.scene_glb(scene, catalog))
        case ".png":
            write(path, export.render_views(scene, catalog, [view])[0])
        case _:
            bundle = bundle_files(
                scene, catalog, given.case, given.task, result, overviews, requirements=given.requirements, model=model
            )
            write_folder(path, bundle)


def _print_scores(result: "SceneScore", layout: "Layout | None", cap: str | None) -> None:
    if layout:
        parts = f"things {layout.things:.2f}, arrangement {layout.arrangement:.2f}, soundness {layout.soundness:.2f}"
        print(f"Layout: {layout.score:.2f} ({parts})")
    print(f"Physical Safety: {result.physical_safety:.2f}")
    if result.structural is not None:
        print(f"Requirements that geometry decides: {result.structural:.2f}")
    for decision in result.decisions:
        if decision.score is not None and decision.score < 1:
            print(printable(f"- {decision.score:.2f} {decision.text} ({decision.reason})"))
    if cap:
        print(cap)
