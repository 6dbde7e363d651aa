/** One build on the GPU, with its sun, ground and slice. */

import * as THREE from "three";
import { type Ambience, MARGIN } from "@drawing/ambience.ts";
import { decodeCubes, type Grid } from "./cubes.ts";
import type { MeshedBuild } from "./loading.ts";
import { type Materials, SHADOW_MAP_SIZE, SUN } from "./materials.ts";
import { meshCut } from "./mesher.ts";
import { PartGroup } from "./part_group.ts";
import { NUMBERS_PER_QUAD } from "./quads.ts";

const NO_CEILING = 1e4;
const CLIP_TO_TEXTURE = new THREE.Matrix4().makeTranslation(0.5, 0.5, 0.5).scale(new THREE.Vector3(0.5, 0.5, 0.5));

type BuildData = Pick<MeshedBuild, "size" | "parts" | "ambience" | "file">;

export class DrawnBuild {
  readonly scene = new THREE.Scene();
  readonly box: THREE.Box3;
  #ambience: THREE.Data3DTexture;
  #sun: THREE.OrthographicCamera;
  #ground: THREE.Mesh;
  #body: PartGroup;
  #lid: PartGroup | undefined;
  #grid: Promise<Grid> | undefined;
  #wantedLayers: number | undefined;
  #hasShadows = false;

  constructor(private build: BuildData, private materials: Materials) {
    this.box = new THREE.Box3(new THREE.Vector3(), new THREE.Vector3(...build.size));
    this.#ambience = createAmbience(build.ambience);
    this.#sun = createSun(this.box);
    this.#ground = createGround(build, materials);
    this.#body = new PartGroup(build.parts, materials);
    this.scene.add(this.#ground, this.#body);

    const { uniforms } = materials;
    const { size, blocksPerTexel } = build.ambience;
    uniforms.ceiling.value = NO_CEILING;
    uniforms.ambienceMap.value = this.#ambience;
    uniforms.ambienceTexel.value = blocksPerTexel;
    uniforms.ambienceScale.value.fromArray(size.map((side) => 1 / (side * blocksPerTexel)));
    uniforms.ambienceOffset.value.fromArray(size.map((side) => MARGIN / side));
    const { projectionMatrix, matrixWorldInverse, left, right } = this.#sun;
    uniforms.shadowTexel.value = (right - left) / SHADOW_MAP_SIZE;
    uniforms.toShadowMap.value.copy(CLIP_TO_TEXTURE).multiply(projectionMatrix).multiply(matrixWorldInverse);
  }

  /** Show only so many layers from the bottom, or all. Of calls that overlap, the last wins. */
  async slice(layers: number | undefined): Promise<void> {
    this.#wantedLayers = layers;
    const grid = layers && await (this.#grid ??= decodeCubes(this.build.file));
    if (layers !== this.#wantedLayers) return;
    this.#lid?.dispose();
    this.#lid = grid ? new PartGroup(meshCut(grid, layers), this.materials) : undefined;
    if (this.#lid) this.scene.add(this.#lid);
    this.materials.uniforms.ceiling.value = layers ?? NO_CEILING;
    this.forgetShadows();
  }

  /** The sun stands still, so shadows are drawn once and not for each frame. */
  forgetShadows(): void {
    this.#hasShadows = false;
  }

  draw(renderer: THREE.WebGLRenderer, camera: THREE.Camera): void {
    if (!this.#hasShadows) this.#drawShadows(renderer);
    this.#body.showFacing(camera.position);
    this.#lid?.showFacing(camera.position);
    renderer.render(this.scene, camera);
  }

  dispose(): void {
    this.#wantedLayers = undefined;
    for (const held of [this.#body, this.#lid, this.#ground.geometry, this.#ambience]) held?.dispose();
    this.materials.uniforms.ambienceMap.value = null;
  }

  #drawShadows(renderer: THREE.WebGLRenderer): void {
    const farSun = SUN.clone().multiplyScalar(NO_CEILING);
    this.#body.showFacing(farSun, { solidOnly: true });
    this.#lid?.showFacing(farSun, { solidOnly: true });
    this.#ground.visible = false;
    this.scene.overrideMaterial = this.materials.depth;
    renderer.setRenderTarget(this.materials.shadowTarget);
    renderer.render(this.scene, this.#sun);
    renderer.setRenderTarget(null);
    this.scene.overrideMaterial = null;
    this.#ground.visible = true;
    this.#hasShadows = true;
  }
}

/**
 * Draw a speck, so that every shader is compiled while the first build is still on its way. Compiling waits for the
 * GPU, and would freeze the page later, when another viewer keeps that busy.
 */
export function warmUp(renderer: THREE.WebGLRenderer, materials: Materials): void {
  const quad = new Uint16Array(NUMBERS_PER_QUAD).fill(1);
  const parts = [false, true].map((transparent) => ({ face: 0, transparent, vertices: quad }));
  const ambience: Ambience = { size: [1, 1, 1], blocksPerTexel: 1, texels: new Uint8Array(4) };
  const speck = new DrawnBuild({ size: [1, 1, 1], parts, ambience, file: new Uint8Array() }, materials);
  speck.draw(renderer, new THREE.PerspectiveCamera());
  speck.dispose();
  renderer.clear();
}

function createAmbience({ size, texels }: Ambience): THREE.Data3DTexture {
  const texture = new THREE.Data3DTexture(texels, ...size);
  texture.minFilter = texture.magFilter = THREE.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/** A camera that sees the box from the sun, with a rim that stays lit for the ground beyond it to sample. */
function createSun(box: THREE.Box3): THREE.OrthographicCamera {
  const camera = new THREE.OrthographicCamera();
  const centre = box.getCenter(new THREE.Vector3());
  camera.position.copy(centre).add(SUN);
  camera.lookAt(centre);
  camera.updateMatrixWorld();
  const { min, max } = box.clone().applyMatrix4(camera.matrixWorldInverse);
  const half = 1.02 * Math.max(max.x, max.y) + 1;
  Object.assign(camera, { left: -half, right: half, top: half, bottom: -half, near: -max.z - 2, far: -min.z + 2 });
  camera.updateProjectionMatrix();
  return camera;
}

/** A sheet just large enough for the longest shadow. */
function createGround({ size: [width, height, depth], ambience }: BuildData, materials: Materials): THREE.Mesh {
  const reach = SUN.clone().multiplyScalar(-height / SUN.y);
  const rim = 2 * MARGIN * ambience.blocksPerTexel;
  const sheet = new THREE.PlaneGeometry(width + Math.abs(reach.x) + rim, depth + Math.abs(reach.z) + rim);
  sheet.rotateX(-Math.PI / 2).translate((width + reach.x) / 2, 0, (depth + reach.z) / 2);
  return new THREE.Mesh(sheet, materials.ground);
}
