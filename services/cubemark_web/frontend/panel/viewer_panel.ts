/** The `viewer_panel` macro: one build, its controls and its downloads. */

import { element } from "../dom.ts";
import { BuildStage } from "./build_stage.ts";
import { Downloads } from "./downloads.ts";
import { ViewControls } from "./view_controls.ts";

export class ViewerPanel {
  readonly #stage: BuildStage;
  readonly #controls: ViewControls;
  readonly #downloads: Downloads;

  constructor(root: HTMLElement) {
    this.#stage = new BuildStage(element(".build-stage", root));
    this.#controls = new ViewControls(element(".view-controls", root));
    this.#downloads = new Downloads(element(".downloads", root));
    this.#controls.drive([this.#stage]);
  }

  /** Never rejects: the panel shows its own errors. Downloads are named after `name`, which is any text. */
  async show(buildId: string, name: string): Promise<void> {
    this.#downloads.offer(buildId, name);
    await this.#stage.show(buildId);
    this.#controls.slice();
  }

  clear(): void {
    this.#downloads.withdraw();
    this.#stage.clear();
  }
}
