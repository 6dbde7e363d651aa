/**
 * The harness's side of confinement.py.
 *
 * In: one JSON document. Out: one byte when the program starts; then, when it has ended, a line of JSON and any bytes.
 */

export interface Failure {
  name: "syntax_error" | "runtime_error" | "too_deep" | "out_of_memory" | "over_budget";
  detail: string;
  line: number | null;
}

const encoder = new TextEncoder();

export function receive<Request>(): Request {
  const decoder = new TextDecoder(), chunk = new Uint8Array(1 << 16);
  let text = "";
  for (let size; (size = Deno.stdin.readSync(chunk)) !== null;) {
    text += decoder.decode(chunk.subarray(0, size), { stream: true });
  }
  return JSON.parse(text);
}

/** Start the program's clock. From here on, a crash is the program's fault. */
export function announceStart(): void {
  write(encoder.encode(">"));
}

export function fail(failure: Failure): never {
  sendLine({ failure });
  Deno.exit(0);
}

/** Exiting at once means that no promise callback of the program ever runs. */
export function succeed(report: object, payload: () => Uint8Array): never {
  // The line stops the program's clock, so the payload is made after it.
  sendLine({ report });
  write(payload());
  Deno.exit(0);
}

function sendLine(document: object): void {
  const text = JSON.stringify(document, (_, value) => typeof value === "string" ? value.toWellFormed() : value);
  write(encoder.encode(text + "\n"));
}

function write(bytes: Uint8Array): void {
  for (let sent = 0; sent < bytes.length;) sent += Deno.stdout.writeSync(bytes.subarray(sent));
}
