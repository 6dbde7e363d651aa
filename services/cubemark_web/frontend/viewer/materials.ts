/** What a viewer keeps on the GPU from one build to the next. */

import * as THREE from "three";
import { BLOCKS } from "@drawing/blocks.ts";
import { finishOf, SUN as TOWARDS_SUN } from "@drawing/light.ts";
import { paintBlocks, TEXELS } from "@drawing/patterns.ts";
import { BLOCK_FRAGMENT, BLOCK_VERTEX, DEPTH_FRAGMENT, GROUND_FRAGMENT, GROUND_VERTEX } from "./shaders.ts";

export const SHADOW_MAP_SIZE = 2048;

export const SUN = new THREE.Vector3(...TOWARDS_SUN);

const BLENDED = { transparent: true, premultipliedAlpha: true, depthWrite: false };

let paintedTexels: Uint8Array<ArrayBuffer> | undefined;

export class Materials {
  readonly shadowTarget = createShadowTarget();
  readonly uniforms = {
    patterns: { value: createPatterns() },
    finishes: { value: BLOCKS.flatMap(finishOf) },
    sun: { value: SUN },
    shadowMap: { value: this.shadowTarget.depthTexture },
    toShadowMap: { value: new THREE.Matrix4() },
    shadowTexel: { value: 1 },
    ambienceMap: { value: null as THREE.Data3DTexture | null },
    ambienceScale: { value: new THREE.Vector3() },
    ambienceOffset: { value: new THREE.Vector3() },
    ambienceTexel: { value: 1 },
    ceiling: { value: 0 },
    overlap: { value: 0 },
    viewport: { value: new THREE.Vector2() },
  };
  // Overlapping faces would blend twice and show as seams.
  readonly #exact = { ...this.uniforms, overlap: { value: 0 } };

  readonly solid = createMaterial(BLOCK_VERTEX, BLOCK_FRAGMENT, { uniforms: this.uniforms });
  readonly clear = createMaterial(BLOCK_VERTEX, BLOCK_FRAGMENT, { uniforms: this.#exact, ...BLENDED });
  readonly depth = createMaterial(BLOCK_VERTEX, DEPTH_FRAGMENT, { uniforms: this.#exact, colorWrite: false });
  readonly ground = createMaterial(GROUND_VERTEX, GROUND_FRAGMENT, { uniforms: this.uniforms, ...BLENDED });

  dispose(): void {
    const { solid, clear, depth, ground, shadowTarget, uniforms } = this;
    for (const held of [solid, clear, depth, ground, shadowTarget, uniforms.patterns.value]) held.dispose();
  }
}

function createMaterial(vertexShader: string, fragmentShader: string, options: THREE.ShaderMaterialParameters) {
  return new THREE.RawShaderMaterial({ glslVersion: THREE.GLSL3, vertexShader, fragmentShader, ...options });
}

function createPatterns(): THREE.DataArrayTexture {
  const texture = new THREE.DataArrayTexture(paintedTexels ??= paintBlocks(), TEXELS, TEXELS, 2 * BLOCKS.length);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

function createShadowTarget(): THREE.WebGLRenderTarget {
  const depthTexture = new THREE.DepthTexture(SHADOW_MAP_SIZE, SHADOW_MAP_SIZE);
  depthTexture.compareFunction = THREE.LessEqualCompare;
  depthTexture.minFilter = depthTexture.magFilter = THREE.LinearFilter;
  return new THREE.WebGLRenderTarget(SHADOW_MAP_SIZE, SHADOW_MAP_SIZE, { depthTexture, format: THREE.RedFormat });
}
