/** A voxel build in the light of the browser's viewer, over a ground that is only the shade that falls on it. */

import { MARGIN } from "@drawing/ambience.ts";
import { BLOCKS } from "@drawing/blocks.ts";
import {
  BOUNCE,
  CREVICE,
  CROWDING,
  finishOf,
  GLOSS,
  GLOW,
  GROUND_SHADE,
  SKY_SHARE,
  SKYLIGHT,
  SUN,
  SUNLIGHT,
} from "@drawing/light.ts";
import { AmbienceSampler } from "./ambience.ts";
import { display } from "./colour.ts";
import { AIR, CLEAR, coordinateOf, Grid, SOLID } from "./grid.ts";
import type { Lens } from "./lens.ts";
import { clamp, hash, mix, scaled, smoothstep, type Vector } from "./maths.ts";
import type { Fragment, Subject } from "./picture.ts";
import { NOTHING, type Raster } from "./raster.ts";
import { ShadowMap } from "./shadows.ts";
import { Texture } from "./textures.ts";

export interface BlocksRequest {
  kind: "blocks";
  size: Vector;
  maxFaces: number;
  samples: number;
}

interface Material {
  side: Texture;
  end: Texture;
  glows: boolean;
  isGlossy: boolean;
  unevenness: number;
}

const GROUND = -2;

export class Blocks implements Subject {
  readonly samples: number;
  readonly drawClear?: (raster: Raster) => void;
  readonly #grid: Grid;
  readonly #solidFaces: Int32Array;
  readonly #ambience: AmbienceSampler;
  readonly #shadows: ShadowMap;
  readonly #ground: Float32Array;
  readonly #contactShade: number;
  readonly #materials: (Material | undefined)[];
  readonly #spot = new Float64Array(3);
  readonly #cell = new Int32Array(3);
  /** 1 for each solid block of the three by three in front of a face, row by row. */
  readonly #solidAround = new Uint8Array(9);
  /** How open each corner is of the face that was last shaded. */
  readonly #corners = new Float64Array(4);
  #cornersFace = NOTHING;
  #width = 0;
  #height = 0;

  constructor({ size, maxFaces, samples }: BlocksRequest, cells: Uint8Array, pictureWidth: number) {
    this.samples = samples;
    this.#materials = BLOCKS.map(() => undefined);
    const densities = Uint8Array.of(AIR, ...BLOCKS.map(({ kind }) => kind === "transparent" ? CLEAR : SOLID));
    const grid = this.#grid = new Grid(cells, size, densities);
    const { solid, clear } = grid.exposedFaces(maxFaces);
    this.#solidFaces = solid;
    if (clear.length) this.drawClear = (raster) => grid.draw(clear, raster);

    this.#ambience = new AmbienceSampler(grid);
    this.#shadows = new ShadowMap(clamp(2 * pictureWidth, 768, 3072));
    grid.draw(solid, this.#shadows.aim(SUN, scaled(size, 0.5), Math.hypot(...size) / 2));
    this.#ground = groundUnder(size, MARGIN * this.#ambience.texel);
    // The ambience's blur is a few blocks wide, which would swamp a build that is no wider.
    this.#contactShade = GROUND_SHADE.contact * smoothstep(8, 32, Math.hypot(...size));
  }

  prepare(_lens: Lens, width: number, height: number): void {
    this.#width = width;
    this.#height = height;
  }

  drawSolid(raster: Raster): void {
    this.#grid.draw(this.#solidFaces, raster);
    raster.polygon(this.#ground, 0, 4, GROUND);
  }

  shade(fragment: Fragment): void {
    if (fragment.id === NOTHING) fragment.colour[3] = 0;
    else if (fragment.id === GROUND) this.#shadeGround(fragment);
    else this.#light(fragment, this.#paint(fragment));
  }

  #shadeGround(fragment: Fragment): void {
    const { place, normal, colour, column, row } = fragment;
    normal[0] = normal[2] = 0, normal[1] = 1;
    const sunlit = this.#shadows.sunlit(fragment);
    this.#ambience.sample(place, normal, 0.5);
    const crowding = this.#ambience.found[3], contact = crowding > 0 ? 1 - Math.exp(-3 * crowding) : 0;
    // A long shadow fades before the picture's edge can cut it off.
    const inside = smoothstep(0, 0.08, Math.min(column, this.#width - 1 - column) / this.#width) *
      smoothstep(0, 0.06, Math.min(row, this.#height - 1 - row) / this.#height);
    for (let i = 0; i < 3; i++) colour[i] = GROUND_SHADE.colour[i];
    colour[3] = ((sunlit < 0 ? 0 : GROUND_SHADE.shadow * (1 - sunlit)) + this.#contactShade * contact) * inside;
  }

  /** Give a fragment its normal and its unlit colour. */
  #paint({ id, place, ray, normal, footprint, colour }: Fragment): Material {
    const axis = id >> 1 & 3, u = uAxis(axis), v = vAxis(axis), spot = this.#spot;
    const block = this.#grid.at(coordinateOf(id, 0), coordinateOf(id, 1), coordinateOf(id, 2)) - 1;
    const material = this.#materials[block] ??= materialOf(block);
    normal[0] = normal[1] = normal[2] = 0, normal[axis] = 2 * (id & 1) - 1;
    spot[0] = clamp(place[u] - coordinateOf(id, u), 0, 0.9999);
    spot[1] = clamp(place[v] - coordinateOf(id, v), 0, 0.9999);
    spot[2] = footprint / Math.sqrt(Math.abs(ray[axis]) + 0.01);
    (axis === 1 ? material.end : material.side).sample(spot, colour);
    const shade = 1 + (2 * hash(id >> 3) - 1) * material.unevenness * (1 - smoothstep(0.4, 1.2, spot[2]));
    for (let i = 0; i < 3; i++) colour[i] *= shade;
    return material;
  }

  #light(fragment: Fragment, material: Material): void {
    const { id, place, ray, normal, colour } = fragment, axis = id >> 1 & 3;
    const facing = Math.max(normal[axis] * SUN[axis], 0);
    if (material.glows) {
      for (let i = 0; i < 3; i++) colour[i] = display(colour[i] * (GLOW.own + GLOW.facing * facing));
      return;
    }
    if (id !== this.#cornersFace) this.#measureCorners(id);
    const corners = this.#corners, spot = this.#spot, around = this.#ambience.found;
    const openness = mix(mix(corners[0], corners[1], spot[0]), mix(corners[2], corners[3], spot[0]), spot[1]);
    this.#ambience.sample(place, normal, CROWDING.lift);
    const crevice = mix(CREVICE.light, 1, openness);
    const exposure = crevice * (1 - CROWDING.dimming * smoothstep(CROWDING.from, CROWDING.to, around[3]));
    const sunlit = facing > 0 ? Math.abs(this.#shadows.sunlit(fragment)) : 0;
    const direct = facing * sunlit * mix(crevice, 1, CREVICE.sunSpared);
    const ambient = axis === 2 ? SKY_SHARE.acrossZ * exposure : exposure;
    const skyward = SKY_SHARE.wall + SKY_SHARE.upwards * normal[1];

    let glint = 0, grazing = 0;
    if (material.isGlossy) {
      const x = SUN[0] - ray[0], y = SUN[1] - ray[1], z = SUN[2] - ray[2];
      const halfway = normal[axis] * (SUN[axis] - ray[axis]) / Math.sqrt(x * x + y * y + z * z);
      const slant = 1 - Math.abs(ray[axis]);
      glint = halfway > 0.85 ? GLOSS.glint * halfway ** GLOSS.sharpness * sunlit : 0;
      grazing = slant * slant * slant * slant;
      colour[3] = mix(colour[3], 1, GLOSS.opacity * grazing);
    }
    for (let i = 0; i < 3; i++) {
      const daylight = mix(BOUNCE[i], SKYLIGHT[i], skyward) * ambient + SUNLIGHT[i] * direct;
      const light = daylight + GLOW.cast * around[i] * crevice;
      colour[i] = display(colour[i] * light + glint * SUNLIGHT[i] + GLOSS.sheen * grazing * exposure * SKYLIGHT[i]);
    }
  }

  /** A corner is shaded by the three blocks that can touch it in front of the face. */
  #measureCorners(face: number): void {
    this.#cornersFace = face;
    const axis = face >> 1 & 3, u = uAxis(axis), v = vAxis(axis), cell = this.#cell;
    for (let i = 0; i < 3; i++) cell[i] = coordinateOf(face, i);
    cell[axis] += 2 * (face & 1) - 1;
    const middleU = cell[u], middleV = cell[v], around = this.#solidAround;
    for (let i = 0; i < 9; i++) {
      cell[u] = middleU + i % 3 - 1, cell[v] = middleV + (i / 3 | 0) - 1;
      around[i] = this.#grid.densities[this.#grid.at(cell[0], cell[1], cell[2])] === SOLID ? 1 : 0;
    }
    for (let corner = 0; corner < 4; corner++) {
      const column = 2 * (corner & 1), row = corner & 2;
      const sides = around[3 + column] + around[3 * row + 1];
      this.#corners[corner] = sides === 2 ? 0 : 1 - (sides + around[3 * row + column]) / 3;
    }
  }
}

/** The axes along which a face's pattern runs. On a wall, v is upwards. */
const uAxis = (axis: number): number => axis === 0 ? 2 : 0;
const vAxis = (axis: number): number => axis === 1 ? 2 : 1;

function materialOf(block: number): Material {
  const [glow, gloss, unevenness] = finishOf(BLOCKS[block]);
  const side = new Texture(block, false), end = new Texture(block, true);
  return { side, end, glows: glow > 0, isGlossy: gloss > 0, unevenness };
}

/** A sheet just large enough for the longest shadow. */
function groundUnder([width, height, depth]: Vector, rim: number): Float32Array {
  const [reachX, , reachZ] = scaled(SUN, -height / SUN[1]);
  const x0 = Math.min(reachX, 0) - rim, x1 = width + Math.max(reachX, 0) + rim;
  const z0 = Math.min(reachZ, 0) - rim, z1 = depth + Math.max(reachZ, 0) + rim;
  return Float32Array.of(x0, 0, z0, x1, 0, z0, x1, 0, z1, x0, 0, z1);
}
