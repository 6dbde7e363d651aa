import { element } from "../dom.ts";
import { Player } from "../grid/player.ts";
import type { Replay } from "../grid/world.ts";
import { bindShortcuts } from "../shortcuts.ts";

const root = element(".player");
const replay: Replay = JSON.parse(root.dataset.replay!);
const linkedEvent = /^#event-(\d+)$/.exec(location.hash);

// Browsers limit how often an address may be rewritten, and a held key would pass that limit.
let rewriting: ReturnType<typeof setTimeout> | undefined;
const player = new Player(root, replay, (eventCount) => {
  clearTimeout(rewriting);
  const hash = root.hasAttribute("data-overlaid") || !eventCount ? "" : `#event-${eventCount}`;
  rewriting = setTimeout(() => history.replaceState(null, "", location.pathname + location.search + hash), 300);
});
player.answer = JSON.parse(root.dataset.answer!);
if (linkedEvent) player.seek(Number(linkedEvent[1]));
else player.seek(player.answer ? replay.steps.length : 0, true);

for (const button of document.querySelectorAll<HTMLElement>("[data-seek]")) {
  button.addEventListener("click", () => player.seek(Number(button.dataset.seek), "overlay" in button.dataset));
}
bindShortcuts(root);
