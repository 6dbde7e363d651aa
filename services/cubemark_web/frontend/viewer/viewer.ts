/** A canvas that shows one build at a time. */

import type { MeshedBuild } from "./loading.ts";
import { Materials } from "./materials.ts";
import { FIELD_OF_VIEW } from "./orbit.ts";
import { DrawnBuild, warmUp } from "./drawn_build.ts";
import { type Subject, Viewport } from "./viewport.ts";

const OVERLAP_PIXELS = 0.08;

/** Make these viewers share the first one's point of view from now on. */
export function linkViewers<Shown extends Subject>(viewers: Viewport<Shown>[]): void {
  for (const leader of viewers) {
    const followers = viewers.filter((viewer) => viewer !== leader);
    const lead = () => followers.forEach((follower) => follower.follow(leader));
    leader.addEventListener("move", lead);
    if (leader === viewers[0]) lead();
  }
}

export class Viewer extends Viewport<DrawnBuild> {
  #materials = new Materials();

  constructor(container: HTMLElement) {
    super(container, "build");
    this.renderer.sortObjects = false;
    warmUp(this.renderer, this.#materials);
  }

  /** Show a build whole, from the present point of view. Resolves once it is drawn, or replaced. */
  show(build: MeshedBuild): Promise<void> {
    return this.present(() => new DrawnBuild(build, this.#materials), build.rings);
  }

  /** Keep this share of the build's height, from 0 (one layer) to 1 (all), to show what is inside. */
  async setSlice(share: number): Promise<void> {
    if (!this.subject) return;
    const height = this.subject.box.max.y;
    const layers = Math.max(1, Math.round(share * height));
    await this.subject.slice(layers < height ? layers : undefined);
    await this.nextFrame();
  }

  override dispose(): void {
    this.#materials.dispose();
    super.dispose();
  }

  protected override onSized(width: number, height: number): void {
    this.#materials.uniforms.viewport.value.set(width, height);
    this.#materials.uniforms.overlap.value = OVERLAP_PIXELS * FIELD_OF_VIEW / height;
  }
}
