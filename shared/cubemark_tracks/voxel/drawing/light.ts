/** The light on a voxel build, in the browser's viewer and in the server's pictures alike. Colours are linear. */

import type { Block, Vector } from "./blocks.ts";

/** Towards the sun. It is at a different angle to each axis, so that each side of a block has its own shade. */
export const SUN = [-0.36, 0.72, 0.6].map((part, _, parts) => part / Math.hypot(...parts)) as Vector;
export const SUNLIGHT: Vector = [1.02, 0.918, 0.755];
export const SKYLIGHT: Vector = [0.5, 0.56, 0.68];
export const BOUNCE: Vector = [0.34, 0.31, 0.28];
/**
 * The sky's share of the light on a wall, and what a face gains by turning upwards. Walls across z get less of that
 * light, so that two walls out of the sun still differ.
 */
export const SKY_SHARE = { wall: 0.55, upwards: 0.45, acrossZ: 0.86 };
/** The light that is left in a closed corner, and the share of that loss which sunlight is spared. */
export const CREVICE = { light: 0.42, sunSpared: 0.45 };
/** How much a crowd of nearby blocks dims a face, between which two densities, and how many texels out it is read. */
export const CROWDING = { dimming: 0.7, from: 0.04, to: 0.8, lift: 1.6 };
/** The brightness of a block that gives its own light, what it gains by facing the sun, and what it casts nearby. */
export const GLOW = { own: 1.15, facing: 0.25, cast: 0.85 };
/** On a glossy block: the sun's glint and its sharpness, and the sheen and opacity that a grazing view adds. */
export const GLOSS = { glint: 0.12, sharpness: 40, sheen: 0.22, opacity: 0.5 };
/** Above this brightness, highlights roll off instead of clipping. */
export const KNEE = 0.7;
/** The ground's colour, and its opacity in the build's shadow and where it touches the build. */
export const GROUND_SHADE = { colour: [0.03, 0.05, 0.1] as Vector, shadow: 0.22, contact: 0.4 };

/** `unevenness` is how much one block's shade differs from the next. */
export function finishOf({ kind, metal, pattern }: Block): [glow: number, gloss: number, unevenness: number] {
  if (kind === "transparent") return [0, 1, 0.02];
  if (kind === "cut_out") return [0, 0, 0.18];
  const isEven = ["smooth", "weave", "plate"].includes(pattern);
  return [Number(kind === "emissive"), Number(metal ?? false), isEven ? 0.035 : 0.08];
}
