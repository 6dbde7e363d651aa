/** The sun's view of a subject. A shadow is sharp beside what casts it, and softens with distance. */

import { parallel } from "./lens.ts";
import { clamp, scaled, spiral, type Vector } from "./maths.ts";
import type { Fragment } from "./picture.ts";
import { Raster } from "./raster.ts";

/** In radians. Several times the real sun's, as on a hazy day. */
const SUN_RADIUS = 0.022;
/** In texels, as are the next two. */
const WIDEST_BLUR = 6;
const LIFT = 1.1;
const RIM = WIDEST_BLUR + 3;
const TAPS = spiral(12);
/** A tile is 16 texels wide, so a point's taps lie in at most two by two tiles. */
const TILE_BITS = 4;

export class ShadowMap {
  readonly #raster: Raster;
  /** The point in hand: its column, row and nearness. */
  readonly #point = new Float64Array(3);
  /** The greatest nearness in each tile, found when it is first needed. */
  #peaks: Float32Array | undefined;

  constructor(readonly side: number) {
    this.#raster = new Raster(side, side, false);
  }

  /** Cover all that is in line with a sphere and the sun. Returns the raster in which to draw what casts shadows. */
  aim(sun: Vector, centre: Vector, radius: number): Raster {
    const margin = this.side / (this.side - 4 * RIM);
    this.#raster.reset(parallel(centre, scaled(sun, -1), radius * margin, this.side));
    this.#peaks = undefined;
    return this.#raster;
  }

  /** How much of the sun a fragment that faces it sees, from 0 to 1, or -1 if it lies beyond this map. */
  sunlit(fragment: Fragment): number {
    if (!this.#locate(fragment)) return -1;
    return this.#isAboveAllAround() ? 1 : this.#pastBlockers(fragment);
  }

  /** `sunlit`, for a point with something nearer to the sun close by. */
  #pastBlockers(fragment: Fragment): number {
    const { side } = this, { nearness, lens: { right, up, forward, scale } } = this.#raster;
    const point = this.#point, x = point[0], y = point[1], near = point[2];
    const { normal } = fragment, nx = normal[0], ny = normal[1], nz = normal[2];
    // How the nearness of the point's own surface changes by column and by row.
    const steepness = 1 / (Math.max(-(nx * forward[0] + ny * forward[1] + nz * forward[2]), 0.02) * scale);
    const perColumn = -(nx * right[0] + ny * right[1] + nz * right[2]) * steepness;
    const perRow = (nx * up[0] + ny * up[1] + nz * up[2]) * steepness;

    let blockers = 0, gaps = 0;
    for (let i = 0; i < TAPS.length; i += 2) {
      // The first tap is in the very middle, where a thin pole may be all that there is to find.
      const dx = i ? TAPS[i] * WIDEST_BLUR : 0, dy = i ? TAPS[i + 1] * WIDEST_BLUR : 0;
      const gap = nearness[((y + dy) | 0) * side + ((x + dx) | 0)] - near;
      const rise = dx * perColumn + dy * perRow;
      if (gap > 0 && gap > rise) blockers++, gaps += gap;
    }
    if (blockers === 0) return 1;
    if (2 * blockers === TAPS.length) return 0;

    const blur = clamp(Math.max(SUN_RADIUS * gaps / blockers, 0.6 * fragment.footprint) * scale, 1, WIDEST_BLUR);
    let lit = 0;
    for (let i = 0; i < TAPS.length; i += 2) {
      const dx = TAPS[i] * blur, dy = TAPS[i + 1] * blur, rise = dx * perColumn + dy * perRow;
      const limit = rise > 0 ? near + rise : near;
      const column = (x + dx - 0.5) | 0, row = (y + dy - 0.5) | 0, at = row * side + column;
      const u = x + dx - 0.5 - column, v = y + dy - 0.5 - row;
      if (nearness[at] <= limit) lit += (1 - u) * (1 - v);
      if (nearness[at + 1] <= limit) lit += u * (1 - v);
      if (nearness[at + side] <= limit) lit += (1 - u) * v;
      if (nearness[at + side + 1] <= limit) lit += u * v;
    }
    return 2 * lit / TAPS.length;
  }

  #isAboveAllAround(): boolean {
    const x = this.#point[0], y = this.#point[1], near = this.#point[2];
    const peaks = this.#peaks ??= this.#findPeaks(), tiles = (this.side >> TILE_BITS) + 1;
    const left = (x - WIDEST_BLUR) >> TILE_BITS, right = (x + WIDEST_BLUR) >> TILE_BITS;
    const top = ((y - WIDEST_BLUR) >> TILE_BITS) * tiles, bottom = ((y + WIDEST_BLUR) >> TILE_BITS) * tiles;
    return peaks[top + left] <= near && peaks[top + right] <= near &&
      peaks[bottom + left] <= near && peaks[bottom + right] <= near;
  }

  #findPeaks(): Float32Array {
    const { side } = this, { nearness } = this.#raster, tiles = (side >> TILE_BITS) + 1;
    const peaks = new Float32Array(tiles * tiles).fill(-Infinity);
    for (let row = 0; row < side; row++) {
      raisePeaks(peaks, (row >> TILE_BITS) * tiles, nearness, row * side, (row + 1) * side);
    }
    return peaks;
  }

  #locate({ place, normal }: Fragment): boolean {
    const { eye, right, up, forward, scale, centreX, centreY } = this.#raster.lens;
    // The point is lifted off its surface, which would otherwise shade itself.
    const lift = 1.42 * LIFT / scale;
    const dx = place[0] + normal[0] * lift - eye[0], dy = place[1] + normal[1] * lift - eye[1];
    const dz = place[2] + normal[2] * lift - eye[2], point = this.#point;
    const x = point[0] = centreX + (dx * right[0] + dy * right[1] + dz * right[2]) * scale;
    const y = point[1] = centreY - (dx * up[0] + dy * up[1] + dz * up[2]) * scale;
    point[2] = -(dx * forward[0] + dy * forward[1] + dz * forward[2]);
    return x > RIM && y > RIM && x < this.side - RIM && y < this.side - RIM;
  }
}

/** Take one row of texels, from `start` to `end`, into the peaks of its tiles. The first of those is `tile`. */
function raisePeaks(peaks: Float32Array, tile: number, nearness: Float32Array, start: number, end: number): void {
  for (let at = start; at < end; tile++) {
    let peak = peaks[tile];
    for (const stop = Math.min(at + (1 << TILE_BITS), end); at < stop; at++) {
      if (nearness[at] > peak) peak = nearness[at];
    }
    peaks[tile] = peak;
  }
}
