/** A 3D world as numbered cubes that can be turned. A few hundred cubes need no WebGL. Axis 0 points down. */

import { coordinateOf, type Picture, toneOf } from "./world.ts";

type Point = [across: number, down: number, nearness: number];

const HALF_CUBE = 0.34;
const RADIANS_PER_PIXEL = 0.01;
const PIXELS_PER_KEY = 15;
const MOST_PITCH = 1.5;
const SHADES = [0, 0.14, 0.26];
const TURNS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class CubeView {
  #yaw = -0.5;
  #pitch = 0.4;
  #picture: Picture = { cells: [] };
  #onlyMarked = false;
  #frame = 0;
  #scale = 1;
  readonly #context: CanvasRenderingContext2D;

  constructor(readonly canvas: HTMLCanvasElement, readonly shape: number[], readonly values: number[]) {
    this.#context = canvas.getContext("2d")!;
    let last: PointerEvent;
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture((last = event).pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      this.#turn(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    });
    canvas.addEventListener("keydown", (event) => {
      const turn = TURNS[event.key];
      if (!turn) return;
      event.preventDefault();
      this.#turn(turn[0] * PIXELS_PER_KEY, turn[1] * PIXELS_PER_KEY);
    });
    new ResizeObserver(() => this.#redraw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw());
  }

  show(picture: Picture): void {
    this.#picture = picture;
    this.#redraw();
  }

  /** Fades the cubes that have no mark, so that marked ones show through. */
  seeThrough(on: boolean): void {
    this.#onlyMarked = on;
    this.#redraw();
  }

  #turn(across: number, down: number): void {
    this.#yaw += across * RADIANS_PER_PIXEL;
    this.#pitch = Math.max(-MOST_PITCH, Math.min(MOST_PITCH, this.#pitch + down * RADIANS_PER_PIXEL));
    this.#redraw();
  }

  #redraw(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw(): void {
    const { canvas, shape } = this, context = this.#context, style = getComputedStyle(canvas);
    const { cells, changed, wrong } = this.#picture;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    this.#scale = Math.min(canvas.width, canvas.height) / (Math.hypot(...shape) + 1);
    context.translate(canvas.width / 2, canvas.height / 2);
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    this.#drawAxes(style);

    const isMarked = (cell: number) => wrong?.has(cell) || changed?.has(cell);
    const fading = this.#onlyMarked && cells.some((_, cell) => isMarked(cell));
    const cubes = [...cells.keys()].filter((cell) => cells[cell] || isMarked(cell))
      .map((cell) => ({ cell, centre: coordinateOf(cell, shape).map((x, axis) => x - (shape[axis] - 1) / 2) }))
      .sort((a, b) => this.#project(a.centre)[2] - this.#project(b.centre)[2]);
    for (const { cell, centre } of cubes) {
      context.globalAlpha = fading && !isMarked(cell) ? 0.16 : 1;
      const outline = wrong?.has(cell) ? "--bad" : isMarked(cell) ? "--ink" : null;
      this.#drawCube(centre, cells[cell], outline && style.getPropertyValue(outline), style);
    }
  }

  #drawCube(centre: number[], value: number, outline: string | null, style: CSSStyleDeclaration): void {
    const context = this.#context;
    const units = [0, 1, 2].map((axis) => this.#project([0, 1, 2].map((other) => other === axis ? HALF_CUBE : 0)));
    const [x, y] = this.#project(centre);
    units.forEach((normal, axis) => {
      const side = Math.sign(normal[2]), u = units[(axis + 1) % 3], v = units[(axis + 2) % 3];
      context.beginPath();
      for (const [a, b] of [[-1, -1], [-1, 1], [1, 1], [1, -1]]) {
        context.lineTo(x + side * normal[0] + a * u[0] + b * v[0], y + side * normal[1] + a * u[1] + b * v[1]);
      }
      context.closePath();
      if (value) {
        context.fillStyle = style.getPropertyValue(`--tone-${toneOf(value, this.values)}`);
        context.fill();
        context.fillStyle = `rgb(0 0 0 / ${SHADES[axis]})`;
        context.fill();
      }
      context.strokeStyle = outline ?? "rgb(0 0 0 / 0.15)";
      context.lineWidth = (outline ? 2 : 0.5) * devicePixelRatio;
      context.stroke();
    });
    context.fillStyle = style.getPropertyValue("--on-tone");
    context.font = `600 ${this.#scale * 0.46}px ${style.fontFamily}`;
    if (value) context.fillText(`${value}`, x, y, this.#scale * 0.7);
  }

  /** An edge along each axis, labelled at its high end. None is hidden from the first viewpoint. */
  #drawAxes(style: CSSStyleDeclaration): void {
    const context = this.#context, corner = this.shape.map((side) => -side / 2);
    context.strokeStyle = context.fillStyle = style.getPropertyValue("--ink-faint");
    context.lineWidth = devicePixelRatio;
    context.font = `${12 * devicePixelRatio}px ${style.fontFamily}`;
    const along = (axis: number, length: number) => {
      const start = axis === 0 ? corner.with(1, -corner[1]) : corner;
      const [x, y] = this.#project(start.with(axis, start[axis] + length));
      return [x, y] as const;
    };
    this.shape.forEach((side, axis) => {
      context.beginPath();
      context.moveTo(...along(axis, 0));
      context.lineTo(...along(axis, side + 0.3));
      context.stroke();
      const [x, y] = along(axis, side + (axis === 0 ? 0.9 : 1.6));
      const room = this.canvas.width / 2 - context.measureText("axis 0").width / 2;
      context.fillText(`axis ${axis}`, Math.max(-room, Math.min(room, x)), y);
    });
  }

  #project([down, forward, across]: number[]): Point {
    const [sin, cos] = [Math.sin(this.#yaw), Math.cos(this.#yaw)];
    const [x, z] = [across * cos + forward * sin, forward * cos - across * sin];
    const [lift, level] = [Math.sin(this.#pitch), Math.cos(this.#pitch)];
    return [x * this.#scale, (down * level + z * lift) * this.#scale, z * level - down * lift];
  }
}
