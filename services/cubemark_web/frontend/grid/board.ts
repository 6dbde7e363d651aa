/** A world of any dimension as flat slices: the last two axes are a slice's rows and columns. */

import { cellCount, coordinateOf, type Picture, toneOf } from "./world.ts";

export class Board {
  readonly cells: HTMLTableCellElement[] = [];
  readonly rows: number;
  readonly columns: number;
  /** How many slices lie side by side, where that is fixed by an axis. */
  readonly slicesAcross: number;

  constructor(readonly host: HTMLElement, readonly shape: number[], readonly values: number[]) {
    this.rows = shape.at(-2) ?? 1;
    this.columns = shape.at(-1)!;
    const outer = shape.slice(0, -2);
    this.slicesAcross = outer.length > 1 ? outer.at(-1)! : cellCount(outer);
    host.classList.add("board");
    host.dataset.layout = ["plane", "layers"][outer.length] ?? "lattice";
    host.style.setProperty("--columns", `${this.columns}`);
    host.style.setProperty("--across", `${this.slicesAcross}`);
    host.replaceChildren(...Array.from({ length: cellCount(outer) }, (_, n) => this.#slice(coordinateOf(n, outer))));
  }

  show({ cells, named = [], changed, wrong, right }: Picture): void {
    this.cells.forEach((element, cell) => {
      const value = cells[cell];
      const [mark, aside, words] = wrong?.has(cell)
        ? ["wrong", wrong.get(cell), wrong.get(cell) === null ? ", wrong" : `, should be ${wrong.get(cell)}`]
        : right?.has(cell)
        ? ["right", null, ", right"]
        : changed?.has(cell)
        ? ["changed", changed.get(cell), `, was ${changed.get(cell)}`]
        : ["", null, ""];
      element.textContent = value ? `${value}` : "";
      Object.assign(element.dataset, { tone: toneOf(value, this.values), mark, aside: aside ?? "" });
      element.classList.toggle("long", `${value}`.length > 2);
      element.classList.toggle("named", named.includes(cell));
      element.title = element.ariaLabel = `[${coordinateOf(cell, this.shape).join(", ")}]: ${value || "empty"}${words}`;
    });
  }

  #slice(place: number[]): HTMLElement {
    const table = document.createElement("table");
    if (place.length) table.createCaption().textContent = `[${place.join(", ")}, row, col]`;
    const top = table.insertRow();
    top.append(heading("", "col"), ...Array.from({ length: this.columns }, (_, column) => heading(`${column}`, "col")));
    for (let row = 0; row < this.rows; row++) {
      const line = table.insertRow();
      line.append(heading(this.shape.length > 1 ? `${row}` : "", "row"));
      for (let column = 0; column < this.columns; column++) this.cells.push(line.insertCell());
    }
    const slice = document.createElement("div");
    slice.className = "slice";
    slice.append(table);
    return slice;
  }
}

function heading(text: string, scope: string): HTMLElement {
  return Object.assign(document.createElement("th"), { textContent: text, scope });
}
