/** Between the sRGB of files and the linear light in which shading is done. */

import { KNEE } from "@drawing/light.ts";
import type { Vector } from "./maths.ts";

const STEPS_PER_UNIT = 4096;
const BRIGHTEST = 4;

const DISPLAYED = Float32Array.from({ length: BRIGHTEST * STEPS_PER_UNIT + 1 }, (_, step) => {
  const light = step / STEPS_PER_UNIT;
  const over = Math.max(light - KNEE, 0);
  const rolled = Math.min(light, KNEE) + (1 - KNEE) * over / (over + 1 - KNEE);
  return rolled <= 0.0031308 ? 12.92 * rolled : 1.055 * rolled ** (1 / 2.4) - 0.055;
});

/** From a channel of 0 to 255. */
export function toLinear(channel: number): number {
  const value = channel / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export const linearColour = (srgb: Vector): Vector => srgb.map(toLinear) as Vector;

/** To a channel of 0 to 1. Highlights roll off instead of clipping, and all else keeps its colour. */
export function display(light: number): number {
  return DISPLAYED[(light > 0 ? Math.min(light, BRIGHTEST) * STEPS_PER_UNIT + 0.5 : 0) | 0];
}
