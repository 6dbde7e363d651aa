/** The home page turns one build from the arena. It names no model, so it spoils no vote. */

import { fetchMatchup } from "../arena/api.ts";
import { element } from "../dom.ts";
import { fetchBuild, Viewer, webglAvailable } from "../viewer/mod.ts";

async function showBuild(figure: HTMLElement): Promise<void> {
  const matchup = await fetchMatchup(figure.dataset.suite!);
  const [left, right] = await Promise.all([fetchBuild(matchup.left.url), fetchBuild(matchup.right.url)]);
  const moreIntricate = left.file.length > right.file.length ? left : right;
  const viewer = new Viewer(element(".stage-view", figure));
  await viewer.show(moreIntricate);
  const turning = element<HTMLInputElement>("input", figure);
  turning.checked = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  turning.onchange = () => viewer.setSpin(turning.checked);
  viewer.setSpin(turning.checked);
  element("q", figure).textContent = matchup.prompt;
  element("figcaption", figure).hidden = false;
  element("img", figure).hidden = true;
}

// Where no build can be shown, the logo stays in its place.
if (webglAvailable()) showBuild(element("#showpiece")).catch(console.warn);
