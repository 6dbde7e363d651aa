/** Runs one voxel program, and sends back its cells. */

import { Canvas } from "./canvas.ts";
import { fail, receive, succeed } from "./channel.ts";
import { programLine, Realm } from "./realm.ts";

interface Request {
  code: string;
  grid: number;
  palette: string;
  /** An unsigned 32-bit integer. */
  seed: number;
  values: Record<string, number>;
  budget: number;
  over_budget: string;
}

/** Runs in the program's realm. The canvas is not of that realm: it gets only primitives, and never gets out. */
function defineGlobals(canvas: Canvas, grid: number, palette: string, seed: number): void {
  // Held here, because the program may replace any of them.
  const toNumber = Number, { isFinite } = Number, { trunc } = Math, { isArray } = Array, { setPrototypeOf } = Object;
  const trim = Function.prototype.call.bind(String.prototype.trim), StackError = RangeError;

  // In MineBench these errors come from another realm, so a program that asks finds them no `instanceof Error`.
  const foreign = { name: "TypeError", toString: Error.prototype.toString };
  function refuse(message: string): never {
    throw setPrototypeOf(new Error(message), foreign);
  }

  // Only a full stack makes the canvas throw, and that error would belong to the harness's realm.
  function overflow(): never {
    throw new StackError("Maximum call stack size exceeded");
  }

  function coordinate(value: unknown, what: string): number {
    const number = toNumber(value);
    if (!isFinite(number)) refuse(`${what} must be a finite number, but is ${value === undefined ? value : number}`);
    return trunc(number);
  }

  let lastType = "stone";
  function blockType(value: unknown, call: string): string {
    if (value === lastType) return lastType;
    if (typeof value === "string" && trim(value)) return lastType = value;
    const found = typeof value === "string" ? "blank" : value == null ? value : `of type ${typeof value}`;
    refuse(`the last argument of ${call} must be a block name such as "stone", but is ${found}`);
  }

  function point(value: unknown, what: string): Record<string, unknown> {
    if (typeof value !== "object" || value === null || isArray(value)) refuse(`${what} must be an object {x, y, z}`);
    return value as Record<string, unknown>;
  }

  function block(x: unknown, y: unknown, z: unknown, type: unknown): void {
    const i = coordinate(x, "block's x"), j = coordinate(y, "block's y"), k = coordinate(z, "block's z");
    const name = blockType(type, "block(x, y, z, type)");
    try {
      canvas.block(i, j, k, name);
    } catch {
      overflow();
    }
  }

  function box(x1: unknown, y1: unknown, z1: unknown, x2: unknown, y2: unknown, z2: unknown, type: unknown): void {
    const i1 = coordinate(x1, "box's x1"), j1 = coordinate(y1, "box's y1"), k1 = coordinate(z1, "box's z1");
    const i2 = coordinate(x2, "box's x2"), j2 = coordinate(y2, "box's y2"), k2 = coordinate(z2, "box's z2");
    const name = blockType(type, "box(x1, y1, z1, x2, y2, z2, type)");
    try {
      canvas.box(i1, j1, k1, i2, j2, k2, name);
    } catch {
      overflow();
    }
  }

  function line(...values: unknown[]): void {
    const points = values.length === 3;
    if (!points && values.length !== 7) {
      refuse(`line takes (x1, y1, z1, x2, y2, z2, type) or (from, to, type), but got ${values.length} arguments`);
    }
    const from = points ? point(values[0], "line's from") : { x: values[0], y: values[1], z: values[2] };
    const to = points ? point(values[1], "line's to") : { x: values[3], y: values[4], z: values[5] };
    const i1 = coordinate(from.x, "line's x1"), j1 = coordinate(from.y, "line's y1");
    const k1 = coordinate(from.z, "line's z1"), i2 = coordinate(to.x, "line's x2");
    const j2 = coordinate(to.y, "line's y2"), k2 = coordinate(to.z, "line's z2");
    const name = blockType(values[values.length - 1], "line");
    try {
      canvas.line(i1, j1, k1, i2, j2, k2, name);
    } catch {
      overflow();
    }
  }

  let state = seed | 0 || 1;
  function rng(): number {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  }

  Object.assign(globalThis, { block, box, line, rng, GRID_SIZE: grid, PALETTE: palette });
}

const request = receive<Request>();

/** Exits rather than throws, so that a flood of calls inside `try` still ends at once. */
function overBudget(): never {
  fail({ name: "over_budget", detail: request.over_budget, line: programLine(new Error().stack ?? "") });
}

const canvas = new Canvas(request.grid, request.values, request.budget, overBudget);
const realm = new Realm(request.seed);
realm.adopt(defineGlobals)(canvas, request.grid, request.palette, request.seed);
realm.run(request.code);
// On a nearly full stack the exit itself can overflow, and the program can catch that.
if (canvas.overspent) overBudget();
succeed(canvas.report(), () => canvas.crop());
