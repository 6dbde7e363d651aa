/** Small sums. Those that make a vector are for set-up: the loops over pixels allocate nothing. */

export type Vector = [number, number, number];

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const scaled = (a: Vector, by: number): Vector => [a[0] * by, a[1] * by, a[2] * by];
export const plus = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a: Vector, b: Vector): Vector => plus(a, scaled(b, -1));
export const unit = (a: Vector): Vector => scaled(a, 1 / Math.hypot(...a));
export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function smoothstep(low: number, high: number, value: number): number {
  const share = clamp((value - low) / (high - low), 0, 1);
  return share * share * (3 - 2 * share);
}

/** `count` points spread evenly over the unit disc from the middle outwards, as x, y, x, y... */
export function spiral(count: number): Float64Array {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  return Float64Array.from({ length: 2 * count }, (_, i) => {
    const point = i >> 1;
    return Math.sqrt((point + 0.5) / count) * (i % 2 ? Math.sin : Math.cos)(point * goldenAngle);
  });
}

/** A fixed number from 0 to 1 for any integer. */
export function hash(value: number): number {
  const mixed = Math.imul(value ^ value >>> 13, 0x85ebca77);
  return (Math.imul(mixed ^ mixed >>> 15, 0x9e3779b1) >>> 16) / 65535;
}
