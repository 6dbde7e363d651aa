/** How space maps to a grid of samples. */

import { cross, dot, minus, unit, type Vector } from "./maths.ts";

export interface Camera {
  eye: Vector;
  target: Vector;
  up: Vector;
  fov: number;
}

export interface Lens {
  eye: Vector;
  right: Vector;
  up: Vector;
  forward: Vector;
  /** Samples per unit of length: at a depth of 1 in perspective, and at any depth otherwise. */
  scale: number;
  /** Where on the grid `forward` points. Rows count downwards. */
  centreX: number;
  centreY: number;
  isPerspective: boolean;
}

export function perspective({ eye, target, up, fov }: Camera, width: number, height: number): Lens {
  const scale = height / 2 / Math.tan(fov * Math.PI / 360);
  return { eye, ...axes(minus(target, eye), up), scale, centreX: width / 2, centreY: height / 2, isPerspective: true };
}

/** A square grid of `side` samples that spans `radius` each way from `centre`. */
export function parallel(centre: Vector, forward: Vector, radius: number, side: number): Lens {
  const half = side / 2;
  const turned = axes(forward, [0, 0, 1]);
  return { eye: centre, ...turned, scale: half / radius, centreX: half, centreY: half, isPerspective: false };
}

function axes(direction: Vector, upright: Vector): Pick<Lens, "right" | "up" | "forward"> {
  const forward = unit(direction);
  const choices: Vector[] = [upright, [0, 1, 0], [0, 0, -1]];
  const right = unit(choices.map((up) => cross(forward, up)).find((side) => dot(side, side) > 1e-12)!);
  return { right, up: cross(right, forward), forward };
}
