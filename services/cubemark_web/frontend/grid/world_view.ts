import { element } from "../dom.ts";
import { Board } from "./board.ts";
import { Solid } from "./solid.ts";
import type { Picture, Replay } from "./world.ts";

/** The `world_view` macro: slices, and beside them the cubes if the world has three axes. */
export class WorldView {
  readonly board: Board;
  readonly #solid?: Solid;

  constructor(root: HTMLElement, { shape, values }: Replay) {
    this.board = new Board(element("[data-board]", root), shape, values);
    const canvas = root.querySelector("canvas");
    if (!canvas) return;
    const solid = this.#solid = new Solid(canvas, shape, values);
    const seeThrough = element<HTMLInputElement>("[data-see-through]", root);
    seeThrough.addEventListener("change", () => solid.seeThrough(seeThrough.checked));
    solid.seeThrough(seeThrough.checked);
  }

  show(picture: Picture): void {
    this.board.show(picture);
    this.#solid?.show(picture);
  }
}
