/** Reading what a scene program passes. Every value has been through JSON, so NaN and undefined arrive as null. */

export type Vector = [number, number, number];

/** A mistake in a call, which the program is told about and may catch. */
export class Refusal extends Error {}

export function shown(value: unknown): string {
  return value == null ? "missing or not a number" : JSON.stringify(value).slice(0, 80);
}

export function number(value: unknown, what: string, least: number, most: number): number {
  if (typeof value !== "number") throw new Refusal(`${what} must be a finite number, but is ${shown(value)}`);
  if (value < least || value > most) throw new Refusal(`${what} must be from ${least} to ${most}, but is ${value}`);
  return Math.round(value * 1e4) / 1e4;
}

/** From `[x, y, z]` or `{x, y, z}`. Only with a default may z be left out. */
export function vector(value: unknown, what: string, least: number, most: number, z?: number): Vector {
  const parts = isObject(value) ? [value.x, value.y, ...("z" in value ? [value.z] : [])] : value;
  if (!Array.isArray(parts) || (parts.length !== 3 && (parts.length !== 2 || z === undefined))) {
    throw new Refusal(`${what} must be ${z === undefined ? "" : "[x, y] or "}[x, y, z], but is ${shown(value)}`);
  }
  return [...parts, z].slice(0, 3).map((part, axis) => number(part, `${what}'s ${"xyz"[axis]}`, least, most)) as Vector;
}

export function choice(value: unknown, what: string, choices: string[]): string {
  const plain = typeof value === "string" ? value.trim().toLowerCase() : "";
  if (choices.includes(plain)) return plain;
  throw new Refusal(`${what} must be one of ${choices.join(", ")}, but is ${shown(value)}`);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Up to five ids that are known by a word most like `given`. */
export function closest(given: string, termsById: [string, string[]][]): string[] {
  const plain = given.slice(0, 100).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_"), words = plain.split("_");
  const difference = (term: string) => Math.min(edits(plain, term) / plain.length, words.includes(term) ? 0.35 : 1);
  const ranked = termsById
    .map(([id, terms]) => ({ id, difference: Math.min(...[id, ...terms].map(difference)) }))
    .filter(({ difference }) => difference <= 0.5)
    .sort((a, b) => a.difference - b.difference);
  return ranked.filter(({ difference }) => difference <= ranked[0].difference + 0.1).slice(0, 5).map(({ id }) => id);
}

/** Levenshtein's distance. */
function edits(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + +(from[i] !== to[j])));
    row = next;
  }
  return row[to.length];
}
