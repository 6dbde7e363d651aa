/** A blurred copy of a build: how much lamplight reaches each place, and how crowded with blocks it is. */

import { type Grid, SOLID } from "./grid.ts";
import type { Vector } from "./maths.ts";

const MOST_TEXELS = 64;
export const MARGIN = 6;

export class Ambience {
  /** How many blocks wide a texel is. */
  readonly texel: number;
  /** What `sample` found: red, green and blue lamplight, then crowding from 0 to 1. */
  readonly found = new Float64Array(4);
  readonly #size: Vector;
  #texels: Float32Array;

  /** `glows` holds the linear colour of the light, if any, that each value of a cell gives. */
  constructor(grid: Grid, glows: (Vector | undefined)[]) {
    this.texel = Math.ceil(Math.max(...grid.size) / MOST_TEXELS);
    this.#size = grid.size.map((side) => Math.ceil(side / this.texel) + 2 * MARGIN) as Vector;
    const [width, height, depth] = this.#size;
    this.#texels = new Float32Array(4 * width * height * depth);
    for (let x = 0; x < grid.size[0]; x++) for (let y = 0; y < grid.size[1]; y++) this.#gather(grid, glows, x, y);
    let spare: Float32Array = new Float32Array(this.#texels.length);
    for (const stride of [4, 4 * depth, 4 * depth * height]) {
      for (let pass = 0; pass < 2; pass++) [this.#texels, spare] = [blur(this.#texels, spare, stride), this.#texels];
    }
    saturate(this.#texels);
  }

  /** Look `lift` texels out from a surface. */
  sample(place: Float64Array, normal: Float64Array, lift: number): void {
    const size = this.#size, texels = this.#texels, { found, texel } = this;
    const x = place[0] / texel + normal[0] * lift + MARGIN - 0.5;
    const y = place[1] / texel + normal[1] * lift + MARGIN - 0.5;
    const z = place[2] / texel + normal[2] * lift + MARGIN - 0.5;
    let red = 0, green = 0, blue = 0, crowding = 0;
    if (x >= 0 && y >= 0 && z >= 0 && x < size[0] - 1 && y < size[1] - 1 && z < size[2] - 1) {
      const i = x | 0, j = y | 0, k = z | 0, u = x - i, v = y - j, w = z - k;
      for (let corner = 0; corner < 8; corner++) {
        const di = corner >> 2, dj = corner >> 1 & 1, dk = corner & 1;
        const weight = (di ? u : 1 - u) * (dj ? v : 1 - v) * (dk ? w : 1 - w);
        const at = 4 * (((i + di) * size[1] + j + dj) * size[2] + k + dk);
        red += weight * texels[at], green += weight * texels[at + 1], blue += weight * texels[at + 2];
        crowding += weight * texels[at + 3];
      }
    }
    found[0] = red, found[1] = green, found[2] = blue, found[3] = crowding;
  }

  #gather({ cells, size, densities }: Grid, glows: (Vector | undefined)[], x: number, y: number): void {
    const { texel } = this, texels = this.#texels, share = 1 / texel ** 3;
    const row = ((((x / texel) | 0) + MARGIN) * this.#size[1] + ((y / texel) | 0) + MARGIN) * this.#size[2] + MARGIN;
    for (let z = 0, cell = (x * size[1] + y) * size[2]; z < size[2]; z++, cell++) {
      if (densities[cells[cell]] !== SOLID) continue;
      const at = 4 * (row + ((z / texel) | 0)), glow = glows[cells[cell]];
      texels[at + 3] += share;
      if (glow) { for (let i = 0; i < 3; i++) texels[at + i] += glow[i] * share * texel; }
    }
  }
}

/** The margin is wider than the whole blur, so nothing wraps from the end of one row into the next. */
function blur(from: Float32Array, to: Float32Array, stride: number): Float32Array {
  for (let at = 2 * stride; at < from.length - 2 * stride; at++) {
    const near = from[at - stride] + from[at] + from[at + stride];
    to[at] = (2 * near + from[at - 2 * stride] + from[at + 2 * stride]) / 8;
  }
  return to;
}

/** One lamp is enough to be seen, and a lake of lava does not blind. */
function saturate(texels: Float32Array): void {
  for (let at = 0; at < texels.length; at += 4) {
    const gain = 1 / (0.035 + Math.max(texels[at], texels[at + 1], texels[at + 2]));
    for (let i = 0; i < 3; i++) texels[at + i] *= gain;
  }
}
