/** Makes a board paintable by mouse, touch and keyboard. */

import type { Board } from "./board.ts";

/** Digits typed on one cell within this time make one number. */
const TYPING_MS = 1200;

export class BoardPainter {
  cells: number[];
  brush: number;
  readonly #earlier: number[][] = [];
  #cursor = 0;
  #typed = { digits: "", at: 0 };
  #stroke: { before: number[]; value: number } | null = null;

  constructor(readonly board: Board, cells: number[], readonly onChange: () => void) {
    this.cells = cells;
    this.brush = board.values.find(Boolean)!;
    const { host } = board;
    for (const table of host.querySelectorAll("table")) table.role = "grid";
    board.cells.forEach((element, cell) => element.tabIndex = cell ? -1 : 0);
    host.addEventListener("pointerdown", (event) => this.#beginStroke(event));
    host.addEventListener("pointermove", (event) => this.#continueStroke(event));
    addEventListener("pointerup", () => this.#endStroke(true));
    // The browser cancels a touch that turns out to be a scroll.
    addEventListener("pointercancel", () => this.#endStroke(false));
    host.addEventListener("contextmenu", (event) => event.preventDefault());
    host.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey || event.altKey) && this.#press(event)) event.preventDefault();
    });
  }

  get canUndo(): boolean {
    return this.#earlier.length > 0;
  }

  undo(): void {
    this.cells = this.#earlier.pop() ?? this.cells;
    this.onChange();
  }

  /** Changes the painting, as one step to undo. */
  replace(cells: number[]): void {
    if (cells.some((value, cell) => value !== this.cells[cell])) this.#earlier.push(this.cells);
    this.cells = cells;
    this.onChange();
  }

  #beginStroke(event: PointerEvent): void {
    if (!event.isPrimary || this.#cellAt(event) < 0) return;
    this.#stroke = { before: this.cells, value: event.button === 2 ? 0 : this.brush };
    this.#continueStroke(event);
  }

  #continueStroke(event: PointerEvent): void {
    if (!this.#stroke) return;
    const cell = this.#cellAt(event);
    if (cell < 0) return;
    this.#moveTo(cell);
    if (this.cells[cell] === this.#stroke.value) return;
    this.cells = this.cells.with(cell, this.#stroke.value);
    this.onChange();
  }

  #endStroke(keep: boolean): void {
    if (!this.#stroke) return;
    const painted = this.cells;
    this.cells = this.#stroke.before;
    this.#stroke = null;
    this.replace(keep ? painted : this.cells);
  }

  /** By position, because a touch keeps reporting the element on which it began. */
  #cellAt({ clientX, clientY }: PointerEvent): number {
    return this.board.cells.indexOf(document.elementFromPoint(clientX, clientY) as HTMLTableCellElement);
  }

  /** Whether the key meant something. */
  #press({ key, timeStamp }: KeyboardEvent): boolean {
    const target = this.#neighbour(key);
    if (target !== undefined) this.#moveTo(target);
    else if (key === " " || key === "Enter") this.#paint(this.brush);
    else if (key === "Delete" || key === "Backspace") this.#paint(0);
    else if (/^\d$/.test(key)) this.#type(key, timeStamp);
    else return false;
    return true;
  }

  /** Arrows run on over a slice's edge, into the slice that lies that way. */
  #neighbour(key: string): number | undefined {
    const { rows, columns, slicesAcross, shape } = this.board, at = this.#cursor, slice = rows * columns;
    const row = Math.floor(at / columns) % rows, column = at % columns;
    const sideways = slice - (columns - 1);
    const vertically = (shape.length > 3 ? slicesAcross : 1) * slice - (rows - 1) * columns;
    return {
      ArrowLeft: at - (column > 0 ? 1 : sideways),
      ArrowRight: at + (column < columns - 1 ? 1 : sideways),
      ArrowUp: at - (row > 0 ? columns : vertically),
      ArrowDown: at + (row < rows - 1 ? columns : vertically),
      PageUp: at - slice,
      PageDown: at + slice,
    }[key];
  }

  #type(digit: string, now: number): void {
    const { values } = this.board;
    const joined = (now - this.#typed.at < TYPING_MS ? this.#typed.digits : "") + digit;
    const digits = values.some((value) => `${value}`.startsWith(joined)) ? joined : digit;
    this.#typed = { digits, at: now };
    if (values.includes(Number(digits))) this.#paint(Number(digits));
  }

  #paint(value: number): void {
    this.replace(this.cells.with(this.#cursor, value));
  }

  #moveTo(cell: number): void {
    const { cells } = this.board;
    if (!cells[cell]) return;
    cells[this.#cursor].tabIndex = -1;
    cells[cell].tabIndex = 0;
    cells[cell].focus({ preventScroll: this.#stroke !== null });
    this.#cursor = cell;
    this.#typed.digits = "";
  }
}
