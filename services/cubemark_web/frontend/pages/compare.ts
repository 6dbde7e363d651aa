/** Builds side by side under one set of controls. The address holds the menus' choice, and the slice too. */

import { copy } from "../clipboard.ts";
import { element } from "../dom.ts";
import { BuildStage, Downloads, ViewControls } from "../panel/mod.ts";
import { recall, remember } from "../tab_memory.ts";

const CHANGED_MENU = "compare's changed menu";

const form = element<HTMLFormElement>(".compare-choice");
const menus = [...form.querySelectorAll("select")];
const controls = new ViewControls(element(".view-controls"));
const { slider } = controls;

/** Names the prompt and the models, since the page's own choice changes with the ratings. */
function exactAddress(): string {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (value) query.append(name, value as string);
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
form.onchange = ({ target }) => {
  remember(CHANGED_MENU, menus.indexOf(target as HTMLSelectElement));
  location.assign(exactAddress());
};
// After Back, a browser shows the menus as they were left, which is the choice that led to the next page.
addEventListener("pageshow", () => form.reset());
menus[recall<number>(CHANGED_MENU) ?? -1]?.focus({ preventScroll: true });
remember(CHANGED_MENU, null);
element("#share").onclick = () => copy(exactAddress(), element("#share"));
controls.drive([...document.querySelectorAll<HTMLElement>(".pane[data-build]")].map(show));
