/** The worker that `fetchBuild` starts: one `.cubes` file in, one reply out. */

import { type Ambience, measureAmbience } from "@drawing/ambience.ts";
import type { Vector } from "@drawing/blocks.ts";
import { BuildError, decodeCubes } from "./cubes.ts";
import { measureRings } from "./framing.ts";
import { meshGrid } from "./mesher.ts";
import type { Part } from "./quads.ts";

export interface Meshed {
  blockCount: number;
  /** The spans along x, y and z. */
  size: Vector;
  parts: Part[];
  rings: Float32Array;
  ambience: Ambience;
}

export type Reply = Meshed | { error: string };

self.onmessage = async ({ data }: MessageEvent<Uint8Array<ArrayBuffer>>) => {
  try {
    const grid = await decodeCubes(data);
    const { size, blockCount } = grid;
    const parts = meshGrid(grid);
    const ambience = measureAmbience(grid);
    const reply: Reply = { blockCount, size, parts, rings: measureRings(parts, size), ambience };
    self.postMessage(reply, { transfer: [ambience.texels.buffer, ...parts.map((part) => part.vertices.buffer)] });
  } catch (error) {
    if (error instanceof BuildError) self.postMessage({ error: error.message } satisfies Reply);
    else reportError(error);
  }
};
