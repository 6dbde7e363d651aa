/** Coloured triangles on a ground, under a sun and a sky. z is up. */

import { display, linearColour } from "./colour.ts";
import type { Lens } from "./lens.ts";
import { clamp, minus, mix, plus, scaled, smoothstep, unit, type Vector } from "./maths.ts";
import { measureOpenness } from "./occlusion.ts";
import type { Fragment, Subject } from "./picture.ts";
import { NOTHING, Raster } from "./raster.ts";
import { ShadowMap } from "./shadows.ts";

export interface MeshesRequest {
  kind: "meshes";
  sun: { direction: Vector; colour: Vector; intensity: number };
  sky: { zenith: Vector; horizon: Vector; intensity: number };
  ground: { colour: Vector; height: number } | null;
}

const GROUND = -2;
const GROUND_REACH = 1e6;
/** The ground is drawn a hair low, so that a road or a rug laid on it shows. */
const GROUND_GAP = 0.002;
const SHADOW_MAP_SIDE = 2048;

export class Meshes implements Subject {
  readonly samples = 2;
  readonly #sun: Vector;
  readonly #sunlight: Vector;
  readonly #skylight: Vector;
  readonly #bounce: Vector;
  readonly #groundColour: Vector;
  readonly #centre: Vector;
  readonly #radius: number;
  readonly #shadows = new ShadowMap(SHADOW_MAP_SIDE);
  /** Finer shadows around a camera that sees only a small part of the scene up close. */
  #nearShadows: ShadowMap | undefined;
  /** One sample for each pixel. All the views of a scene are of one size. */
  #coarse: Raster | undefined;
  #openness: Float32Array = new Float32Array();
  #width = 0;
  #clearDistance = 0;

  /** `corners` holds nine numbers for each triangle, and `colours` three, in linear light. */
  constructor(private request: MeshesRequest, private corners: Float32Array, private colours: Float32Array) {
    const { sun, sky, ground } = request;
    this.#sun = unit(sun.direction);
    const isUp = !ground || this.#sun[2] > 0;
    this.#sunlight = scaled(linearColour(sun.colour), isUp ? 0.92 * sun.intensity : 0);
    this.#skylight = scaled(
      plus(scaled(linearColour(sky.zenith), 0.2), scaled(linearColour(sky.horizon), 0.55)),
      sky.intensity,
    );
    this.#groundColour = linearColour(ground?.colour ?? sky.horizon);
    // The ground's colour is only hinted at in the light that it throws back, so that assets keep their own.
    const onGround = plus(this.#skylight, scaled(this.#sunlight, Math.max(this.#sun[2], 0)));
    this.#bounce = onGround.map((light, i) => light * (0.2 + 0.15 * this.#groundColour[i])) as Vector;
    [this.#centre, this.#radius] = boundingSphere(corners);
    this.#drawTriangles(this.#shadows.aim(this.#sun, this.#centre, this.#radius));
  }

  prepare(lens: Lens, width: number, height: number): void {
    const raster = this.#coarse ??= new Raster(width, height);
    raster.reset(lens);
    this.drawSolid(raster);
    this.#openness = measureOpenness(raster, (id, normal) => this.#findNormal(id, normal));
    this.#width = width;
    this.#clearDistance = Math.max(Math.hypot(...minus(lens.eye, this.#centre)) + this.#radius, 30);

    const depth = nearDepth(raster), radius = depth * Math.max(1.2, width / lens.scale);
    this.#nearShadows = radius < 0.6 * this.#radius ? this.#nearShadows ?? new ShadowMap(SHADOW_MAP_SIDE) : undefined;
    if (!this.#nearShadows) return;
    this.#drawTriangles(this.#nearShadows.aim(this.#sun, plus(lens.eye, scaled(lens.forward, depth)), radius));
  }

  drawSolid(raster: Raster): void {
    this.#drawTriangles(raster);
    if (!this.request.ground) return;
    const z = this.request.ground.height - GROUND_GAP, far = GROUND_REACH;
    raster.polygon(Float32Array.of(-far, -far, z, far, -far, z, far, far, z, -far, far, z), 0, 4, GROUND);
  }

  shade(fragment: Fragment): void {
    const { id, ray, normal, colour } = fragment, { zenith, horizon } = this.request.sky, sun = this.#sun;
    colour[3] = 1;
    if (id === NOTHING) {
      const low = 1 - Math.max(ray[2], 0), rise = 1 - low * low * low;
      for (let i = 0; i < 3; i++) colour[i] = mix(horizon[i], zenith[i], rise) / 255;
      return;
    }
    this.#findNormal(id, normal);
    if (normal[0] * ray[0] + normal[1] * ray[1] + normal[2] * ray[2] > 0) {
      for (let i = 0; i < 3; i++) normal[i] = -normal[i];
    }
    const facing = normal[0] * sun[0] + normal[1] * sun[1] + normal[2] * sun[2];
    const openness = clamp(this.#openness[fragment.row * this.#width + fragment.column], 0.25, 1);
    const direct = facing > 0 ? facing * this.#sunlit(fragment) * mix(openness, 1, 0.6) : 0;
    // The sky is brighter on one side, so that walls out of the sun still differ.
    const ambient = openness * (1 + 0.1 * normal[0] - 0.05 * normal[1]), skyward = 0.55 + 0.45 * normal[2];
    for (let i = 0; i < 3; i++) {
      const light = mix(this.#bounce[i], this.#skylight[i], skyward) * ambient + this.#sunlight[i] * direct;
      colour[i] = display(light * (id === GROUND ? this.#groundColour[i] : this.colours[3 * id + i]));
    }
    // Haze starts beyond the scene, so it fades only the empty ground.
    const beyond = fragment.distance / this.#clearDistance - 1;
    if (beyond <= 0) return;
    const haze = smoothstep(0, 1, beyond / (beyond + 4));
    for (let i = 0; i < 3; i++) colour[i] = mix(colour[i], horizon[i] / 255, haze);
  }

  #sunlit(fragment: Fragment): number {
    const near = this.#nearShadows ? this.#nearShadows.sunlit(fragment) : -1;
    if (near >= 0) return near;
    const far = this.#shadows.sunlit(fragment);
    return far >= 0 ? far : 1;
  }

  #drawTriangles(raster: Raster): void {
    for (let id = 0; 9 * id < this.corners.length; id++) raster.polygon(this.corners, 9 * id, 3, id);
  }

  #findNormal(id: number, normal: Float64Array): void {
    if (id === GROUND) {
      normal[0] = normal[1] = 0, normal[2] = 1;
      return;
    }
    const { corners } = this, at = 9 * id;
    const ax = corners[at + 3] - corners[at], bx = corners[at + 6] - corners[at];
    const ay = corners[at + 4] - corners[at + 1], by = corners[at + 7] - corners[at + 1];
    const az = corners[at + 5] - corners[at + 2], bz = corners[at + 8] - corners[at + 2];
    const x = ay * bz - az * by, y = az * bx - ax * bz, z = ax * by - ay * bx;
    const shrink = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
    normal[0] = x * shrink, normal[1] = y * shrink, normal[2] = z * shrink;
  }
}

function boundingSphere(corners: Float32Array): [Vector, number] {
  if (!corners.length) return [[0, 0, 0], 1];
  const low: Vector = [Infinity, Infinity, Infinity], high = scaled(low, -1);
  for (let i = 0; i < corners.length; i++) {
    if (corners[i] < low[i % 3]) low[i % 3] = corners[i];
    if (corners[i] > high[i % 3]) high[i % 3] = corners[i];
  }
  return [scaled(plus(low, high), 0.5), Math.max(Math.hypot(...minus(high, low)) / 2, 0.01)];
}

/** The depth within which three quarters of what a view shows lies. */
function nearDepth({ nearness }: Raster): number {
  const some = Float32Array.from({ length: nearness.length / 97 }, (_, i) => nearness[97 * i]);
  const seen = some.filter((near) => near > 0).sort();
  return seen.length ? 1 / seen[seen.length >> 2] : Infinity;
}
