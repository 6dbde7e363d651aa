/** Reading a build's ambience between its texels, as a GPU does for the viewer. */

import { MARGIN, measureAmbience } from "@drawing/ambience.ts";
import type { Grid } from "./grid.ts";
import type { Vector } from "./maths.ts";

export class AmbienceSampler {
  /** How many blocks wide a texel is. */
  readonly texel: number;
  /** What `sample` found: red, green and blue lamplight, then crowding, each from 0 to 1. */
  readonly found = new Float64Array(4);
  readonly #size: Vector;
  readonly #texels: Uint8Array;

  constructor(grid: Grid) {
    ({ blocksPerTexel: this.texel, size: this.#size, texels: this.#texels } = measureAmbience(grid));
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
        const weight = (di ? u : 1 - u) * (dj ? v : 1 - v) * (dk ? w : 1 - w) / 255;
        const at = 4 * (((k + dk) * size[1] + j + dj) * size[0] + i + di);
        red += weight * texels[at], green += weight * texels[at + 1], blue += weight * texels[at + 2];
        crowding += weight * texels[at + 3];
      }
    }
    found[0] = red, found[1] = green, found[2] = blue, found[3] = crowding;
  }
}
