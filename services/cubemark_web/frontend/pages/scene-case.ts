/** Every agent's scene for one case. */

import { ScenePanel } from "../scene/scene_panel.ts";
import { webglAvailable } from "../viewer/viewport.ts";

const hasWebgl = webglAvailable();
for (const root of document.querySelectorAll<HTMLElement>(".scene-panel")) {
  const panel = new ScenePanel(root, hasWebgl);
  new IntersectionObserver((changes) => panel.setNearScreen(changes.at(-1)!.isIntersecting), { rootMargin: "50%" })
    .observe(root);
}
