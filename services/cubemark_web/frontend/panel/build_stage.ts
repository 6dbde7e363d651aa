/** The `build_stage` macro's box: a build in 3D, or its picture where there is no WebGL, or why there is neither. */

import { element } from "../dom.ts";
import { fetchBuild, Viewer, webglAvailable } from "../viewer/mod.ts";
import { buildUrl, loadPicture } from "./files.ts";

export class BuildStage {
  /** Null without WebGL. */
  readonly viewer: Viewer | null;
  readonly #picture: HTMLImageElement;
  #loading = new AbortController();

  constructor(private readonly root: HTMLElement) {
    this.viewer = webglAvailable() ? new Viewer(element(".stage-view", root)) : null;
    this.#picture = element("img", root);
  }

  /** Resolves when the build, or the reason for its absence, is shown. Of calls that overlap, the last wins. */
  async show(buildId: string): Promise<void> {
    this.clear();
    const { signal } = this.#loading;
    this.#enter("loading", "Loading the build…");
    try {
      if (this.viewer) await this.viewer.show(await fetchBuild(buildUrl(buildId, "cubes"), signal));
      else await loadPicture(this.#picture, buildUrl(buildId, "png?size=1200"), signal);
      if (signal.aborted) return;
      if (this.viewer) this.#enter("shown", "");
      else this.#enter("picture", "This browser has no WebGL, so the build cannot be turned.");
    } catch (error) {
      if (!signal.aborted) this.#enter("failed", (error as Error).message);
    }
  }

  clear(note = ""): void {
    this.#loading.abort();
    this.#loading = new AbortController();
    this.viewer?.clear();
    this.#enter("empty", note);
  }

  #enter(state: "empty" | "loading" | "shown" | "picture" | "failed", note: string): void {
    this.root.dataset.state = state;
    this.#picture.hidden = state !== "picture";
    element(".stage-note", this.root).textContent = note;
  }
}
