/** Generates the blocks' textures from their colours. */

import { BLOCKS, channels } from "./blocks.ts";

export const TEXELS = 16;

/** How bright a texel is, how much of the accent colour it takes, and how opaque it is if not as its block is. */
type Texel = [brightness: number, accent?: number, opacity?: number];

/** `y` runs upwards on a side. `noise` gives a fixed number from 0 to 1 for any pair of integers. */
type Pattern = (x: number, y: number, noise: Noise, isEnd: boolean) => Texel;
type Noise = (a: number, b: number) => number;

const PATTERNS: Record<string, Pattern> = {
  smooth: (x, y, noise) => [vary(noise(x, y), 0.02)],
  grain: (x, y, noise) => [vary(noise(x, y), 0.05) * vary(noise(x >> 1, y >> 1), 0.04)],
  rock: (x, y, noise) => [vary(noise((x + 3 * y) % TEXELS >> 2, y), 0.06) * vary(noise(x, y), 0.025)],
  flecks: (x, y, noise) => [vary(noise(x, y), 0.04), noise((x + y % 2) >> 1, y + TEXELS) > 0.72 ? 0.8 : 0],
  strata: (x, y, noise, isEnd) => [vary(noise(x, y), 0.03) * (isEnd ? 1 : vary(noise(0, y >> 1), 0.08))],
  weave: (x, y, noise) => [((x >> 1) + y) % 2 ? vary(noise(x, y), 0.025) : vary(noise(x, y), 0.025) - 0.035],
  ripples: (x, y, noise) => [noise((x + 5 * y) % TEXELS >> 2, y) > 0.8 ? 1.1 : vary(noise(x >> 3, y), 0.025)],
  leaves(x, y, noise) {
    const leaf = noise((x + (y >> 1)) % TEXELS >> 1, y >> 1);
    return [leaf < 0.2 ? 0.62 : vary(leaf, 0.2) * vary(noise(x, y), 0.06), Number(leaf > 0.86)];
  },
  grass(x, y, noise, isEnd) {
    const isSoil = !isEnd && y < 5 + 3 * noise(x, TEXELS);
    return [vary(noise(x, y), 0.07) * vary(noise(x >> 2, y >> 2), 0.025), Number(isSoil)];
  },
  planks(x, y, noise) {
    const board = y >> 2;
    if (y % 4 === 0) return [0.8];
    const isJoint = x === (board * 7 + 2) % TEXELS;
    return [isJoint ? 0.87 : 1.04 * vary(noise(TEXELS, board), 0.04) * vary(noise(x >> 2, y), 0.04)];
  },
  log(x, y, noise, isEnd) {
    if (isEnd && fromEdge(x, y) > 1) return [fromEdge(x, y) % 2 ? 1 : 0.88, 1];
    return [vary(noise(x, TEXELS), 0.13) * vary(noise(x, (y + 3 * x) % TEXELS >> 2), 0.08)];
  },
  bricks: (x, y, noise) => courses(x, y, noise, 8, 4),
  masonry: (x, y, noise) => courses(x, y, noise, 16, 8),
  cobble(x, y, noise) {
    const [nearest, next] = stonesNear(x, y, noise);
    return next.distance - nearest.distance < 0.8 ? [1, 0.75] : [1.05 * vary(nearest.shade, 0.1)];
  },
  plate(x, y, noise) {
    if (fromEdge(x, y) === 0) return [x === 0 || y === TEXELS - 1 ? 1.05 : 0.87];
    return [vary(noise(TEXELS, y), 0.015) + (y - x) / 500];
  },
  pane(x, y) {
    if (fromEdge(x, y) === 0) return [1.08, 0, 0.7];
    const isGlint = (y - x === 6 && x > 2 && x < 7) || (y - x === -7 && x > 9 && x < 13);
    return isGlint ? [1.2, 0, 0.65] : [1];
  },
};

/** RGBA layers, two for each block in order: its sides, then its top and bottom. */
export function paintBlocks(): Uint8Array<ArrayBuffer> {
  const layers = BLOCKS.flatMap((_, number) => [paint(number, false), paint(number, true)]);
  const texels = new Uint8ClampedArray(layers.length * layers[0].length);
  layers.forEach((layer, index) => texels.set(layer, index * layer.length));
  return new Uint8Array(texels.buffer);
}

/** RGBA rows from the bottom up, from 0 to 255. `isEnd` is for the block's top and bottom. */
export function paint(number: number, isEnd: boolean): number[] {
  const block = BLOCKS[number];
  const colour = channels(block.colour);
  const accentColour = channels(block.accent ?? block.colour);
  const noise: Noise = (a, b) => hash(number << 16 | a << 8 | b);
  const texels = [];
  for (let y = 0; y < TEXELS; y++) {
    for (let x = 0; x < TEXELS; x++) {
      const [brightness, accent = 0, opacity = 0] = PATTERNS[block.pattern](x, y, noise, isEnd);
      for (let i = 0; i < 3; i++) texels.push(brightness * (colour[i] + accent * (accentColour[i] - colour[i])));
      texels.push(255 * Math.max(opacity, block.opacity ?? 1));
    }
  }
  return texels;
}

/** Bricks in staggered rows, with mortar of the accent colour. */
function courses(x: number, y: number, noise: Noise, length: number, height: number): Texel {
  const row = Math.floor(y / height);
  const along = (x + (row % 2) * length / 2) % TEXELS;
  if (y % height === 0 || along % length === 0) return [1, 0.6];
  return [vary(noise(TEXELS + Math.floor(along / length), row), 0.06) * vary(noise(x, y), 0.035)];
}

/** Nine stones scattered over a tile that wraps around, the nearest first. */
function stonesNear(x: number, y: number, noise: Noise): { distance: number; shade: number }[] {
  const gap = (texel: number, third: number) => {
    const direct = Math.abs(texel - third * TEXELS / 3);
    return Math.min(direct, TEXELS - direct);
  };
  return Array.from({ length: 9 }, (_, stone) => ({
    distance: Math.hypot(gap(x, stone % 3 + noise(stone, 0)), gap(y, Math.floor(stone / 3) + noise(stone, 1))),
    shade: noise(stone, 2),
  })).sort((a, b) => a.distance - b.distance);
}

function fromEdge(x: number, y: number): number {
  return Math.min(x, y, TEXELS - 1 - x, TEXELS - 1 - y);
}

function vary(random: number, amount: number): number {
  return 1 + (2 * random - 1) * amount;
}

function hash(value: number): number {
  for (let round = 0; round < 3; round++) value = Math.imul(value ^ value >>> 15, 0x9e3779b1) + 1;
  return (value >>> 0) / 2 ** 32;
}
