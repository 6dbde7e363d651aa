/** The light on a voxel build, in the browser's viewer and in the server's pictures alike. Colours are linear. */

import type { Block, Vector } from "./blocks.ts";

/** Towards the sun. It is at a different angle to each axis, so that each side of a block has its own shade. */
export const SUN = [-0.36, 0.72, 0.6].map((part, _, parts) => part / Math.hypot(...parts)) as Vector;
export const SUNLIGHT: Vector = [1.02, 0.918, 0.755];
export const SKYLIGHT: Vector = [0.5, 0.56, 0.68];
export const BOUNCE: Vector = [0.34, 0.31, 0.28];
/** The brightness of a block that gives its own light, and what it gains by facing the sun. */
export const GLOW = { own: 1.15, facing: 0.25 };
/** The ground's colour, and its opacity in the build's shadow and where it touches the build. */
export const GROUND_SHADE = { colour: [0.03, 0.05, 0.1] as Vector, shadow: 0.22, contact: 0.4 };

/** `unevenness` is how much one block's shade differs from the next. */
export function finishOf({ kind, metal, pattern }: Block): [glow: number, gloss: number, unevenness: number] {
  if (kind === "transparent") return [0, 1, 0.02];
  if (kind === "cut_out") return [0, 0, 0.18];
  const isEven = ["smooth", "weave", "plate"].includes(pattern);
  return [Number(kind === "emissive"), Number(metal ?? false), isEven ? 0.035 : 0.08];
}
