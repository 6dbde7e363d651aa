/** Prints, as JSON, what the viewer's code makes of each `.cubes` file that is named. test_mesher.py judges it. */

import { BuildError, decodeCubes } from "../../../services/cubemark_web/frontend/viewer/cubes.ts";
import { fitFrame, measureRings } from "../../../services/cubemark_web/frontend/viewer/framing.ts";
import { meshCut, meshGrid } from "../../../services/cubemark_web/frontend/viewer/mesher.ts";
import type { Part } from "../../../services/cubemark_web/frontend/viewer/quads.ts";

const CAMERAS = [0.4, 1, 2.5].map((aspect) => ({ pitch: 0.45, fieldOfView: 0.5, aspect }));

async function report(path: string) {
  try {
    const grid = await decodeCubes(await Deno.readFile(path));
    const parts = meshGrid(grid);
    const rings = measureRings(parts, grid.size);
    return {
      size: grid.size,
      blockCount: grid.blockCount,
      vertices: listVertices(parts),
      cutVertices: listVertices(meshCut(grid, Math.ceil(grid.size[1] / 2))),
      frames: CAMERAS.map((camera) => ({
        ...camera,
        ...fitFrame(rings, camera.pitch, camera.fieldOfView, camera.aspect),
      })),
    };
  } catch (error) {
    if (error instanceof BuildError) return { error: error.message };
    throw error;
  }
}

function listVertices(parts: Part[]): number[] {
  return parts.flatMap((part) => [...part.vertices]);
}

const reports = [];
for (const path of Deno.args) reports.push(await report(path));
console.log(JSON.stringify(reports));
