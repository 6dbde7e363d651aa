/** Meshed parts as three.js objects. */

import * as THREE from "three";
import type { Materials } from "./materials.ts";
import { NUMBERS_PER_QUAD, type Part, QUADS_PER_PART } from "./quads.ts";

const QUAD_INDICES = [0, 1, 2, 0, 2, 3];
const INDICES = new Uint16Array(6 * QUADS_PER_PART).map((_, i) => 4 * Math.floor(i / 6) + QUAD_INDICES[i % 6]);

export class PartGroup extends THREE.Group {
  #meshes = new Map<Part, THREE.Mesh>();

  constructor(parts: Part[], materials: Materials) {
    super();
    const index = new THREE.BufferAttribute(INDICES, 1);
    for (const part of parts) {
      const geometry = new THREE.BufferGeometry().setIndex(index);
      geometry.setAttribute("vertex", new THREE.BufferAttribute(part.vertices, 4));
      geometry.setDrawRange(0, 6 * part.vertices.length / NUMBERS_PER_QUAD);
      const mesh = new THREE.Mesh(geometry, part.transparent ? materials.clear : materials.solid);
      mesh.frustumCulled = false;
      this.#meshes.set(part, mesh);
      this.add(mesh);
    }
  }

  /** Skip the parts that look wholly away from `eye`: about half of all vertices. */
  showFacing(eye: THREE.Vector3, { solidOnly = false } = {}): void {
    for (const [{ face, transparent, vertices }, mesh] of this.#meshes) {
      const axis = face >> 1;
      const along = eye.getComponent(axis);
      const isFacing = face & 1 ? along > vertices[axis] : along < vertices[vertices.length - 4 + axis];
      mesh.visible = isFacing && !(solidOnly && transparent);
    }
  }

  override dispose(): void {
    this.removeFromParent();
    for (const mesh of this.#meshes.values()) mesh.geometry.dispose();
  }
}
