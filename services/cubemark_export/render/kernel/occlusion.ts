/** How much of the sky each pixel's surface sees, judged from the depths of the pixels around it. */

import { clamp, spiral } from "./maths.ts";
import { NOTHING, type Raster } from "./raster.ts";

/** How far a surface's neighbours shade it: in metres, and at least and at most as shares of the picture's height. */
const REACH = 1.6, LEAST_REACH = 0.03, MOST_REACH = 0.16;
const STRENGTH = 2.3;
/** Each pixel of a 4 by 4 tile takes its own eight of these taps, and a blur of that size pools them. */
const TILE = 4, TAPS_EACH = 8;
const TAPS = crowdedInwards(spiral(TILE * TILE * TAPS_EACH));

/** Writes a polygon's unit normal, on either side of it. */
type FindNormal = (id: number, normal: Float64Array) => void;

/** From 0 in a deep corner to 1 in the open. */
export function measureOpenness(raster: Raster, findNormal: FindNormal): Float32Array {
  const { width, height, ids, nearness } = raster;
  const openness = new Float32Array(ids.length).fill(1), depths = new Float32Array(ids.length);
  for (let at = 0; at < depths.length; at++) depths[at] = 1 / nearness[at];
  for (let row = 0; row < height; row++) measureRow(raster, depths, row, findNormal, openness);
  const across = new Float32Array(ids.length);
  for (let row = 0; row < height; row++) {
    for (let column = 0, at = row * width; column < width; column++, at++) {
      across[at] = blurred(openness, nearness, at, 1, column, width - 1 - column);
    }
  }
  for (let row = 0; row < height; row++) {
    for (let at = row * width; at < (row + 1) * width; at++) {
      openness[at] = blurred(across, nearness, at, width, row, height - 1 - row);
    }
  }
  return openness;
}

function measureRow(raster: Raster, depths: Float32Array, row: number, findNormal: FindNormal, openness: Float32Array) {
  const { width, height, ids, lens: { right, up, forward, scale, centreX, centreY } } = raster;
  const perPixel = 1 / scale, normal = new Float64Array(3);
  let known = NOTHING, nx = 0, ny = 0, nz = 0;
  for (let column = 0, at = row * width; column < width; column++, at++) {
    const id = ids[at], depth = depths[at];
    if (id === NOTHING) continue;
    if (id !== known) {
      findNormal(known = id, normal);
      nx = normal[0] * right[0] + normal[1] * right[1] + normal[2] * right[2];
      ny = normal[0] * up[0] + normal[1] * up[1] + normal[2] * up[2];
      nz = normal[0] * forward[0] + normal[1] * forward[1] + normal[2] * forward[2];
    }
    const x = (column + 0.5 - centreX) * perPixel * depth, y = (centreY - row - 0.5) * perPixel * depth;
    const side = nx * x + ny * y + nz * depth > 0 ? -1 : 1;
    const pixels = clamp(REACH * scale / depth, LEAST_REACH * height, MOST_REACH * height);
    const reach = 1.6 * pixels * depth * perPixel, reachSquared = reach * reach;

    let hidden = 0;
    for (let i = 2 * (row % TILE * TILE + column % TILE); i < TAPS.length; i += 2 * TILE * TILE) {
      const tapColumn = (column + 0.5 + TAPS[i] * pixels) | 0, tapRow = (row + 0.5 + TAPS[i + 1] * pixels) | 0;
      if (tapColumn < 0 || tapRow < 0 || tapColumn >= width || tapRow >= height) continue;
      const tap = tapRow * width + tapColumn;
      // A flat polygon never shades itself.
      if (ids[tap] === id) continue;
      const dx = (tapColumn + 0.5 - centreX) * perPixel * depths[tap] - x;
      const dy = (centreY - tapRow - 0.5) * perPixel * depths[tap] - y, dz = depths[tap] - depth;
      const squared = dx * dx + dy * dy + dz * dz, rise = side * (dx * nx + dy * ny + dz * nz);
      if (squared < reachSquared && rise > 0.01 * reach) {
        hidden += rise / Math.sqrt(squared) * (1 - squared / reachSquared);
      }
    }
    openness[at] = 1 - STRENGTH * hidden / TAPS_EACH;
  }
}

/**
 * The mean over one tile along one axis, which does not reach across a jump in depth.
 * The picture has `before` and `after` more pixels along that axis, each `step` from the last.
 */
function blurred(
  values: Float32Array,
  nearness: Float32Array,
  at: number,
  step: number,
  before: number,
  after: number,
) {
  const near = nearness[at], jump = 0.04 * near;
  let sum = 0, weights = 2;
  if (before > 1 && Math.abs(nearness[at - 2 * step] - near) <= jump) sum += values[at - 2 * step], weights += 1;
  if (before > 0 && Math.abs(nearness[at - step] - near) <= jump) sum += 2 * values[at - step], weights += 2;
  sum += 2 * values[at];
  if (after > 0 && Math.abs(nearness[at + step] - near) <= jump) sum += 2 * values[at + step], weights += 2;
  if (after > 1 && Math.abs(nearness[at + 2 * step] - near) <= jump) sum += values[at + 2 * step], weights += 1;
  return sum / weights;
}

/** Near neighbours matter most, so they get more of the taps. */
function crowdedInwards(taps: Float64Array): Float64Array {
  return taps.map((value, i) => value * Math.hypot(taps[i & ~1], taps[i | 1]));
}
