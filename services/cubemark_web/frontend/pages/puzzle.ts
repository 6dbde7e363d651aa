/** The puzzles and answers on a page, each in a viewer of its own. */

import { element } from "../dom.ts";
import { DrawnFigure, type Figure } from "../puzzle/figure.ts";
import { Viewport, webglAvailable } from "../viewer/viewport.ts";

class PuzzleViewer extends Viewport<DrawnFigure> {
  show(drawn: DrawnFigure): Promise<void> {
    return this.present(() => drawn, drawn.rings);
  }
}

function showIn3d(root: HTMLElement): void {
  const figure: Figure = JSON.parse(root.dataset.figure!);
  const stage = element(".stage", root);
  const layers = element<HTMLInputElement>("input[type=range]", root);
  const marking = root.querySelector<HTMLInputElement>("input[type=checkbox]");
  let viewer: PuzzleViewer | undefined;

  async function show(): Promise<void> {
    await viewer?.show(new DrawnFigure(figure, layers.valueAsNumber, marking?.checked ?? false));
    stage.dataset.state = viewer ? "shown" : "empty";
  }

  root.addEventListener("input", show);
  element("[data-reset]", root).onclick = () => viewer?.resetView();
  // A browser allows only a few WebGL canvases, so a figure holds one only while it is near the screen.
  new IntersectionObserver((changes) => {
    viewer?.dispose();
    viewer = changes.at(-1)!.isIntersecting ? new PuzzleViewer(element(".stage-view", root), "puzzle") : undefined;
    show();
  }, { rootMargin: "25%" }).observe(root);
}

const hasWebgl = webglAvailable();
for (const root of document.querySelectorAll<HTMLElement>(".puzzle-figure")) {
  if (hasWebgl) showIn3d(root);
  else {
    for (const part of root.querySelectorAll<HTMLElement>(".stage, .view-controls")) part.hidden = true;
    root.querySelector("details")?.setAttribute("open", "");
  }
}
