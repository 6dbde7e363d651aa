/** Two linked viewers on a bare page, within reach of test_viewer.py. */

import { fetchBuild, linkViewers, Viewer } from "../../services/cubemark_web/frontend/viewer/mod.ts";

/** Counts of what is asked of WebGL. */
const gpu = { draws: 0, held: 0 };

function watch(name: string, note: () => void): void {
  const original = Reflect.get(WebGL2RenderingContext.prototype, name);
  Reflect.set(WebGL2RenderingContext.prototype, name, function (this: unknown, ...given: unknown[]) {
    note();
    return original.apply(this, given);
  });
}

watch("drawElements", () => gpu.draws++);
for (const kind of ["Buffer", "Texture", "VertexArray"]) {
  watch(`create${kind}`, () => gpu.held++);
  watch(`delete${kind}`, () => gpu.held--);
}

const viewers = ["left", "right"].map((id) => {
  const container = document.body.appendChild(Object.assign(document.createElement("div"), { id }));
  Object.assign(container.style, { width: "160px", height: "120px" });
  return new Viewer(container);
});

async function show(...names: string[]): Promise<void> {
  await Promise.all(names.map(async (name, side) => viewers[side].show(await fetchBuild(`${name}.cubes`))));
}

async function passFrames(count: number): Promise<void> {
  while (count-- > 0) await new Promise(requestAnimationFrame);
}

linkViewers(viewers);
Object.assign(globalThis, { fetchBuild, gpu, passFrames, show, viewers });
