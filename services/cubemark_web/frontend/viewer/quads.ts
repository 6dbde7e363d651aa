/** The vertex layout that the mesher writes and the shaders read. */

import type { Vector } from "@drawing/blocks.ts";

/** So many quads have as many vertices as a 16-bit index can reach, less the one that WebGL reserves. */
export const QUADS_PER_PART = 16383;

/** Four vertices of four numbers: x, y, z, and the fields below packed into one. */
export const NUMBERS_PER_QUAD = 16;

/** Where each field starts. The cell takes the 7 bits below these. */
export const BIT = { face: 7, openness: 10, corner: 12, cut: 14 };

/** Faces are numbered `2 * axis + (1 if it looks along the axis, 0 if against it)`. */
export const TOP_FACE = 3;

/** For each axis, the two that span a face across it: `u`, then `v`. */
export const ACROSS = [[1, 2], [0, 2], [0, 1]];

/** A rectangle of like faces. */
export interface Quad {
  cell: number;
  plane: number;
  u: number;
  v: number;
  width: number;
  height: number;
  /** Two bits for each corner, from 0 (in a crevice) to 3 (open). Corner `c` is at `(c & 1, c >> 1)` in u and v. */
  openness: number;
}

/** One draw call: quads that all look the same way, in order of their planes. */
export interface Part {
  face: number;
  transparent: boolean;
  vertices: Uint16Array<ArrayBuffer>;
}

/** Packs the quads of one face into parts. */
export class PartWriter {
  #parts: Part[] = [];
  #vertices = new Uint16Array(QUADS_PER_PART * NUMBERS_PER_QUAD);
  #length = 0;
  #corners: number[];
  #position: Vector = [0, 0, 0];

  /** `cut` marks the faces that a slice lays bare. */
  constructor(private face: number, private transparent: boolean, private cut = false) {
    // Anticlockwise from outside. u × v points along x and z, but against y.
    const forwards = (face & 1) === (face >> 1 === 1 ? 0 : 1);
    this.#corners = forwards ? [0, 1, 3, 2] : [0, 2, 3, 1];
  }

  add(quad: Quad): void {
    const axis = this.face >> 1;
    const [uAxis, vAxis] = ACROSS[axis];
    const shared = quad.cell | this.face << BIT.face | Number(this.cut) << BIT.cut;
    const open = (corner: number) => (quad.openness >> 2 * corner) & 3;
    // Split along the more open diagonal, or one dark corner would streak across the whole face.
    const first = open(0) + open(3) < open(1) + open(2) ? 1 : 0;
    const position = this.#position;
    position[axis] = quad.plane;
    for (let i = first; i < first + 4; i++) {
      const corner = this.#corners[i % 4];
      position[uAxis] = quad.u + (corner & 1) * quad.width;
      position[vAxis] = quad.v + (corner >> 1) * quad.height;
      for (let k = 0; k < 3; k++) this.#vertices[this.#length++] = position[k];
      this.#vertices[this.#length++] = shared | open(corner) << BIT.openness | corner << BIT.corner;
    }
    if (this.#length === this.#vertices.length) this.#closePart();
  }

  finish(): Part[] {
    if (this.#length > 0) this.#closePart();
    return this.#parts;
  }

  #closePart(): void {
    const { face, transparent } = this;
    this.#parts.push({ face, transparent, vertices: this.#vertices.slice(0, this.#length) });
    this.#length = 0;
  }
}
