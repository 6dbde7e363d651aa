/** Where a camera must stand to see all of a build, from whichever side. */

import type { Vector } from "@drawing/blocks.ts";
import type { Part } from "./quads.ts";

const RING_POINTS = 16;
const AIMING_ROUNDS = 4;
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
  const slope = FILL * Math.tan(fieldOfView / 2);
  const [sin, cos] = [Math.sin(pitch), Math.cos(pitch)];
  const points = ringPoints(rings).map(([x, y, z]) => ({ right: x, up: y * cos - z * sin, nearer: y * sin + z * cos }));
  const most = (measure: (point: typeof points[0]) => number) =>
    points.reduce((best, point) => Math.max(best, measure(point)), -Infinity);
  const distanceFor = (aim: number) =>
    most(({ right, up, nearer }) => nearer - aim * sin + Math.max(right / aspect, Math.abs(up - aim * cos)) / slope);

  // Perspective makes the distance and the middle of the picture depend on each other. A few rounds settle both.
  let aim = (rings.length - 1) / 2;
  for (let round = 0; round < AIMING_ROUNDS; round++) {
    const distance = distanceFor(aim);
    const rise = ({ up, nearer }: typeof points[0]) => (up - aim * cos) / (distance + aim * sin - nearer);
    aim += (most(rise) - most((point) => -rise(point))) * distance / 2;
  }
  return { aim, distance: distanceFor(aim) };
}

function ringPoints(rings: Float32Array): Vector[] {
  const angles = Array.from({ length: RING_POINTS + 1 }, (_, step) => Math.PI * step / RING_POINTS);
  // The two halves of a ring mirror each other in the picture, so one will do.
  return Array.from(rings).flatMap((radius, y) =>
    radius > 0 ? angles.map((angle): Vector => [radius * Math.sin(angle), y, radius * Math.cos(angle)]) : []
  );
}
