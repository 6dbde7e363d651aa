/** One agent's scene on a case's page: in 3D, or as a picture where there is no WebGL, at any of its steps. */

import { element } from "../dom.ts";
import { loadPicture } from "../panel/files.ts";
import { type Faults, fetchScene, type Placing, placingOf, SceneViewer } from "./diorama.ts";

interface Frame {
  scene_id: string;
  caption: string;
}

export class ScenePanel {
  readonly #stage: HTMLElement;
  readonly #slider: HTMLInputElement;
  readonly #marking: HTMLInputElement | null;
  /** The last is the scene that was scored. */
  readonly #frames: Frame[];
  readonly #faults: Faults;
  #viewer: SceneViewer | undefined;
  #placing: Placing | undefined;
  #loading = new AbortController();
  #isAwake = false;

  constructor(private readonly root: HTMLElement, private readonly hasWebgl: boolean) {
    this.#frames = JSON.parse(root.dataset.frames!);
    this.#faults = JSON.parse(root.dataset.faults!);
    this.#stage = element(".stage", root);
    this.#slider = element("input[type=range]", root);
    this.#marking = root.querySelector("input[type=checkbox]");
    root.addEventListener("input", () => this.#show());
    element("[data-reset]", root).onclick = () => this.#viewer?.resetView();
    for (const button of root.querySelectorAll<HTMLElement>("[data-step]")) {
      button.onclick = () => {
        this.#slider.valueAsNumber += Number(button.dataset.step);
        this.#show();
      };
    }
    for (const control of root.querySelectorAll<HTMLElement>("[data-needs-webgl]")) control.hidden = !hasWebgl;
  }

  /** A browser allows only a few WebGL canvases, so a panel holds one only while it is near the screen. */
  set awake(isAwake: boolean) {
    if (isAwake === this.#isAwake) return;
    this.#isAwake = isAwake;
    if (isAwake) {
      if (this.hasWebgl) this.#viewer = new SceneViewer(element(".stage-view", this.root), "scene");
      this.#show();
    } else {
      this.#loading.abort();
      this.#viewer?.dispose();
      this.#viewer = undefined;
      this.#enter("empty", "");
    }
  }

  async #show(): Promise<void> {
    const frame = this.#frames[this.#slider.valueAsNumber];
    element("output", this.root).textContent = this.#slider.ariaValueText = frame.caption;
    if (!this.#isAwake) return;
    this.#loading.abort();
    const { signal } = this.#loading = new AbortController();
    this.#stage.ariaBusy = "true";
    if (!["shown", "picture"].includes(this.#stage.dataset.state!)) this.#enter("loading", "Loading the scene…");
    try {
      if (this.#viewer) await this.#draw(this.#viewer, frame.scene_id, signal);
      else await loadPicture(element("img", this.#stage), `/api/v1/scenes/${frame.scene_id}.png`, signal);
      if (signal.aborted) return;
      if (this.#viewer) this.#enter("shown", "");
      else this.#enter("picture", "This browser has no WebGL, so the scene cannot be turned.");
    } catch (error) {
      if (!signal.aborted) this.#enter("failed", (error as Error).message);
    }
  }

  async #draw(viewer: SceneViewer, sceneId: string, signal: AbortSignal): Promise<void> {
    const lastId = this.#frames.at(-1)!.scene_id;
    const scene = await fetchScene(sceneId, signal);
    this.#placing ??= placingOf(sceneId === lastId ? scene : await fetchScene(lastId, signal));
    signal.throwIfAborted();
    await viewer.show(scene, this.#placing, sceneId === lastId && this.#marking?.checked ? this.#faults : undefined);
  }

  #enter(state: "empty" | "loading" | "shown" | "picture" | "failed", note: string): void {
    this.#stage.dataset.state = state;
    this.#stage.ariaBusy = String(state === "loading");
    element("img", this.#stage).hidden = state !== "picture";
    element(".stage-note", this.#stage).textContent = note;
  }
}
