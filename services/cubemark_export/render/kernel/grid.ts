/** A build's cells, and the faces of them that can be seen. y is up. */

import type { Vector } from "./maths.ts";
import type { Raster } from "./raster.ts";

export const AIR = 0, CLEAR = 1, SOLID = 2;

/** The request is too much to draw. Its message is for the user. */
export class Refusal extends Error {}

/**
 * A face's id is `x << 21 | y << 12 | z << 3 | side`, where `side` is twice its axis, plus 1 if it faces up that axis.
 * Nine bits hold any coordinate of the largest grid.
 */
export const coordinateOf = (face: number, axis: number): number => face >> 21 - 9 * axis & 511;

export class Grid {
  readonly strides: Vector;
  readonly #corners = new Float32Array(12);

  /** `densities` says whether each value of a cell is `AIR`, `CLEAR` or `SOLID`. */
  constructor(readonly cells: Uint8Array, readonly size: Vector, readonly densities: Uint8Array) {
    if (Math.max(...size) > 512) throw new Refusal("A build must be at most 512 blocks a side to be rendered.");
    this.strides = [size[1] * size[2], size[2], 1];
  }

  at(x: number, y: number, z: number): number {
    const { size } = this;
    if (x < 0 || y < 0 || z < 0 || x >= size[0] || y >= size[1] || z >= size[2]) return 0;
    return this.cells[(x * size[1] + y) * size[2] + z];
  }

  /** The faces of solid blocks and of clear ones that touch neither a solid block nor their own kind. */
  exposedFaces(most: number): { solid: Int32Array; clear: Int32Array } {
    // Solid faces fill this from the front, and clear ones from the back.
    const faces = new Int32Array(most), { cells, densities } = this;
    const [width, height, depth] = this.size, [perX, perY] = this.strides;
    let solidEnd = 0, clearStart = most;
    const expose = (block: number, neighbour: number, face: number) => {
      if (neighbour === block || densities[neighbour] === SOLID) return;
      if (solidEnd === clearStart) {
        throw new Refusal(
          `The build is too intricate to render: it exposes over ${most.toLocaleString("en")} faces of blocks. ` +
            "Export it as .schem, .vox or .json instead.",
        );
      }
      faces[densities[block] === SOLID ? solidEnd++ : --clearStart] = face;
    };
    const scanRow = (x: number, y: number) => {
      for (let z = 0, at = x * perX + y * perY; z < depth; z++, at++) {
        const block = cells[at];
        if (block === 0) continue;
        const face = x << 21 | y << 12 | z << 3;
        expose(block, x > 0 ? cells[at - perX] : 0, face);
        expose(block, x + 1 < width ? cells[at + perX] : 0, face | 1);
        expose(block, y > 0 ? cells[at - perY] : 0, face | 2);
        expose(block, y + 1 < height ? cells[at + perY] : 0, face | 3);
        expose(block, z > 0 ? cells[at - 1] : 0, face | 4);
        expose(block, z + 1 < depth ? cells[at + 1] : 0, face | 5);
      }
    };
    for (let x = 0; x < width; x++) for (let y = 0; y < height; y++) scanRow(x, y);
    return { solid: faces.subarray(0, solidEnd), clear: faces.subarray(clearStart) };
  }

  /** Draw those of some faces that are turned towards a raster's lens. */
  draw(faces: Int32Array, raster: Raster): void {
    const { eye, forward, isPerspective } = raster.lens, corners = this.#corners;
    for (let i = 0; i < faces.length; i++) {
      const face = faces[i], axis = face >> 1 & 3, plane = coordinateOf(face, axis) + (face & 1);
      if ((isPerspective ? eye[axis] > plane : forward[axis] < 0) !== ((face & 1) === 1)) continue;
      const u = (axis + 1) % 3, v = (axis + 2) % 3, lowU = coordinateOf(face, u), lowV = coordinateOf(face, v);
      corners[axis] =
        corners[3 + axis] =
        corners[6 + axis] =
        corners[9 + axis] =
          plane;
      corners[u] = corners[9 + u] = lowU, corners[3 + u] = corners[6 + u] = lowU + 1;
      corners[v] = corners[3 + v] = lowV, corners[6 + v] = corners[9 + v] = lowV + 1;
      raster.polygon(corners, 0, 4, face);
    }
  }
}
