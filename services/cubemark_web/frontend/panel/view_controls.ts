/** The `view_controls` macro's buttons and slider. They drive any number of stages as one, with linked cameras. */

import { element } from "../dom.ts";
import { bindShortcuts } from "../shortcuts.ts";
import { linkViewers, type Viewer } from "../viewer/mod.ts";
import type { BuildStage } from "./build_stage.ts";

export class ViewControls {
  readonly slider: HTMLInputElement;
  readonly #spin: HTMLElement;
  #viewers: Viewer[] = [];

  constructor(private readonly root: HTMLElement) {
    this.slider = element("input", root);
    this.slider.oninput = () => this.slice();
    this.#spin = element("[data-spin]", root);
    this.#spin.onclick = () => {
      this.#spin.ariaPressed = String(this.#spin.ariaPressed !== "true");
      this.#applySpin();
    };
    element("[data-reset]", root).onclick = () => this.#viewers[0]?.resetView();
    bindShortcuts(root);
  }

  /** Call this once. The first stage's point of view becomes that of all. */
  drive(stages: BuildStage[]): void {
    this.#viewers = stages.flatMap((stage) => stage.viewer ?? []);
    linkViewers(this.#viewers);
    this.root.hidden = this.#viewers.length === 0;
    this.#applySpin();
  }

  /** A newly shown build is whole until this is called. */
  slice(): void {
    for (const viewer of this.#viewers) viewer.setSlice(this.slider.valueAsNumber / 100);
  }

  #applySpin(): void {
    for (const viewer of this.#viewers) viewer.setSpin(this.#spin.ariaPressed === "true");
  }
}
