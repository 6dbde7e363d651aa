/** Turns cells into rectangles. After one pass over the cells, the work grows only with the faces that show. */

import { cellsOfKind, type Vector } from "@drawing/blocks.ts";
import { BuildError, type Grid } from "./cubes.ts";
import { ACROSS, type Part, PartWriter, type Quad, TOP_FACE } from "./quads.ts";

// A solid cube of 512 shows 1.6 million faces, and a detailed city of 256 needs a fifth of a million quads.
const MAX_FACES = 10_000_000;
const MAX_QUADS = 2_000_000;

const HIDES = cellsOfKind("opaque", "emissive");
const SHADES = cellsOfKind("opaque", "cut_out");
const TRANSPARENT = cellsOfKind("transparent");
const ALL_OPEN = 0xff;

/** A place in a plane is `u * ROW + v`. The row is one longer than any build, so that a run stops at its end. */
const ROW = 513;

/** Mesh every face that shows: those whose neighbour is neither the same block nor one that hides it. */
export function meshGrid(grid: Grid): Part[] {
  const mask = new Uint16Array(ROW * ROW);
  let quadCount = 0;
  return findFaces(grid).flatMap((planes, face) => {
    const writers = [new PartWriter(face, false), new PartWriter(face, true)];
    planes.forEach((places, layer) => {
      describeFaces(grid, face, layer, places, mask);
      mergeFaces(mask, places, layer + (face & 1), (quad) => {
        if (++quadCount > MAX_QUADS) throw tooIntricate();
        writers[TRANSPARENT[quad.cell]].add(quad);
      });
    });
    return writers.flatMap((writer) => writer.finish());
  });
}

/** The lid of a build that is cut down to `layers` layers, so that solids look solid. */
export function meshCut({ size, cells }: Grid, layers: number): Part[] {
  const mask = new Uint16Array(ROW * ROW);
  const places: number[] = [];
  for (let x = 0; x < size[0]; x++) {
    for (let z = 0; z < size[2]; z++) {
      const cell = cells[(x * size[1] + layers - 1) * size[2] + z];
      if (cell === 0) continue;
      places.push(x * ROW + z);
      mask[x * ROW + z] = cell | ALL_OPEN << 8;
    }
  }
  const writers = [new PartWriter(TOP_FACE, false, true), new PartWriter(TOP_FACE, true, true)];
  mergeFaces(mask, places, layers, (quad) => writers[TRANSPARENT[quad.cell]].add(quad));
  return writers.flatMap((writer) => writer.finish());
}

/** The places of the faces that show, in rising order, by face and then by layer. */
function findFaces({ size, cells }: Grid): number[][][] {
  const [width, height, depth] = size;
  const slab = height * depth;
  const faces = [0, 1, 2, 3, 4, 5].map((face) => Array.from({ length: size[face >> 1] }, (): number[] => []));
  let count = 0;
  let fewestQuads = 0;
  const shows = (cell: number, neighbour: number) => neighbour !== cell && HIDES[neighbour] === 0;
  const add = (places: number[], u: number, v: number) => {
    if (++count > MAX_FACES) throw tooIntricate();
    places.push(u * ROW + v);
  };
  for (let x = 0, i = 0; x < width; x++) {
    for (let y = 0; y < height; y++) {
      for (let z = 0; z < depth; z++, i++) {
        const cell = cells[i];
        if (cell === 0) continue;
        const countBefore = count;
        if (x === 0 || shows(cell, cells[i - slab])) add(faces[0][x], y, z);
        if (x === width - 1 || shows(cell, cells[i + slab])) add(faces[1][x], y, z);
        if (y === 0 || shows(cell, cells[i - depth])) add(faces[2][y], x, z);
        if (y === height - 1 || shows(cell, cells[i + depth])) add(faces[3][y], x, z);
        if (z === 0 || shows(cell, cells[i - 1])) add(faces[4][z], x, y);
        if (z === depth - 1 || shows(cell, cells[i + 1])) add(faces[5][z], x, y);
        if (count === countBefore || x === 0 || y === 0 || z === 0) continue;
        // Each face of a block that is unlike all three before it starts a quad. That gives a checkerboard away early.
        if (cell === cells[i - 1] || cell === cells[i - depth] || cell === cells[i - slab]) continue;
        if ((fewestQuads += count - countBefore) > MAX_QUADS) throw tooIntricate();
      }
    }
  }
  return faces;
}

/** Write each face into the mask as its cell, with the openness of its corners in the high byte. */
function describeFaces({ size, cells }: Grid, face: number, layer: number, places: number[], mask: Uint16Array): void {
  const strides: Vector = [size[1] * size[2], size[2], 1];
  const axis = face >> 1;
  const [uSize, vSize] = ACROSS[axis].map((across) => size[across]);
  const [uStride, vStride] = ACROSS[axis].map((across) => strides[across]);
  const front = layer + (face & 1 ? 1 : -1);
  const frontStart = front * strides[axis];
  const isOutermost = front < 0 || front >= size[axis];
  const shade = (u: number, v: number) =>
    u < 0 || v < 0 || u >= uSize || v >= vSize ? 0 : SHADES[cells[frontStart + u * uStride + v * vStride]];

  for (const place of places) {
    const u = Math.floor(place / ROW);
    const v = place - u * ROW;
    const cell = cells[layer * strides[axis] + u * uStride + v * vStride];
    let openness = ALL_OPEN;
    if (!isOutermost && SHADES[cell]) {
      for (let corner = 0; corner < 4; corner++) {
        const besideU = u + (corner & 1 ? 1 : -1);
        const besideV = v + (corner & 2 ? 1 : -1);
        const sides = shade(besideU, v) + shade(u, besideV);
        openness -= (sides === 2 ? 3 : sides + shade(besideU, besideV)) << 2 * corner;
      }
    }
    mask[place] = cell | openness << 8;
  }
}

/** Cover the mask greedily with rectangles of equal faces, which leaves it empty. */
function mergeFaces(mask: Uint16Array, places: number[], plane: number, emit: (quad: Quad) => void): void {
  for (const place of places) {
    const key = mask[place];
    if (key === 0) continue;
    const openness = key >> 8;
    // A face can be stretched only in a direction along which its shading does not change.
    const evenAlongU = (openness & 0x33) === (openness >> 2 & 0x33);
    const evenAlongV = (openness & 0x0f) === openness >> 4;
    let width = 1;
    let height = 1;
    while (evenAlongV && mask[place + height] === key) height++;
    while (evenAlongU && holdsOnly(mask, place + width * ROW, height, key)) width++;
    for (let row = 0; row < width; row++) {
      for (let i = 0; i < height; i++) mask[place + row * ROW + i] = 0;
    }
    emit({ cell: key & 0xff, plane, u: Math.floor(place / ROW), v: place % ROW, width, height, openness });
  }
}

function holdsOnly(mask: Uint16Array, start: number, length: number, key: number): boolean {
  for (let i = start; i < start + length; i++) {
    if (mask[i] !== key) return false;
  }
  return true;
}

function tooIntricate(): BuildError {
  return new BuildError("This build is too intricate to show: it has millions of separate faces.");
}
