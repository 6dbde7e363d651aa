/** Turning, zooming and panning, by pointer, touch or keys. */

import { MathUtils, PerspectiveCamera } from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls.js";

export const FIELD_OF_VIEW = MathUtils.degToRad(30);
export const HOME_PITCH = MathUtils.degToRad(26);
const HOME_YAW = MathUtils.degToRad(36);

/** The controls ignore moves under 0.001, which would show when zoomed in if this were 1. */
export const HOME_DISTANCE = 100;

const TURN_STEP = MathUtils.degToRad(10);
const PAN_STEP_PIXELS = 24;
const ZOOM_STEP = 0.85;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export const KEYS_HELP = "Arrow keys turn it, with Shift they move it, plus and minus zoom, and Home resets the view.";

/**
 * A point of view that knows nothing of the build: the origin is the middle of the frame, and `HOME_DISTANCE` fits it.
 * That is why builds of different sizes can share one.
 */
export class Orbit {
  readonly camera = new PerspectiveCamera(MathUtils.radToDeg(FIELD_OF_VIEW));
  #controls: OrbitControls;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #isFollowing = false;

  /** `onMove` is told of every move, except those made by `follow`. */
  constructor(canvas: HTMLCanvasElement, onMove: () => void) {
    this.camera.position.setFromSphericalCoords(HOME_DISTANCE, Math.PI / 2 - HOME_PITCH, HOME_YAW);
    this.#controls = Object.assign(new OrbitControls(this.camera, canvas), {
      minDistance: 0.02 * HOME_DISTANCE,
      maxDistance: 3 * HOME_DISTANCE,
      maxTargetRadius: 0.5 * HOME_DISTANCE,
      zoomToCursor: true,
      rotateSpeed: 0.7,
      autoRotateSpeed: 1.5,
      cursorStyle: "grab",
    });
    this.#controls.addEventListener("change", () => {
      // The controls pan along this camera's matrix, and no renderer keeps that fresh.
      this.camera.updateMatrixWorld();
      if (!this.#isFollowing) onMove();
    });
    this.#controls.addEventListener("start", () => {
      this.#isFollowing = false;
      onMove();
    });
    // On a phone, viewers fill the screen. An upright swipe must still scroll the page.
    canvas.style.touchAction = "pan-y";
    // If a drag focused the canvas, it would take the arrow keys away from the page.
    canvas.addEventListener("mousedown", (event) => event.preventDefault());
    canvas.addEventListener("keydown", (event) => this.#onKey(event));
    canvas.addEventListener("dblclick", () => this.reset());
  }

  set spinning(on: boolean) {
    this.#controls.autoRotate = on;
    this.#isFollowing = false;
  }

  /** Carry on a spin or a glide. Returns whether there is more of it to come. */
  advance(seconds: number): boolean {
    if (this.#isFollowing) return false;
    // The glide lasts as long at any frame rate.
    this.#controls.dampingFactor = 1 - Math.exp(-14 * seconds);
    this.#controls.enableDamping = !this.#reducedMotion.matches;
    return this.#controls.update(seconds) || this.#controls.autoRotate;
  }

  /** Copy another's point of view, and stop gliding or spinning until this one is handled again. */
  follow(leader: Orbit): void {
    this.#isFollowing = true;
    // Resetting is the controls' only way to stop a glide.
    this.#controls.reset();
    this.#controls.target.copy(leader.#controls.target);
    this.camera.position.copy(leader.camera.position);
    this.#controls.update(0);
  }

  reset(): void {
    this.#isFollowing = false;
    this.#controls.reset();
  }

  dispose(): void {
    this.#controls.dispose();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    this.#isFollowing = false;
    if (arrow && event.shiftKey) {
      this.#controls.pan(arrow[0] * PAN_STEP_PIXELS, arrow[1] * PAN_STEP_PIXELS);
    } else if (arrow) {
      this.#controls.rotateLeft(arrow[0] * TURN_STEP);
      this.#controls.rotateUp(arrow[1] * TURN_STEP);
    } else if (event.key === "+" || event.key === "=") {
      this.#controls.dollyIn(ZOOM_STEP);
    } else if (event.key === "-") {
      this.#controls.dollyOut(ZOOM_STEP);
    } else if (event.key === "Home") {
      this.reset();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
