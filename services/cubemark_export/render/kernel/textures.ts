/** A block's pattern in linear light, at every size from full down to one texel. */

import { paint, TEXELS } from "@drawing/patterns.ts";
import { toLinear } from "./colour.ts";

export class Texture {
  /** RGBA, the largest first. */
  readonly #levels: Float32Array[];

  constructor(block: number, isEnd: boolean) {
    const painted = Uint8ClampedArray.from(paint(block, isEnd));
    this.#levels = [Float32Array.from(painted, (value, i) => i % 4 === 3 ? value / 255 : toLinear(value))];
    for (let side = TEXELS / 2; side >= 1; side /= 2) this.#levels.push(halved(this.#levels.at(-1)!, side));
  }

  /** `spot` is u and v, from 0 to 1, and a pixel's width. Detail finer than that is averaged, or it would shimmer. */
  sample(spot: Float64Array, colour: Float64Array): void {
    const span = Math.min(Math.max(spot[2] * TEXELS, 1), TEXELS);
    const fine = 31 - Math.clz32(span), coarseShare = span / (1 << fine) - 1;
    colour[0] =
      colour[1] =
      colour[2] =
      colour[3] =
        0;
    for (let level = fine; level <= fine + 1 && level < this.#levels.length; level++) {
      const side = TEXELS >> level, texels = this.#levels[level];
      const at = 4 * (((spot[1] * side) | 0) * side + ((spot[0] * side) | 0));
      const weight = level === fine ? 1 - coarseShare : coarseShare;
      for (let i = 0; i < 4; i++) colour[i] += weight * texels[at + i];
    }
  }
}

function halved(texels: Float32Array, side: number): Float32Array {
  return Float32Array.from({ length: 4 * side * side }, (_, i) => {
    const row = 8 * side, at = 2 * row * Math.floor(i / (4 * side)) + 8 * ((i >> 2) % side) + i % 4;
    return (texels[at] + texels[at + 4] + texels[at + row] + texels[at + row + 4]) / 4;
  });
}
