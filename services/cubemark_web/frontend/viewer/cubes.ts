/** Reads the `.cubes` format, which docs/voxel/formats.md describes. */

import { BLOCKS, type Vector } from "@drawing/blocks.ts";

const MAGIC = "CUBES";
const VERSION = 1;
const HEADER_BYTES = 18;
const MAX_SIDE = 512;
const PIECE_BYTES = 4096;

/** An error whose message is fit to show. */
export class BuildError extends Error {}

export interface Grid {
  size: Vector;
  /** The cell at (x, y, z) is at `(x * size[1] + y) * size[2] + z`. */
  cells: Uint8Array;
  blockCount: number;
}

export async function decodeCubes(file: Uint8Array<ArrayBuffer>): Promise<Grid> {
  const size = readSize(file);
  const cells = new Uint8Array(size[0] * size[1] * size[2]);
  let filled = 0;
  let blockCount = 0;
  // A pair may be split between two pieces of the stream.
  let cell = -1;
  for await (const piece of inflate(file.subarray(HEADER_BYTES))) {
    for (let i = 0; i < piece.length; i++) {
      if (cell < 0) {
        cell = piece[i];
        continue;
      }
      const end = filled + piece[i] + 1;
      if (end > cells.length || cell > BLOCKS.length) throw damaged();
      if (cell > 0) {
        blockCount += end - filled;
        while (filled < end) cells[filled++] = cell;
      }
      filled = end;
      cell = -1;
    }
  }
  if (filled < cells.length || cell >= 0) throw damaged();
  return { size, cells, blockCount };
}

function readSize(file: Uint8Array): Vector {
  if (file.length < HEADER_BYTES || String.fromCharCode(...file.subarray(0, MAGIC.length)) !== MAGIC) throw damaged();
  if (file[MAGIC.length] !== VERSION) throw new BuildError("This build is in a newer format. Reload the page.");
  const header = new DataView(file.buffer, file.byteOffset);
  const size = [12, 14, 16].map((offset) => header.getUint16(offset, true)) as Vector;
  if (Math.max(...size) > MAX_SIDE) throw damaged();
  return size;
}

async function* inflate(compressed: Uint8Array<ArrayBuffer>): AsyncGenerator<Uint8Array> {
  // Browsers inflate all of a piece at once, so small pieces bound the memory that this takes.
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset < compressed.length) controller.enqueue(compressed.subarray(offset, offset += PIECE_BYTES));
      else controller.close();
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  while (true) {
    const { done, value } = await reader.read().catch(() => Promise.reject(damaged()));
    if (done) return;
    yield value;
  }
}

function damaged(): BuildError {
  return new BuildError("This build's file is damaged, so it cannot be shown.");
}
