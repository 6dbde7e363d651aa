/** How much of the sky each pixel's surface sees, judged from the depths of the pixels around it. */

import { clamp, spiral } from "./maths.ts";
import { NOTHING, type Raster } from "./raster.ts";

/** How far a surface's neighbours shade it: in metres, and at least and at most as shares of the picture's height. */
const REACH = 1.6, LEAST_REACH = 0.03, MOST_REACH = 0.16;
const STRENGTH = 2.3;
/** Each pixel of a 4 by 4 tile takes its own eight of these taps, and a blur of that size pools them. */
const TILE = 4, TAPS_EACH = 8;
const TAPS = crowdedInwards(spiral(TILE * TILE * TAPS_EACH));

/** From 0 in a deep corner to 1 in the open. `findNormal` writes a polygon's unit normal, on either side of it. */
export function measureOpenness(raster: Raster, findNormal: (id: number, normal: Float64Array) => void): Float32Array {
  const { width, height, ids, nearness } = raster;
  const openness = new Float32Array(ids.length).fill(1), normal = new Float64Array(3);
  const depths = nearness.map((near) => 1 / near);
  for (let row = 0, known = NOTHING; row < height; row++) {
    for (let column = 0, at = row * width; column < width; column++, at++) {
      if (ids[at] === NOTHING) continue;
      if (ids[at] !== known) findNormal(known = ids[at], normal);
      openness[at] = opennessAt(raster, depths, column, row, normal);
    }
  }
  return blur(blur(openness, nearness, width, 1), nearness, height, width);
}

function opennessAt(raster: Raster, depths: Float32Array, column: number, row: number, normal: Float64Array): number {
  const { width, height, lens: { right, up, forward, scale, centreX, centreY } } = raster;
  const depth = depths[row * width + column], perPixel = 1 / scale;
  const x = (column + 0.5 - centreX) * perPixel * depth, y = (centreY - row - 0.5) * perPixel * depth;
  const nx = normal[0] * right[0] + normal[1] * right[1] + normal[2] * right[2];
  const ny = normal[0] * up[0] + normal[1] * up[1] + normal[2] * up[2];
  const nz = normal[0] * forward[0] + normal[1] * forward[1] + normal[2] * forward[2];
  const side = nx * x + ny * y + nz * depth > 0 ? -1 : 1;
  const pixels = clamp(REACH * scale / depth, LEAST_REACH * height, MOST_REACH * height);
  const reach = 1.6 * pixels * depth * perPixel, reachSquared = reach * reach;

  let hidden = 0;
  const first = 2 * (row % TILE * TILE + column % TILE);
  for (let i = first; i < TAPS.length; i += 2 * TILE * TILE) {
    const tapColumn = (column + 0.5 + TAPS[i] * pixels) | 0, tapRow = (row + 0.5 + TAPS[i + 1] * pixels) | 0;
    if (tapColumn < 0 || tapRow < 0 || tapColumn >= width || tapRow >= height) continue;
    const tapDepth = depths[tapRow * width + tapColumn];
    const dx = (tapColumn + 0.5 - centreX) * perPixel * tapDepth - x;
    const dy = (centreY - tapRow - 0.5) * perPixel * tapDepth - y, dz = tapDepth - depth;
    const squared = dx * dx + dy * dy + dz * dz, rise = side * (dx * nx + dy * ny + dz * nz);
    if (squared < reachSquared && rise > 0.01 * reach) {
      hidden += rise / Math.sqrt(squared) * (1 - squared / reachSquared);
    }
  }
  return 1 - STRENGTH * hidden / TAPS_EACH;
}

/** A box one tile wide along one axis, which does not reach across a jump in depth. */
function blur(values: Float32Array, nearness: Float32Array, length: number, stride: number): Float32Array {
  const blurred = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) {
    const position = ((at / stride) | 0) % length, near = nearness[at];
    let sum = 0, weights = 0;
    for (let step = Math.max(-2, -position); step <= 2 && position + step < length; step++) {
      if (Math.abs(nearness[at + step * stride] - near) > 0.04 * near) continue;
      const weight = step === -2 || step === 2 ? 1 : 2;
      sum += weight * values[at + step * stride], weights += weight;
    }
    blurred[at] = sum / weights;
  }
  return blurred;
}

/** Near neighbours matter most, so they get more of the taps. */
function crowdedInwards(taps: Float64Array): Float64Array {
  return taps.map((value, i) => value * Math.hypot(taps[i & ~1], taps[i | 1]));
}
