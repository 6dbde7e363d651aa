/** Builds side by side under one set of controls. The server chose them; the slice is kept in the address too. */

import { copy } from "../clipboard.ts";
import { element } from "../dom.ts";
import { BuildStage, Downloads, ViewControls } from "../panel/mod.ts";

const controls = new ViewControls(element(".view-controls"));
const { slider } = controls;

/** Names the prompt and the models, since the page's own choice changes with the ratings. */
function exactAddress(): string {
  const query = new URLSearchParams();
  query.set("suite", element<HTMLInputElement>("[name=suite]").value);
  query.set("task", element<HTMLOptionElement>("[name=task] [selected]").value);
  for (const { value } of document.querySelectorAll<HTMLOptionElement>("[name=model] [selected]")) {
    query.append("model", value);
  }
  if (slider.value !== slider.max) query.set("slice", slider.value);
  return `${location.origin}${location.pathname}?${query}`;
}

function show(pane: HTMLElement): BuildStage {
  const stage = new BuildStage(element(".build-stage", pane));
  new Downloads(element(".downloads", pane)).offer(pane.dataset.build!, pane.dataset.name!);
  stage.show(pane.dataset.build!).then(() => controls.slice());
  return stage;
}

const updateAddress = () => history.replaceState(null, "", exactAddress());
const slice = new URLSearchParams(location.search).get("slice") ?? "";
if (/^\d+$/.test(slice)) slider.value = slice;
slider.onchange = updateAddress;
updateAddress();
element("#share").onclick = () => copy(exactAddress(), element("#share"));
controls.drive([...document.querySelectorAll<HTMLElement>(".pane[data-build]")].map(show));
