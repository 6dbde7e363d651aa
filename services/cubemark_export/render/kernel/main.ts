/** Reads the length of a JSON request, the request and its arrays from stdin, and writes RGBA pictures to stdout. */

import { Blocks, type BlocksRequest } from "./blocks.ts";
import { Refusal } from "./grid.ts";
import type { Camera } from "./lens.ts";
import { Meshes, type MeshesRequest } from "./meshes.ts";
import { Painter, type Subject } from "./picture.ts";

const REFUSED = 3;

interface Request {
  subject: BlocksRequest | MeshesRequest;
  /** The length of each, in bytes. */
  arrays: number[];
  cameras: Camera[];
  width: number;
  height: number;
}

function read(length: number): ArrayBuffer {
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length;) {
    const count = Deno.stdin.readSync(bytes.subarray(done));
    if (count === null) throw new Error("The request ends early.");
    done += count;
  }
  return bytes.buffer;
}

function write(bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += Deno.stdout.writeSync(bytes.subarray(done));
}

function readSubject({ subject, arrays, width }: Request): Subject {
  const [first, second] = arrays.map(read);
  if (subject.kind === "blocks") return new Blocks(subject, new Uint8Array(first), width);
  return new Meshes(subject, new Float32Array(first), new Float32Array(second));
}

try {
  const request: Request = JSON.parse(new TextDecoder().decode(read(new DataView(read(4)).getUint32(0, true))));
  const painter = new Painter(readSubject(request), request.width, request.height);
  for (const camera of request.cameras) write(painter.paint(camera));
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(error.message);
  Deno.exit(REFUSED);
}
