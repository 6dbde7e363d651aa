/** What a `.stage` box shows, which its style sheet reads from `data-state`. */

import { element } from "../dom.ts";

/** `picture` is the still image that stands in for the 3D view where there is no WebGL. */
export type StageState = "empty" | "loading" | "shown" | "picture" | "failed";

export function setStageState(stage: HTMLElement, state: StageState, note = ""): void {
  stage.dataset.state = state;
  stage.ariaBusy = String(state === "loading");
  element("img", stage).hidden = state !== "picture";
  element(".stage-note", stage).textContent = note;
}
