/** A block's pattern in linear light, at every size from full down to one texel. */

import { channels, toLinear } from "./colour.ts";
import { hash, mix } from "./maths.ts";

const TEXELS = 16;

export interface Swatch {
  colour: string;
  accent: string | null;
  opacity: number;
  pattern: string;
}

/** A block is a few pixels wide in a picture, so a pattern is only its broad strokes: patches, and joints between. */
interface Patches {
  /** In texels. Every other row of patches is set off by half of one. */
  size: [width: number, height: number];
  /** How much one patch's brightness differs from the next. */
  contrast: number;
  /** The share of patches that take the accent colour. */
  accented?: number;
  hasJoints?: boolean;
}

const FINE: Patches = { size: [2, 2], contrast: 0.04 };
const PATCHES: Record<string, Patches> = {
  smooth: { size: [2, 2], contrast: 0.015 },
  rock: { size: [4, 2], contrast: 0.06 },
  flecks: { size: [2, 2], contrast: 0.04, accented: 0.22 },
  strata: { size: [16, 2], contrast: 0.07 },
  ripples: { size: [8, 2], contrast: 0.05 },
  leaves: { size: [2, 2], contrast: 0.25, accented: 0.14 },
  log: { size: [2, 16], contrast: 0.14 },
  planks: { size: [16, 4], contrast: 0.04, hasJoints: true },
  bricks: { size: [8, 4], contrast: 0.06, hasJoints: true },
  masonry: { size: [16, 8], contrast: 0.06, hasJoints: true },
  cobble: { size: [6, 6], contrast: 0.1, hasJoints: true },
  plate: { size: [16, 16], contrast: 0, hasJoints: true },
  pane: { size: [16, 16], contrast: 0 },
};

export class Texture {
  /** RGBA, the largest first. */
  readonly #levels: Float32Array[];

  constructor(swatch: Swatch, seed: number, isEnd: boolean) {
    const painted = Uint8ClampedArray.from(paint(swatch, seed, isEnd));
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

/** RGBA rows from the bottom up, from 0 to 255. `isEnd` is for a block's top and bottom. */
function paint({ colour, accent, opacity, pattern }: Swatch, seed: number, isEnd: boolean): number[] {
  const { size: [width, height], contrast, accented = 0, hasJoints } = PATCHES[pattern] ?? FINE;
  const plain = channels(colour), accentColour = channels(accent ?? colour);
  const texels = [];
  for (let y = 0; y < TEXELS; y++) {
    const row = Math.floor(y / height);
    for (let x = 0; x < TEXELS; x++) {
      const along = (x + row % 2 * width / 2) % TEXELS, patch = seed << 10 | row << 5 | Math.floor(along / width);
      const isJoint = hasJoints && (y % height === 0 || along % width === 0);
      const isRim = Math.min(x, y) === 0 || Math.max(x, y) === TEXELS - 1;
      const isSoil = pattern === "grass" && !isEnd && y < 5 + 3 * hash(x);
      const isHeartwood = pattern === "log" && isEnd && !isRim;
      const accentShare = isJoint ? 0.6 : Number(isSoil || isHeartwood || hash(~patch) < accented);
      const brightness = isJoint ? (accent ? 1 : 0.87) : 1 + (2 * hash(patch) - 1) * contrast;
      texels.push(...plain.map((channel, i) => brightness * mix(channel, accentColour[i], accentShare)));
      texels.push(255 * (pattern === "pane" && isRim ? Math.max(opacity, 0.7) : opacity));
    }
  }
  return texels;
}

function halved(texels: Float32Array, side: number): Float32Array {
  return Float32Array.from({ length: 4 * side * side }, (_, i) => {
    const row = 8 * side, at = 2 * row * Math.floor(i / (4 * side)) + 8 * ((i >> 2) % side) + i % 4;
    return (texels[at] + texels[at + 4] + texels[at + row] + texels[at + row + 4]) / 4;
  });
}
