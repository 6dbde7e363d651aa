/** The `build_stage` macro's box: a build in 3D, or its picture where there is no WebGL, or why there is neither. */

import { element } from "../dom.ts";
import { fetchBuild, Viewer, webglAvailable } from "../viewer/mod.ts";
import { buildUrl, loadPicture } from "./files.ts";
import { setStageState } from "./stage_state.ts";

export class BuildStage {
  /** Null without WebGL. */
  readonly viewer: Viewer | null;
  #loading = new AbortController();

  constructor(private readonly root: HTMLElement) {
    this.viewer = webglAvailable() ? new Viewer(element(".stage-view", root)) : null;
  }

  /** Resolves when the build, or the reason for its absence, is shown. Of calls that overlap, the last wins. */
  async show(buildId: string): Promise<void> {
    this.clear();
    const { signal } = this.#loading;
    setStageState(this.root, "loading", "Loading the build…");
    try {
      if (this.viewer) await this.viewer.show(await fetchBuild(buildUrl(buildId, "cubes"), signal));
      else await loadPicture(element("img", this.root), buildUrl(buildId, "png?size=1200"), signal);
      if (signal.aborted) return;
      if (this.viewer) setStageState(this.root, "shown");
      else setStageState(this.root, "picture", "This browser has no WebGL, so the build cannot be turned.");
    } catch (error) {
      if (!signal.aborted) setStageState(this.root, "failed", (error as Error).message);
    }
  }

  clear(): void {
    this.#loading.abort();
    this.#loading = new AbortController();
    this.viewer?.clear();
    setStageState(this.root, "empty");
  }
}
