/** The two linked viewers, which show a pair of builds or a pair of scenes. */

import { element } from "../dom.ts";
import { fetchBuild, linkViewers, Viewer } from "../viewer/mod.ts";
import type { Subject, Viewport } from "../viewer/viewport.ts";
import { type Matchup, SIDES } from "./api.ts";

type AnyViewer = Viewport<Subject>;

/** A build or a scene that has been downloaded, and holds nothing on the GPU yet. */
export interface Downloaded {
  kind: "build" | "scene";
  createViewer(container: HTMLElement): AnyViewer;
  /** The viewer must be one that `createViewer` made for this kind. */
  showIn(viewer: AnyViewer): Promise<void>;
}

export function fetchPair(matchup: Matchup, signal: AbortSignal): Promise<Downloaded[]> {
  return Promise.all(SIDES.map((side) => download(matchup[side].url, signal)));
}

async function download(url: string, signal: AbortSignal): Promise<Downloaded> {
  const sceneAlias = url.match(/\/scenes\/(.+)\.glb$/)?.[1];
  if (!sceneAlias) {
    const build = await fetchBuild(url, signal);
    return { kind: "build", createViewer: (at) => new Viewer(at), showIn: (viewer) => (viewer as Viewer).show(build) };
  }
  // A visitor who votes only on builds never loads the code for scenes.
  const { fetchScene, placementOf, SceneViewer } = await import("../scene/drawn_scene.ts");
  const scene = await fetchScene(sceneAlias, signal);
  return {
    kind: "scene",
    createViewer: (at) => new SceneViewer(at, "scene"),
    showIn: (viewer) => (viewer as InstanceType<typeof SceneViewer>).show(scene, placementOf(scene)),
  };
}

export class PairView {
  #viewers: AnyViewer[] = [];
  #kind: Downloaded["kind"] | undefined;

  async show(pair: Downloaded[]): Promise<void> {
    if (pair[0].kind !== this.#kind) {
      for (const viewer of this.#viewers) viewer.dispose();
      this.#viewers = SIDES.map((side, place) => pair[place].createViewer(element(`#${side} .stage-view`)));
      this.#kind = pair[0].kind;
      linkViewers(this.#viewers);
    }
    await Promise.all(this.#viewers.map((viewer, place) => pair[place].showIn(viewer)));
  }

  clear(): void {
    for (const viewer of this.#viewers) viewer.clear();
    this.resetView();
  }

  resetView(): void {
    for (const viewer of this.#viewers) viewer.resetView();
  }
}
