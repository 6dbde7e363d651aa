/** How each block looks. A cell holds 0 for air, or a block's place in this list plus one. */

import looks from "../blocks.json" with { type: "json" };

export interface Block {
  name: string;
  kind: string;
  colour: string;
  pattern: string;
  accent?: string;
  opacity?: number;
  metal?: boolean;
}

export type Vector = [number, number, number];

export const BLOCKS: Block[] = looks;

/** A table by cell value, holding 1 for the blocks of these kinds. */
export function cellsOfKind(...kinds: string[]): Uint8Array {
  return Uint8Array.from([0, ...BLOCKS.map((block) => Number(kinds.includes(block.kind)))]);
}

/** The sRGB channels of `#rrggbb`, from 0 to 255. */
export function channels(colour: string): Vector {
  const value = parseInt(colour.slice(1), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}
