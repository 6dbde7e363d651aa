import { element } from "../dom.ts";
import { Board } from "./board.ts";
import { CubeView } from "./cube_view.ts";
import type { Picture, Replay } from "./world.ts";

/** The `world_view` macro: slices, and beside them the cubes if the world has three axes. */
export class WorldView {
  readonly board: Board;
  readonly #cubes?: CubeView;

  constructor(root: HTMLElement, { shape, values }: Replay) {
    this.board = new Board(element("[data-board]", root), shape, values);
    const canvas = root.querySelector("canvas");
    if (!canvas) return;
    const cubes = this.#cubes = new CubeView(canvas, shape, values);
    const seeThrough = element<HTMLInputElement>("[data-see-through]", root);
    seeThrough.addEventListener("change", () => cubes.seeThrough(seeThrough.checked));
    cubes.seeThrough(seeThrough.checked);
  }

  show(picture: Picture): void {
    this.board.show(picture);
    this.#cubes?.show(picture);
  }
}
