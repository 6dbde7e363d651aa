/** A puzzle or an answer on the GPU: coloured cells in a box, with the faulty ones marked. */

import * as THREE from "three";
import type { Subject } from "../viewer/viewport.ts";

type Cell = [x: number, y: number, z: number];

/** As `Figure` in cubemark_web/tracks/puzzle/figures.py. */
export interface Figure {
  size: Cell;
  /** Whether the size is the puzzle's box, which is then drawn with its axes. */
  boxed: boolean;
  parts: FigurePart[];
  names: [text: string, cell: Cell][];
  faults: Cell[];
}

interface FigurePart {
  colour: string;
  cells: Cell[];
  /** The side of each cube, as a share of its cell. */
  thickness: number;
  /** Whether neighbouring cubes are bridged into one solid. */
  joined: boolean;
}

/** As in puzzle.css. */
const FAULT_COLOUR = "#ff1fa8";
const LINE_COLOUR = "#8a8f99";
const AXES = ["x", "y", "z"];
const CORNERS = Array.from({ length: 8 }, (_, bits) => [bits & 1, bits >> 1 & 1, bits >> 2]);

export class DrawnFigure implements Subject {
  readonly box: THREE.Box3;
  /** How far it reaches from its upright axis at each height, with room for the axes' names. */
  readonly rings: Float32Array;
  #scene = new THREE.Scene();
  #disposables: { dispose(): void }[] = [];
  #cube = this.#own(new THREE.BoxGeometry());

  /** `layers` is how many layers to show, counted from the bottom. */
  constructor(figure: Figure, layers: number, markFaults: boolean) {
    const [width, height, depth] = figure.size;
    this.box = new THREE.Box3(new THREE.Vector3(), new THREE.Vector3(...figure.size));
    const radius = Math.hypot(width, depth) / 2;
    // Loose pieces stand in a flat wall. Framing the whole cylinder that it turns in would leave them tiny.
    this.rings = figure.boxed
      ? Float32Array.of(...Array(height + 1).fill(radius + 0.3), (radius + 0.3) / 3)
      : Float32Array.from({ length: height + 1 }, (_, y) => 1 + 2 * radius * Math.sqrt(y * (height - y)) / height);
    const sun = new THREE.DirectionalLight("#ffffff", 1.7);
    sun.position.set(0.35, 1, 0.7);
    this.#scene.add(sun, new THREE.HemisphereLight("#ffffff", "#9a968c", 1.6));

    const isShown = (cell: Cell) => cell[1] < layers;
    const letterSize = Math.max(...figure.size) / 22 + (figure.boxed ? 0.28 : 0.45);
    for (const part of figure.parts) this.#addPart({ ...part, cells: part.cells.filter(isShown) });
    for (const [text, cell] of figure.names) if (isShown(cell)) this.#addName(text, middleOf(cell), letterSize, true);
    if (markFaults) this.#addFaults(figure.faults.filter(isShown));
    if (figure.boxed) this.#addBox(figure.size, letterSize);
  }

  draw(renderer: THREE.WebGLRenderer, camera: THREE.Camera): void {
    renderer.render(this.#scene, camera);
  }

  dispose(): void {
    for (const resource of this.#disposables) resource.dispose();
  }

  #own<Resource extends { dispose(): void }>(resource: Resource): Resource {
    this.#disposables.push(resource);
    return resource;
  }

  #addPart({ colour, cells, thickness, joined }: FigurePart): void {
    const present = new Set(cells.map(String));
    // A solid fills the middle of each cell, and of each pair, square or cube of cells that are all present.
    const solids = cells.flatMap((cell) =>
      (joined ? CORNERS : CORNERS.slice(0, 1))
        .filter((span) =>
          CORNERS.every((corner) => present.has(String(cell.map((at, axis) => at + corner[axis] * span[axis]))))
        )
        .map((span) => ({
          middle: middleOf(cell).addScaledVector(new THREE.Vector3(...span), 0.5),
          sides: new THREE.Vector3(...span.map((isBetween) => isBetween ? 1 - thickness : thickness)),
        }))
    );
    this.#addSolids(solids, new THREE.MeshLambertMaterial({ color: colour }));
  }

  /** Each faulty cell is a cage that shows through everything, since it is often inside the answer. */
  #addFaults(cells: Cell[]): void {
    const corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]];
    const bars = cells.flatMap((cell) =>
      [0, 1, 2].flatMap((axis) =>
        corners.map(([a, b]) => ({
          middle: new THREE.Vector3().setComponent((axis + 1) % 3, a).setComponent((axis + 2) % 3, b)
            .multiplyScalar(0.94).add(middleOf(cell)),
          sides: new THREE.Vector3().setScalar(0.04).setComponent(axis, 0.98),
        }))
      )
    );
    this.#addSolids(bars, new THREE.MeshBasicMaterial({ color: FAULT_COLOUR }));
    const faint = { color: FAULT_COLOUR, depthTest: false, transparent: true, opacity: 0.3 };
    this.#addSolids(bars, new THREE.MeshBasicMaterial(faint));
  }

  #addSolids(solids: { middle: THREE.Vector3; sides: THREE.Vector3 }[], paint: THREE.Material): void {
    const mesh = this.#own(new THREE.InstancedMesh(this.#cube, this.#own(paint), solids.length));
    const [matrix, upright] = [new THREE.Matrix4(), new THREE.Quaternion()];
    solids.forEach(({ middle, sides }, index) => mesh.setMatrixAt(index, matrix.compose(middle, upright, sides)));
    this.#scene.add(mesh);
  }

  /** The box's edges, its floor, and each axis's name at the far end of the edge that starts at [0,0,0]. */
  #addBox([width, height, depth]: Cell, letterSize: number): void {
    const along = (count: number, line: (at: number) => number[]) => [...Array(count + 1).keys()].flatMap(line);
    const ends = [...along(width, (x) => [x, 0, 0, x, 0, depth]), ...along(depth, (z) => [0, 0, z, width, 0, z])];
    const floor = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(ends, 3));
    const edges = this.#own(new THREE.Box3Helper(this.box, LINE_COLOUR));
    this.#scene.add(edges, new THREE.LineSegments(this.#own(floor), edges.material));
    [width, height, depth].forEach((side, axis) => {
      this.#addName(AXES[axis], new THREE.Vector3().setComponent(axis, side + 0.6 * letterSize), letterSize, false);
    });
  }

  /** A part's name is a badge that shows through everything. An axis's is a plain letter. */
  #addName(text: string, position: THREE.Vector3, size: number, isBadge: boolean): void {
    const canvas = Object.assign(document.createElement("canvas"), { width: 96, height: 96 });
    const pen = canvas.getContext("2d")!;
    Object.assign(pen, { font: `600 ${isBadge ? 60 : 80}px sans-serif`, textAlign: "center", textBaseline: "middle" });
    pen.fillStyle = "#ffffff";
    pen.arc(48, 48, 44, 0, 2 * Math.PI);
    if (isBadge) pen.fill();
    pen.fillStyle = isBadge ? "#1a1d23" : LINE_COLOUR;
    pen.fillText(text, 48, isBadge ? 52 : 44, 76);
    const map = this.#own(Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace }));
    const sprite = new THREE.Sprite(this.#own(new THREE.SpriteMaterial({ map, depthTest: !isBadge })));
    sprite.position.copy(position);
    sprite.scale.setScalar(size);
    this.#scene.add(sprite);
  }
}

function middleOf(cell: Cell): THREE.Vector3 {
  return new THREE.Vector3(...cell).addScalar(0.5);
}
