/**
 * A fresh JavaScript realm for one program.
 *
 * Two rules keep it apart from the harness. Only primitives cross, in either direction. And the harness never looks
 * into a program's object, since its getters would then run with the harness's realm as their caller.
 */

import vm from "node:vm";
import { announceStart, fail, type Failure } from "./channel.ts";

const FILENAME = "program.js";
const PROGRAM_FRAME = /^ +at (?:.*[ (])?program\.js:(\d+):\d+\)?$/m;
const MAX_DETAIL_CHARACTERS = 500;
const MAX_STACK_CHARACTERS = 4000;

export class Realm {
  #context = vm.createContext(vm.constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false, wasm: false } });
  #describe = this.adopt(describe);

  constructor(seed: number) {
    this.adopt(prepare)(seed);
  }

  /** A copy of a function that lives in this realm. It can use nothing from the module that it was written in. */
  adopt<Source extends CallableFunction>(source: Source): Source {
    return vm.runInContext(`"use strict"; (${source})`, this.#context, { filename: "cubemark" });
  }

  /** Run a program as a strict script. If it fails, report that and exit. */
  run(code: string): void {
    announceStart();
    const script = compile(code);
    try {
      script.runInContext(this.#context, { displayErrors: false });
    } catch (thrown) {
      const detail = this.#read(thrown, "detail").slice(0, MAX_DETAIL_CHARACTERS) || "a value with no description";
      fail({ name: classify(detail, "runtime_error"), detail, line: programLine(this.#read(thrown, "stack")) });
    }
  }

  #read(thrown: unknown, part: "detail" | "stack"): string {
    try {
      const text = this.#describe(thrown, part);
      return typeof text === "string" ? text : "";
    } catch {
      return "";
    }
  }
}

/** The line of the innermost frame of a stack trace that is the program's own. */
export function programLine(stack: string): number | null {
  const frame = PROGRAM_FRAME.exec(stack.slice(-MAX_STACK_CHARACTERS));
  return frame ? Number(frame[1]) : null;
}

function compile(code: string): vm.Script {
  // Deno tells where a syntax error lies only through an error event, and only if the error has no stack.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return new vm.Script(`"use strict";${code}`, { filename: FILENAME });
  } catch (error) {
    let line = null;
    addEventListener("error", (event) => {
      event.preventDefault();
      if (event.filename === FILENAME) line = event.lineno;
    });
    reportError(error);
    const detail = String(error).slice(0, MAX_DETAIL_CHARACTERS);
    fail({ name: classify(detail, "syntax_error"), detail, line });
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function classify(detail: string, otherwise: Failure["name"]): Failure["name"] {
  if (detail.startsWith("RangeError: Maximum call stack size exceeded")) return "too_deep";
  if (/^RangeError: (.*allocation failed|Invalid string length)/.test(detail)) return "out_of_memory";
  return otherwise;
}

/** Runs in the realm, after the program, which may have replaced any built-in. */
function describe(thrown: unknown, part: "detail" | "stack"): unknown {
  if (typeof thrown !== "object" || thrown === null) return part === "detail" ? String(thrown) : "";
  const { name, message } = thrown as Error;
  if (part === "stack") return (thrown as Error).stack;
  return typeof message === "string" ? `${name ?? "Error"}: ${message}` : JSON.stringify(thrown);
}

/** Runs in the realm, before the program: removes what leads out of it, and what would differ between two runs. */
function prepare(seed: number): void {
  const globals = globalThis as Record<string, unknown>;
  delete globals.queueMicrotask;
  delete globals.Temporal;
  globals.console = Object.fromEntries(Object.keys(console).map((method) => [method, () => {}]));

  // Deno would hand objects of the harness's realm to `globalThis.Error.prepareStackTrace`, so both names are pinned.
  Object.defineProperty(Error, "prepareStackTrace", { get: () => undefined, set() {}, configurable: false });
  Object.defineProperty(globalThis, "Error", { writable: false, configurable: false });

  // Mulberry32, so that `Math.random` does not draw from the stream of `rng`, nor change with V8.
  const { imul, floor } = Math;
  let state = seed | 0;
  Math.random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };

  // A microsecond a reading: a busy wait ends, yet a program that watches the time does not cut its build short.
  const start = Date.UTC(2025, 0, 1), { construct } = Reflect;
  let readings = 0;
  const now = Date.now = () => start + floor(readings++ / 1000);
  globals.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (real, values, target) => construct(real, values.length ? values : [now()], target),
    apply: (real) => new real(now()).toString(),
  });
}
