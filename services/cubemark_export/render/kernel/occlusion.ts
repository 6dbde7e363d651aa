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
  const across = new Float32Array(ids.length).fill(1);
  for (let row = 0; row < height; row++) invert(nearness, depths, row * width, (row + 1) * width);
  const spans = findBusySpans(raster);
  for (const span of spans) measureSpan(raster, depths, span, findNormal, openness);
  for (const span of spans) blurAcross(raster, span, openness, across);
  for (const span of spans) blurDown(raster, span, across, openness);
  return openness;
}

function invert(values: Float32Array, inverses: Float32Array, start: number, end: number): void {
  for (let at = start; at < end; at++) inverses[at] = 1 / values[at];
}

/** The pixels of a row from the column `first` to just before `end`. */
interface Span {
  row: number;
  first: number;
  end: number;
}

/**
 * The part of each row that may be shaded. Much of a picture is often bare ground or sky, which is fully open,
 * since all the taps of its pixels fall on their own polygon.
 */
function findBusySpans({ width, height, ids, nearness, lens: { scale } }: Raster): Span[] {
  const spans = Array.from({ length: height }, (_, row) => ({ row, first: width, end: 0 }));
  let nearest = 0;
  for (let row = 0; row < height; row++) nearest = Math.max(nearest, greatest(nearness, row * width, width));
  // The blur spreads a pixel's shade by two more pixels. The other two allow for rounding.
  const reach = Math.ceil(clamp(REACH * scale * nearest, LEAST_REACH * height, MOST_REACH * height)) + 4;
  for (let row = 0; row < height; row++) {
    let first = 0, last = width - 1;
    while (first <= last && !isEdge(ids, width, row, first)) first++;
    while (first <= last && !isEdge(ids, width, row, last)) last--;
    if (first > last) continue;
    for (const span of spans.slice(Math.max(row - reach, 0), row + reach + 1)) {
      span.first = Math.min(span.first, Math.max(first - reach, 0));
      span.end = Math.max(span.end, Math.min(last + reach + 1, width));
    }
  }
  return spans;
}

/** Whether a pixel shows another polygon than the pixel on its left, or the pixel above it. */
function isEdge(ids: Int32Array, width: number, row: number, column: number): boolean {
  const at = row * width + column;
  return (column > 0 && ids[at - 1] !== ids[at]) || (row > 0 && ids[at - width] !== ids[at]);
}

function greatest(values: Float32Array, start: number, count: number): number {
  let most = 0;
  for (let at = start; at < start + count; at++) if (values[at] > most) most = values[at];
  return most;
}

function blurAcross({ width, nearness }: Raster, { row, first, end }: Span, from: Float32Array, to: Float32Array) {
  for (let column = first, at = row * width + first; column < end; column++, at++) {
    to[at] = blurred(from, nearness, at, 1, column, width - 1 - column);
  }
}

function blurDown({ width, height, nearness }: Raster, span: Span, from: Float32Array, to: Float32Array) {
  const { row, first, end } = span;
  for (let at = row * width + first; at < row * width + end; at++) {
    to[at] = blurred(from, nearness, at, width, row, height - 1 - row);
  }
}

function measureSpan(raster: Raster, depths: Float32Array, span: Span, findNormal: FindNormal, openness: Float32Array) {
  const { row, first, end } = span;
  const { width, height, ids, lens: { right, up, forward, scale, centreX, centreY } } = raster;
  const perPixel = 1 / scale, normal = new Float64Array(3);
  let known = NOTHING, nx = 0, ny = 0, nz = 0;
  for (let column = first, at = row * width + first; column < end; column++, at++) {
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
