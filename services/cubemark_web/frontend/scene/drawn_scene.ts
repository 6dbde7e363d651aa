/** One scene on the GPU, under its light, with its faulty actors marked. */

import * as THREE from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { fetchWhenReady } from "../panel/files.ts";
import { type Subject, Viewport } from "../viewer/viewport.ts";

export type Fault = "floating" | "colliding" | "outside" | "missized";
export type Faults = Record<Fault, string[]>;

export interface LoadedScene {
  /** Its children are the actors and the ground. */
  model: THREE.Group;
  light: keyof typeof LIGHTS;
}

/** Where a scene stands, so that every step of it is seen from the same place. */
export interface Placement {
  scale: number;
  offset: THREE.Vector3;
  box: THREE.Box3;
  rings: Float32Array;
}

const GROUND_NODE = "(ground)";
/** Rings are one unit apart, so a room and a town are both drawn at this size. */
const SPAN = 100;
/** In metres. An actor that is no higher, such as a road or a rug, does not widen the view. */
const MOST_FLAT_HEIGHT = 0.15;
/** As in scene.css. */
const FAULT_COLOURS: Record<Fault, string> = {
  floating: "#00d5ff",
  colliding: "#ff1fa8",
  outside: "#ffe600",
  missized: "#7a1fff",
};
const LIGHTS = {
  day: { towards: [-0.45, 0.7, 0.55], sun: "#fff3de", sunlight: 2, sky: "#eaf1ff", skylight: 1.9 },
  dawn: { towards: [0.85, 0.4, 0.4], sun: "#ffd4b8", sunlight: 2.3, sky: "#ece6f4", skylight: 2 },
  dusk: { towards: [-0.85, 0.4, 0.4], sun: "#ffba78", sunlight: 2.6, sky: "#e2dcf0", skylight: 1.9 },
  overcast: { towards: [-0.2, 0.9, 0.3], sun: "#ecf0f6", sunlight: 0.6, sky: "#dde1e6", skylight: 2.4 },
  night: { towards: [0.4, 0.7, 0.5], sun: "#a4baff", sunlight: 1.1, sky: "#7c8cc8", skylight: 1.1 },
};

export async function fetchScene(id: string, signal: AbortSignal): Promise<LoadedScene> {
  const file = (format: string) => fetchWhenReady(`/api/v1/scenes/${id}.${format}`, signal);
  const [data, glb] = await Promise.all([file("json"), file("glb")]);
  const { scene } = await new GLTFLoader().parseAsync(await glb.arrayBuffer(), "");
  return { model: scene, light: (await data.json()).light };
}

/** Frames what stands on the ground plate. A stray actor far away must not shrink the rest to a speck. */
export function placementOf({ model }: LoadedScene): Placement {
  const boxOf = (node: THREE.Object3D) => new THREE.Box3().setFromObject(node);
  const ground = boxOf(model.children.find(isGround)!);
  const plate = ground.clone();
  plate.max.y = 2 * plate.max.x;
  const actors = model.children.filter((node) => !isGround(node)).map((node) => boxOf(node).intersect(plate));
  const standing = actors.filter((box) => box.max.y > MOST_FLAT_HEIGHT);
  const framed = standing.length ? standing : [ground];
  const whole = framed.reduce((all, box) => all.union(box), new THREE.Box3());
  whole.min.y = 0;
  const size = whole.getSize(new THREE.Vector3());
  const scale = SPAN / Math.max(size.x, size.y, size.z, plate.max.x / 2);
  const { x, z } = whole.getCenter(new THREE.Vector3());
  const rings = new Float32Array(Math.ceil(size.y * scale) + 1);
  for (const { min, max } of framed) {
    const radius = scale * Math.hypot(Math.max(max.x - x, x - min.x), Math.max(max.z - z, z - min.z));
    for (const level of [0, Math.floor(Math.max(0, max.y) * scale)]) rings[level] = Math.max(rings[level], radius);
  }
  const box = new THREE.Box3(new THREE.Vector3(), size.multiplyScalar(scale));
  return { scale, offset: whole.min.multiplyScalar(-scale), box, rings };
}

export class DrawnScene implements Subject {
  readonly box: THREE.Box3;
  #scene = new THREE.Scene();
  #sun: THREE.DirectionalLight;
  #materials = new Map<string, THREE.Material>();
  #hasShadows = false;

  constructor({ model, light }: LoadedScene, { scale, offset, box }: Placement, faults?: Faults) {
    this.box = box;
    model.scale.setScalar(scale);
    model.position.copy(offset);
    model.updateMatrixWorld();
    const { sky, skylight } = LIGHTS[light];
    this.#sun = createSun(light, box);
    this.#scene.add(model, this.#sun, this.#sun.target, new THREE.HemisphereLight(sky, "#8a8478", skylight));
    const faulty = new Map(
      Object.entries(faults ?? {}).flatMap(([fault, ids]) => ids.map((id) => [id, fault as Fault])),
    );
    for (const actor of model.children) this.#paintActor(actor, faulty.get(actor.userData.name));
  }

  forgetShadows(): void {
    this.#hasShadows = false;
  }

  draw(renderer: THREE.WebGLRenderer, camera: THREE.Camera): void {
    Object.assign(renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: !this.#hasShadows });
    renderer.render(this.#scene, camera);
    this.#hasShadows = true;
  }

  dispose(): void {
    this.#scene.traverse((node) => {
      if (node instanceof THREE.Box3Helper) node.dispose();
      else if (node instanceof THREE.Mesh) node.geometry.dispose();
    });
    for (const held of [this.#sun, ...this.#materials.values()]) held.dispose();
  }

  #paintActor(actor: THREE.Object3D, fault: Fault | undefined): void {
    actor.traverse((node) => {
      if (!(node instanceof THREE.Mesh)) return;
      node.material = this.#material(
        fault ? new THREE.Color(FAULT_COLOURS[fault]) : node.material.color,
        isGround(actor),
      );
      node.castShadow = !isGround(actor);
      node.receiveShadow = true;
    });
    if (!fault) return;
    // Drawn over everything, since a colliding actor is often hidden in another.
    const outline = new THREE.Box3Helper(new THREE.Box3().setFromObject(actor), FAULT_COLOURS[fault]);
    Object.assign(outline.material, { depthTest: false, transparent: true });
    this.#scene.add(outline);
  }

  #material(color: THREE.Color, forGround: boolean): THREE.Material {
    const key = `${color.getHex()} ${forGround}`;
    if (!this.#materials.has(key)) {
      // Far away, depth alone cannot tell the ground from the water that lies on it.
      const behind = { polygonOffset: forGround, polygonOffsetFactor: 1, polygonOffsetUnits: 4 };
      this.#materials.set(
        key,
        new THREE.MeshLambertMaterial({ color, flatShading: true, side: THREE.DoubleSide, ...behind }),
      );
    }
    return this.#materials.get(key)!;
  }
}

export class SceneViewer extends Viewport<DrawnScene> {
  show(scene: LoadedScene, placement: Placement, faults?: Faults): Promise<void> {
    return this.present(() => new DrawnScene(scene, placement, faults), placement.rings);
  }
}

function isGround(node: THREE.Object3D): boolean {
  return node.userData.name === GROUND_NODE;
}

function createSun(light: LoadedScene["light"], box: THREE.Box3): THREE.DirectionalLight {
  const { towards, sun: colour, sunlight } = LIGHTS[light];
  const sun = new THREE.DirectionalLight(colour, sunlight);
  box.getCenter(sun.target.position);
  sun.position.fromArray(towards).setLength(2 * SPAN).add(sun.target.position);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.bias = -0.001;
  const half = 0.8 * SPAN;
  Object.assign(sun.shadow.camera, { left: -half, right: half, top: half, bottom: -half, far: 4 * SPAN });
  return sun;
}
