/** Worlds and their histories. The shapes are those of cubemark_schema.grid.play; a world's cells are row-major. */

export interface Step {
  named: number[];
  changes: [cell: number, value: number][];
}

export interface Replay {
  shape: number[];
  values: number[];
  initial: number[];
  steps: Step[];
}

/** What a view draws. */
export interface Picture {
  cells: number[];
  /** The cells that the event gives by coordinate. */
  named?: number[];
  /** What each changed cell held before. */
  changed?: Map<number, number>;
  /** What each wrong cell should hold, or null while that is not to be given away. */
  wrong?: Map<number, number | null>;
  right?: Set<number>;
}

const TONE_COUNT = 13;

/** Which of the style sheet's `--tone-N` colours a value has. Only an empty cell has tone 0. */
export function toneOf(value: number, values: number[]): number {
  return value === 0 ? 0 : 1 + (values.filter(Boolean).indexOf(value) % TONE_COUNT);
}

export function coordinateOf(cell: number, shape: number[]): number[] {
  return shape.map((side, axis) => Math.floor(cell / cellCount(shape.slice(axis + 1))) % side);
}

export function cellCount(shape: number[]): number {
  return shape.reduce((product, side) => product * side, 1);
}

export function worldAfter(replay: Replay, eventCount: number): number[] {
  const cells = [...replay.initial];
  for (const step of replay.steps.slice(0, eventCount)) {
    for (const [cell, value] of step.changes) cells[cell] = value;
  }
  return cells;
}

/** What `other` holds, wherever it differs from `cells`. */
export function differences(cells: number[], other: number[]): Map<number, number> {
  return new Map([...other.entries()].filter(([cell, value]) => cells[cell] !== value));
}

export function pictureAfter(replay: Replay, eventCount: number): Picture {
  const cells = worldAfter(replay, eventCount);
  if (eventCount === 0) return { cells };
  const changed = differences(cells, worldAfter(replay, eventCount - 1));
  return { cells, changed, named: replay.steps[eventCount - 1].named };
}
