/** One agent's scene on a case's page: in 3D, or as a picture where there is no WebGL, at any of its steps. */

import { element } from "../dom.ts";
import { loadPicture } from "../panel/files.ts";
import { setStageState } from "../panel/stage_state.ts";
import { type Faults, fetchScene, type Placement, placementOf, SceneViewer } from "./drawn_scene.ts";

interface SceneStep {
  scene_id: string;
  caption: string;
}

export class ScenePanel {
  readonly #stage: HTMLElement;
  readonly #slider: HTMLInputElement;
  readonly #marking: HTMLInputElement | null;
  /** The last is the scene that was scored. */
  readonly #steps: SceneStep[];
  readonly #faults: Faults;
  #viewer: SceneViewer | undefined;
  #placement: Placement | undefined;
  #loading = new AbortController();
  #isNearScreen = false;

  constructor(private readonly root: HTMLElement, private readonly hasWebgl: boolean) {
    this.#steps = JSON.parse(root.dataset.frames!);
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
  setNearScreen(isNear: boolean): void {
    if (isNear === this.#isNearScreen) return;
    this.#isNearScreen = isNear;
    if (isNear) {
      if (this.hasWebgl) this.#viewer = new SceneViewer(element(".stage-view", this.root), "scene");
      this.#show();
    } else {
      this.#loading.abort();
      this.#viewer?.dispose();
      this.#viewer = undefined;
      setStageState(this.#stage, "empty");
    }
  }

  async #show(): Promise<void> {
    const step = this.#steps[this.#slider.valueAsNumber];
    element("output", this.root).textContent = this.#slider.ariaValueText = step.caption;
    if (!this.#isNearScreen) return;
    this.#loading.abort();
    const { signal } = this.#loading = new AbortController();
    this.#stage.ariaBusy = "true";
    if (!["shown", "picture"].includes(this.#stage.dataset.state!)) {
      setStageState(this.#stage, "loading", "Loading the scene…");
    }
    try {
      if (this.#viewer) await this.#draw(this.#viewer, step.scene_id, signal);
      else await loadPicture(element("img", this.#stage), `/api/v1/scenes/${step.scene_id}.png`, signal);
      if (signal.aborted) return;
      if (this.#viewer) setStageState(this.#stage, "shown");
      else setStageState(this.#stage, "picture", "This browser has no WebGL, so the scene cannot be turned.");
    } catch (error) {
      if (!signal.aborted) setStageState(this.#stage, "failed", (error as Error).message);
    }
  }

  async #draw(viewer: SceneViewer, sceneId: string, signal: AbortSignal): Promise<void> {
    const lastId = this.#steps.at(-1)!.scene_id;
    const scene = await fetchScene(sceneId, signal);
    this.#placement ??= placementOf(sceneId === lastId ? scene : await fetchScene(lastId, signal));
    signal.throwIfAborted();
    await viewer.show(scene, this.#placement, sceneId === lastId && this.#marking?.checked ? this.#faults : undefined);
  }
}
