/** Where a camera must stand to see all of a build, from whichever side. */

import type { Vector } from "./blocks.ts";
import type { Part } from "./quads.ts";

const RING_POINTS = 48;
const FILL = 0.94;

export interface Frame {
  /** The height to look at, on the build's upright axis. */
  aim: number;
  distance: number;
}

/** How far the build reaches from its upright axis, at each height. Turned about that axis, it fills these rings. */
export function measureRings(parts: Part[], size: Vector): Float32Array<ArrayBuffer> {
  const squares = new Float32Array(size[1] + 1);
  for (const { vertices } of parts) {
    for (let i = 0; i < vertices.length; i += 4) {
      const square = (vertices[i] - size[0] / 2) ** 2 + (vertices[i + 2] - size[2] / 2) ** 2;
      if (square > squares[vertices[i + 1]]) squares[vertices[i + 1]] = square;
    }
  }
  return squares.map(Math.sqrt);
}

/** The nearest frame that holds every ring. `pitch` is above the horizon; it and `fieldOfView` are in radians. */
export function fitFrame(rings: Float32Array, pitch: number, fieldOfView: number, aspect: number): Frame {
  const upSlope = FILL * Math.tan(fieldOfView / 2);
  const [sin, cos] = [Math.sin(pitch), Math.cos(pitch)];
  // The distance that each edge of the picture asks for, when aiming at height 0.
  let [sides, top, bottom] = [0, 0, 0];
  for (let step = 0; step < RING_POINTS; step++) {
    const angle = 2 * Math.PI * step / RING_POINTS;
    rings.forEach((radius, y) => {
      if (radius === 0) return;
      const [x, z] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      const [nearer, up] = [y * sin + z * cos, y * cos - z * sin];
      sides = Math.max(sides, nearer + x / (upSlope * aspect));
      top = Math.max(top, nearer + up / upSlope);
      bottom = Math.max(bottom, nearer - up / upSlope);
    });
  }
  // This aim leaves as much room above as below.
  const aim = (top - bottom) * upSlope / (2 * cos);
  return { aim, distance: Math.max(1, Math.max(sides, (top + bottom) / 2) - aim * sin) };
}
