/** A canvas that turns about one subject, and draws only when something has changed. */

import * as THREE from "three";
import { fitFrame } from "./framing.ts";
import { FIELD_OF_VIEW, HOME_DISTANCE, HOME_PITCH, KEYS_HELP, Orbit } from "./orbit.ts";

const MAX_PIXEL_RATIO = 2;
const FRAME_SECONDS = 1 / 60;

/** What a viewport shows: a build, a scene or a puzzle. */
export interface Subject {
  /** It starts at the origin, and y is up. */
  readonly box: THREE.Box3;
  draw(renderer: THREE.WebGLRenderer, camera: THREE.Camera): void;
  /** Called when the GPU has lost its memory, for a subject that keeps its shadows there between frames. */
  forgetShadows?(): void;
  dispose(): void;
}

export function webglAvailable(): boolean {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

/** Fills a container, which must have a size of its own. Sends a `move` event when its point of view is changed. */
export class Viewport<Shown extends Subject> extends EventTarget {
  protected readonly renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true });
  #canvas = this.renderer.domElement;
  #camera = new THREE.PerspectiveCamera(THREE.MathUtils.radToDeg(FIELD_OF_VIEW));
  #orbit = new Orbit(this.#canvas, () => this.#onMove());
  #resizing = new ResizeObserver(() => this.#onResize());
  #scrolling = new IntersectionObserver((changes) => this.#onScroll(changes.at(-1)!.isIntersecting));
  #isOnScreen = true;
  protected subject: Shown | undefined;
  #rings: Float32Array = new Float32Array();
  #frame = { aim: 0, distance: 1 };
  #request: number | undefined;
  #lastDrawn: number | undefined;
  #awaitingFrame: (() => void)[] = [];

  constructor(private container: HTMLElement, noun: string) {
    super();
    const canvas = this.#canvas;
    Object.assign(canvas.style, {
      position: "absolute",
      inset: "0",
      width: "100%",
      height: "100%",
      outlineOffset: "-3px",
    });
    Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: `A ${noun} in 3D. ${KEYS_HELP}` });
    // three.js uploads everything again by itself, but knows nothing of what the shadow map held.
    canvas.addEventListener("webglcontextrestored", () => {
      this.subject?.forgetShadows?.();
      this.#requestFrame();
    });
    if (getComputedStyle(container).position === "static") container.style.position = "relative";
    container.prepend(canvas);
    this.#resizing.observe(container);
    this.#scrolling.observe(container);
  }

  /** Frame `rings`, from the present point of view. Resolves once the subject is drawn, or replaced. */
  protected present(createSubject: () => Shown, rings: Float32Array): Promise<void> {
    this.clear();
    this.subject = createSubject();
    this.#rings = rings;
    this.#fit();
    return this.nextFrame();
  }

  clear(): void {
    this.subject?.dispose();
    this.subject = undefined;
    this.renderer.clear();
    this.#lastDrawn = undefined;
    this.#resolveWaiting();
  }

  resetView(): void {
    this.#orbit.reset();
  }

  /** Turn slowly. This is for a visitor to ask for, so it works with reduced motion too. */
  setSpin(on: boolean): void {
    this.#orbit.spinning = on;
    this.#requestFrame();
  }

  /** Take another viewer's point of view. */
  follow(leader: Viewport<Shown>): void {
    this.#orbit.follow(leader.#orbit);
    this.#requestFrame();
  }

  dispose(): void {
    this.clear();
    this.#resizing.disconnect();
    this.#scrolling.disconnect();
    for (const held of [this.#orbit, this.renderer]) held.dispose();
    this.renderer.forceContextLoss();
    this.#canvas.remove();
  }

  protected onSized(_width: number, _height: number): void {}

  #onMove(): void {
    this.#requestFrame();
    this.dispatchEvent(new Event("move"));
  }

  #onScroll(isOnScreen: boolean): void {
    if (isOnScreen && !this.#isOnScreen) this.#requestFrame();
    this.#isOnScreen = isOnScreen;
  }

  #onResize(): void {
    // Resizing blanks a canvas, so waiting for the next frame would flicker.
    if (this.#fit()) this.#draw();
  }

  /** Frame the subject in the container. Returns whether the canvas had to change its size. */
  #fit(): boolean {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const width = Math.max(1, Math.round(this.container.clientWidth * ratio));
    const height = Math.max(1, Math.round(this.container.clientHeight * ratio));
    const isResized = width !== this.#canvas.width || height !== this.#canvas.height;
    if (isResized) this.renderer.setSize(width, height, false);
    this.#camera.aspect = this.#orbit.camera.aspect = width / height;
    this.#orbit.camera.updateProjectionMatrix();
    this.onSized(width, height);
    if (this.subject) this.#frame = fitFrame(this.#rings, HOME_PITCH, FIELD_OF_VIEW, width / height);
    return isResized;
  }

  protected nextFrame(): Promise<void> {
    if (!this.subject) return Promise.resolve();
    this.#requestFrame();
    return new Promise((resolve) => this.#awaitingFrame.push(resolve));
  }

  #resolveWaiting(): void {
    for (const resolve of this.#awaitingFrame.splice(0)) resolve();
  }

  #requestFrame(): void {
    if (this.subject) this.#request ??= requestAnimationFrame((now) => this.#onFrame(now));
  }

  #onFrame(now: number): void {
    const seconds = this.#lastDrawn === undefined ? FRAME_SECONDS : Math.min((now - this.#lastDrawn) / 1000, 0.5);
    const isMoving = this.#orbit.advance(seconds) && this.#isOnScreen;
    this.#request = undefined;
    this.#lastDrawn = isMoving ? now : undefined;
    this.#draw();
    if (isMoving) this.#requestFrame();
  }

  #draw(): void {
    if (!this.subject || this.renderer.getContext().isContextLost()) return;
    this.#placeCamera(this.subject.box);
    this.subject.draw(this.renderer, this.#camera);
    this.#resolveWaiting();
  }

  #placeCamera(box: THREE.Box3): void {
    const camera = this.#camera;
    const { aim, distance } = this.#frame;
    const middle = box.getCenter(new THREE.Vector3()).setY(aim);
    camera.position.copy(this.#orbit.camera.position).multiplyScalar(distance / HOME_DISTANCE).add(middle);
    camera.quaternion.copy(this.#orbit.camera.quaternion);
    camera.near = Math.max(distance / 500, box.distanceToPoint(camera.position) / 4);
    camera.far = camera.position.distanceTo(middle) + 2 * box.max.length() + 16;
    camera.updateProjectionMatrix();
  }
}
