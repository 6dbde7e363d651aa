/** Finds which polygon is nearest at each sample of a grid. */

import type { Lens } from "./lens.ts";

export const NOTHING = -1;
const NEAR_PLANE = 0.02;

export class Raster {
  /** Greater is nearer: 1 / depth in perspective, and -depth otherwise. Either is linear across the grid. */
  readonly nearness: Float32Array;
  /** Empty in a raster that keeps only depths. */
  readonly ids: Int32Array;
  lens!: Lens;
  /** If given, only what lies behind this one's polygons is kept. */
  inFront: Raster | undefined;
  // The polygon in hand, three numbers a corner: from the eye, then cut by the near plane, then on the grid.
  readonly #seen = new Float64Array(12);
  readonly #clipped = new Float64Array(18);

  constructor(readonly width: number, readonly height: number, keepsIds = true) {
    this.nearness = new Float32Array(width * height);
    this.ids = new Int32Array(keepsIds ? width * height : 0);
  }

  reset(lens: Lens): void {
    this.lens = lens;
    this.nearness.fill(lens.isPerspective ? 0 : -Infinity);
    this.ids.fill(NOTHING);
  }

  /** Draw the flat, convex polygon of 3 or 4 corners whose coordinates start at `corners[start]`. */
  polygon(corners: Float32Array, start: number, count: number, id: number): void {
    const { eye, right, up, forward, scale, centreX, centreY, isPerspective } = this.lens;
    let points = this.#seen;
    let behind = 0;
    for (let i = 0; i < 3 * count; i += 3) {
      const x = corners[start + i] - eye[0], y = corners[start + i + 1] - eye[1], z = corners[start + i + 2] - eye[2];
      points[i] = x * right[0] + y * right[1] + z * right[2];
      points[i + 1] = x * up[0] + y * up[1] + z * up[2];
      points[i + 2] = x * forward[0] + y * forward[1] + z * forward[2];
      if (points[i + 2] < NEAR_PLANE) behind++;
    }
    if (isPerspective && behind) {
      if (behind === count) return;
      count = this.#clip(count);
      points = this.#clipped;
    }
    for (let i = 0; i < 3 * count; i += 3) {
      const shrink = isPerspective ? 1 / points[i + 2] : 1;
      points[i] = centreX + points[i] * scale * shrink;
      points[i + 1] = centreY - points[i + 1] * scale * shrink;
      points[i + 2] = isPerspective ? shrink : -points[i + 2];
    }
    for (let i = 6; i < 3 * count; i += 3) this.#fill(points, 0, i - 3, i, id);
  }

  #clip(count: number): number {
    const seen = this.#seen, clipped = this.#clipped;
    let kept = 0;
    for (let i = 0; i < 3 * count; i += 3) {
      const next = (i + 3) % (3 * count);
      const isInside = seen[i + 2] >= NEAR_PLANE;
      if (isInside) { for (let axis = 0; axis < 3; axis++) clipped[kept++] = seen[i + axis]; }
      if (isInside === seen[next + 2] >= NEAR_PLANE) continue;
      // Always from the inside outwards, so that two polygons cut their shared edge at exactly the same point.
      const from = isInside ? i : next, to = isInside ? next : i;
      const share = (NEAR_PLANE - seen[from + 2]) / (seen[to + 2] - seen[from + 2]);
      for (let axis = 0; axis < 3; axis++) {
        clipped[kept++] = seen[from + axis] + share * (seen[to + axis] - seen[from + axis]);
      }
    }
    return kept / 3;
  }

  /** Each edge is followed from its upper end, so neighbours agree on it and no sample falls between them. */
  #fill(points: Float64Array, a: number, b: number, c: number, id: number): void {
    const { width, height, nearness, ids } = this;
    const upper = points[a + 1] <= points[b + 1] ? a : b, lower = a + b - upper;
    const top = points[c + 1] < points[upper + 1] ? c : upper;
    const bottom = points[c + 1] >= points[lower + 1] ? c : lower;
    const middle = a + b + c - top - bottom;
    const x0 = points[top], y0 = points[top + 1], x1 = points[middle], y1 = points[middle + 1];
    const x2 = points[bottom], y2 = points[bottom + 1];
    const firstRow = firstSampleFrom(y0, height), endRow = firstSampleFrom(y2, height);
    if (firstRow >= endRow || (x0 < 0 && x1 < 0 && x2 < 0) || (x0 > width && x1 > width && x2 > width)) return;
    const area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0);
    if (area === 0) return;

    const n0 = points[top + 2], rise1 = points[middle + 2] - n0, rise2 = points[bottom + 2] - n0;
    const perColumn = (rise1 * (y2 - y0) - rise2 * (y1 - y0)) / area;
    const perRow = (rise2 * (x1 - x0) - rise1 * (x2 - x0)) / area;
    const longSlope = (x2 - x0) / (y2 - y0), upperSlope = (x1 - x0) / (y1 - y0), lowerSlope = (x2 - x1) / (y2 - y1);
    const keepsIds = ids.length > 0, limits = this.inFront?.nearness;
    for (let row = firstRow; row < endRow; row++) {
      const y = row + 0.5;
      const long = x0 + (y - y0) * longSlope;
      const short = y < y1 ? x0 + (y - y0) * upperSlope : x1 + (y - y1) * lowerSlope;
      const first = firstSampleFrom(area > 0 ? long : short, width);
      const end = row * width + firstSampleFrom(area > 0 ? short : long, width);
      let near = n0 + (first + 0.5 - x0) * perColumn + (y - y0) * perRow;
      for (let sample = row * width + first; sample < end; sample++, near += perColumn) {
        if (near <= nearness[sample] || (limits !== undefined && Math.fround(near) >= limits[sample])) continue;
        nearness[sample] = near;
        if (keepsIds) ids[sample] = id;
      }
    }
  }
}

function firstSampleFrom(position: number, count: number): number {
  return position <= 0 ? 0 : position >= count ? count : Math.ceil(position - 0.5) | 0;
}
