/** Runs one scene program, and sends back the scene that it leaves. */

import { Refusal } from "./arguments.ts";
import { receive, succeed } from "./channel.ts";
import { Realm } from "./realm.ts";
import { CALLS, type Setting, Stage } from "./stage.ts";

type Call = (name: string, values: string) => string;

/** Runs in the program's realm. `call` is not of that realm: only strings pass through it, and it never gets out. */
function defineGlobals(call: Call, names: string, plateSize: number): void {
  // Held here, because the program may replace any of them.
  const { parse, stringify } = JSON, StackError = RangeError;

  function ask(name: string, values: unknown[]): unknown {
    const text = `${stringify(values)}`;
    let answer;
    try {
      answer = call(name, text);
    } catch {
      // Only a full stack makes it throw, and that error would belong to the harness's realm.
      throw new StackError("Maximum call stack size exceeded");
    }
    const { value, refusal } = parse(answer);
    if (refusal) throw new Error(refusal);
    return value;
  }

  function printed(value: unknown): string {
    try {
      return typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value);
    } catch {
      return "[unprintable]";
    }
  }

  const globals = globalThis as Record<string, unknown>;
  for (const name of names.split(" ")) globals[name] = (...values: unknown[]) => ask(name, values);
  const log = (...values: unknown[]) => void ask("log", [values.map(printed).join(" ")]);
  Object.assign(console, { log, info: log, warn: log, error: log, debug: log, table: log });
  Object.assign(globals, { rng: Math.random, PLATE_SIZE: plateSize });
}

const request = receive<Setting & { code: string; seed: number }>();
const stage = new Stage(request);

function call(name: string, values: string): string {
  try {
    const [first, second, third] = JSON.parse(values);
    return JSON.stringify({ value: stage[name as typeof CALLS[number]](first, second, third) });
  } catch (error) {
    if (error instanceof RangeError) throw error;
    return JSON.stringify({ refusal: `${name}: ${error instanceof Refusal ? error.message : "unreadable arguments"}` });
  }
}

const realm = new Realm(request.seed);
realm.adopt(defineGlobals)(call, CALLS.filter((name) => name !== "log").join(" "), request.scene.size_m);
realm.run(request.code);
succeed({}, () => new TextEncoder().encode(JSON.stringify(stage.result())));
