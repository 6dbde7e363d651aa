/** The voxel grid that a program draws on. It follows the same rules as cubemark_tracks/voxel/expansion.py. */

// Blocks beat lines and lines beat boxes, whenever they were drawn. So a cell holds its layer plus its value, which
// leaves room for 84 block types.
const LAYER = 85;
const BOXES = 0, LINES = LAYER, BLOCKS = 2 * LAYER;

const MAX_UNKNOWN_NAMES = 5;
const MAX_NAME_CHARACTERS = 60;

interface Material {
  /** 0 if the palette does not know the name. */
  value: number;
  name: string;
  /** For an unknown name: the cells asked for, and the layer and the call in which expansion first meets it. */
  size: number;
  layer: number;
  call: number;
}

export class Canvas {
  #grid: number;
  #values: Map<string, number>;
  #overBudget: () => never;
  #cells: Uint8Array;
  #low: Int32Array;
  #high = new Int32Array(3).fill(-1);
  #remaining: number;
  #negative = 0;
  #outside = 0;
  #unknownCalls = 0;
  #materials = new Map<string, Material>();
  #lastType = "";
  #lastMaterial!: Material;

  constructor(grid: number, values: Record<string, number>, budget: number, overBudget: () => never) {
    this.#grid = grid;
    this.#values = new Map(Object.entries(values));
    this.#remaining = budget;
    this.#overBudget = overBudget;
    this.#cells = new Uint8Array(grid ** 3);
    this.#low = new Int32Array(3).fill(grid);
  }

  get overspent(): boolean {
    return this.#remaining < 0;
  }

  block(x: number, y: number, z: number, type: string): void {
    const value = this.#charge(1, type, BLOCKS);
    if (value) this.#put(x, y, z, BLOCKS, value);
  }

  line(x: number, y: number, z: number, x2: number, y2: number, z2: number, type: string): void {
    const dx = x2 - x, dy = y2 - y, dz = z2 - z;
    const steps = Math.max(Math.abs(dx), Math.abs(dy), Math.abs(dz));
    const value = this.#charge(steps + 1, type, LINES);
    for (let step = 0; value && step <= steps; step++) {
      const t = steps && step / steps;
      this.#put(Math.round(x + dx * t), Math.round(y + dy * t), Math.round(z + dz * t), LINES, value);
    }
  }

  box(x1: number, y1: number, z1: number, x2: number, y2: number, z2: number, type: string): void {
    if (x1 > x2) [x1, x2] = [x2, x1];
    if (y1 > y2) [y1, y2] = [y2, y1];
    if (z1 > z2) [z1, z2] = [z2, z1];
    const size = span(x1, x2) * span(y1, y2) * span(z1, z2);
    const value = size < Infinity && this.#charge(size, type, BOXES);
    if (!value) return;

    const grid = this.#grid, cells = this.#cells;
    x1 = Math.max(x1, 0), y1 = Math.max(y1, 0), z1 = Math.max(z1, 0);
    const notNegative = span(x1, x2) * span(y1, y2) * span(z1, z2);
    x2 = Math.min(x2, grid - 1), y2 = Math.min(y2, grid - 1), z2 = Math.min(z2, grid - 1);
    const inside = span(x1, x2) * span(y1, y2) * span(z1, z2);
    this.#negative += size - notNegative;
    this.#outside += notNegative - inside;
    if (!inside) return;

    this.#include(x1, y1, z1);
    this.#include(x2, y2, z2);
    for (let x = x1; x <= x2; x++) {
      for (let y = y1; y <= y2; y++) {
        const row = (x * grid + y) * grid;
        for (let at = row + z1 | 0, last = row + z2 | 0; at <= last; at++) if (cells[at] < LINES) cells[at] = value;
      }
    }
  }

  report() {
    const unknown = [...new Set(this.#materials.values())].filter((material) => material.size);
    unknown.sort((a, b) => b.size - a.size || a.layer - b.layer || a.call - b.call);
    return {
      origin: [...this.#low],
      shape: [...this.#high].map((high, axis) => span(this.#low[axis], high)),
      dropped: {
        negative: this.#negative,
        outside: this.#outside,
        unknown: unknown.slice(0, MAX_UNKNOWN_NAMES).map((
          { name, size },
        ) => [name.slice(0, MAX_NAME_CHARACTERS), size]),
        unknown_names: unknown.length,
      },
    };
  }

  /** The cells within the bounds, in x, y, z order. They are packed in place, so the canvas is spent. */
  crop(): Uint8Array {
    const grid = this.#grid, cells = this.#cells, [x1, y1, z1] = this.#low, [x2, y2, z2] = this.#high;
    let size = 0;
    for (let x = x1; x <= x2; x++) {
      for (let y = y1; y <= y2; y++) {
        const row = (x * grid + y) * grid;
        for (let at = row + z1; at <= row + z2; at++) cells[size++] = cells[at] % LAYER;
      }
    }
    return cells.subarray(0, size);
  }

  /** Spend a call's size from the budget, and return the value to write, or 0 for none. */
  #charge(size: number, type: string, layer: number): number {
    if ((this.#remaining -= size) < 0) this.#overBudget();
    if (type !== this.#lastType) {
      this.#lastMaterial = this.#materials.get(type) ?? this.#resolve(type);
      this.#lastType = type;
    }
    const material = this.#lastMaterial;
    if (!material.value) {
      material.size += size;
      if (layer < material.layer) [material.layer, material.call] = [layer, this.#unknownCalls++];
    }
    return material.value;
  }

  #resolve(type: string): Material {
    const name = type.trim().toLowerCase();
    const value = this.#values.get(name.replace(/^minecraft:/, "").replaceAll("-", "_")) ?? 0;
    const material = this.#materials.get(name) ?? { value, name, size: 0, layer: Infinity, call: 0 };
    this.#materials.set(name, material).set(type, material);
    return material;
  }

  #put(x: number, y: number, z: number, layer: number, value: number): void {
    const grid = this.#grid;
    if (x < 0 || y < 0 || z < 0) this.#negative++;
    else if (x >= grid || y >= grid || z >= grid) this.#outside++;
    else {
      const at = (x * grid + y) * grid + z | 0;
      if (this.#cells[at] < layer + LAYER) this.#cells[at] = layer + value;
      this.#include(x, y, z);
    }
  }

  #include(x: number, y: number, z: number): void {
    const low = this.#low, high = this.#high;
    if (x < low[0]) low[0] = x;
    if (y < low[1]) low[1] = y;
    if (z < low[2]) low[2] = z;
    if (x > high[0]) high[0] = x;
    if (y > high[1]) high[1] = y;
    if (z > high[2]) high[2] = z;
  }
}

function span(low: number, high: number): number {
  return high < low ? 0 : high - low + 1;
}
