/** A coarse, blurred copy of a build. It tells a renderer how enclosed a place is, and what glows near it. */

import { BLOCKS, cellsOfKind, channels, type Vector } from "./blocks.ts";

const MAX_TEXELS = 72;
const SHADES = cellsOfKind("opaque", "cut_out");
const EMISSIVE = cellsOfKind("emissive");
const COLOURS = [[0, 0, 0], ...BLOCKS.map((block) => channels(block.colour).map((value) => (value / 255) ** 4))];

/** Empty texels on every side, for the blur to spread into. */
export const MARGIN = 4;

/** A build's cells, with z varying fastest. */
interface Grid {
  size: Vector;
  cells: Uint8Array;
}

export interface Ambience {
  size: Vector;
  blocksPerTexel: number;
  /** RGBA, with x varying fastest: the glow's colour, then the share of the surroundings that is solid. */
  texels: Uint8Array<ArrayBuffer>;
}

export function measureAmbience(grid: Grid): Ambience {
  const blocksPerTexel = Math.max(1, Math.ceil(Math.max(...grid.size) / MAX_TEXELS));
  const size = grid.size.map((side) => Math.ceil(side / blocksPerTexel) + 2 * MARGIN) as Vector;
  const fields = tally(grid, size, blocksPerTexel);
  const texels = new Uint8ClampedArray(4 * fields[0].length), blocksInTexel = blocksPerTexel ** 3;
  fields.forEach((field, channel) => {
    if (!field.some(Boolean)) return;
    for (const stride of [1, size[0], size[0] * size[1]]) blur(field, stride);
    for (let i = 0; i < field.length; i++) {
      const share = field[i] / blocksInTexel;
      // The root lets one lantern show without a lake of lava burning out the picture.
      texels[4 * i + channel] = 255 * (channel === 3 ? share : 2 * Math.sqrt(share));
    }
  });
  return { size, blocksPerTexel, texels: new Uint8Array(texels.buffer) };
}

function tally({ size: [width, height, depth], cells }: Grid, size: Vector, blocksPerTexel: number): Float32Array[] {
  const fields = [0, 1, 2, 3].map(() => new Float32Array(size[0] * size[1] * size[2]));
  const solid = fields[3];
  const texelOf = (block: number) => Math.floor(block / blocksPerTexel) + MARGIN;
  const zOffsets = Int32Array.from({ length: depth }, (_, z) => texelOf(z) * size[0] * size[1]);
  for (let x = 0, i = 0; x < width; x++) {
    for (let y = 0; y < height; y++) {
      const row = texelOf(x) + texelOf(y) * size[0];
      for (let z = 0; z < depth; z++, i++) {
        const cell = cells[i];
        if (cell === 0) continue;
        const texel = row + zOffsets[z];
        solid[texel] += SHADES[cell];
        if (!EMISSIVE[cell]) continue;
        for (let channel = 0; channel < 3; channel++) fields[channel][texel] += COLOURS[cell][channel];
      }
    }
  }
  return fields;
}

/** A binomial blur along one axis. The margin keeps it from running into the next row. */
function blur(field: Float32Array, stride: number): void {
  const old = field.slice();
  for (let i = 2 * stride; i < field.length - 2 * stride; i++) {
    field[i] = (old[i - 2 * stride] + 4 * (old[i - stride] + old[i + stride]) + 6 * old[i] + old[i + 2 * stride]) / 16;
  }
}
