/** The viewer's GLSL. Positions are in blocks from the build's lowest corner, and light is linear until `display`. */

import { MARGIN } from "@drawing/ambience.ts";
import { BLOCKS } from "@drawing/blocks.ts";
import {
  BOUNCE,
  CREVICE,
  CROWDING,
  GLOSS,
  GLOW,
  GROUND_SHADE,
  KNEE,
  SKY_SHARE,
  SKYLIGHT,
  SUNLIGHT,
} from "@drawing/light.ts";
import { BIT } from "./quads.ts";

/** GLSL takes a number with no point for an integer. */
const float = (value: number): string => `float(${value})`;

const PRECISION = /* glsl */ `
  precision highp float;
  precision highp int;
  precision highp sampler2DArray;
  precision highp sampler2DShadow;
  precision highp sampler3D;
`;

const LIGHT = /* glsl */ `
  uniform sampler2DShadow shadowMap;
  uniform mat4 toShadowMap;
  uniform sampler3D ambienceMap;
  uniform vec3 ambienceScale, ambienceOffset;
  uniform float ambienceTexel;

  // Four filtered taps on a turned square, \`spread\` texels wide.
  float sunlit(vec3 place, float spread) {
    vec3 at = (toShadowMap * vec4(place, 1.0)).xyz;
    at.z = min(at.z, 0.999);
    vec3 tap = vec3(0.9, 0.35, 0.0) * spread / float(textureSize(shadowMap, 0).x);
    vec3 turned = vec3(-tap.y, tap.x, 0.0);
    return 0.25 * (texture(shadowMap, at + tap) + texture(shadowMap, at - tap)
      + texture(shadowMap, at + turned) + texture(shadowMap, at - turned));
  }

  vec4 ambience(vec3 place) {
    return textureLod(ambienceMap, place * ambienceScale + ambienceOffset, 0.0);
  }
`;

export const BLOCK_VERTEX = PRECISION + /* glsl */ `
  uniform mat4 projectionMatrix, viewMatrix;
  uniform vec3 cameraPosition;
  uniform float ceiling, overlap;
  uniform vec3 finishes[${BLOCKS.length}];
  in vec4 vertex;
  out vec3 place;
  out float openness;
  flat out vec3 normal, finish;
  flat out float layer;

  void main() {
    int bits = int(vertex.w);
    int block = (bits & 127) - 1;
    int face = bits >> ${BIT.face} & 7;
    int axis = face >> 1;
    bool isCut = (bits >> ${BIT.cut} & 1) == 1;
    normal = vec3(axis == 0, axis == 1, axis == 2) * float(2 * (face & 1) - 1);
    openness = float(bits >> ${BIT.openness} & 3) / 3.0;
    finish = finishes[block];
    layer = float(2 * block + int(axis == 1));

    // A slice shortens upright faces and drops level ones, which is cheaper than discarding fragments.
    place = vec3(vertex.x, min(vertex.y, ceiling), vertex.z);
    if (axis == 1 && vertex.y >= ceiling && !isCut) place = vec3(0.0);

    // Merged faces meet in T-junctions, where the page would glint through. A sliver of overlap closes them.
    vec2 corner = vec2(bits >> ${BIT.corner} & 1, bits >> ${BIT.corner + 1} & 1) * 2.0 - 1.0;
    vec3 outwards = axis == 0 ? vec3(0.0, corner) : axis == 1 ? vec3(corner.x, 0.0, corner.y) : vec3(corner, 0.0);
    if (place.y == ceiling) outwards.y = 0.0;
    vec3 grown = place + outwards * overlap * distance(place, cameraPosition);
    gl_Position = projectionMatrix * viewMatrix * vec4(grown, 1.0);
  }
`;

export const BLOCK_FRAGMENT = PRECISION + LIGHT + /* glsl */ `
  uniform sampler2DArray patterns;
  uniform vec3 cameraPosition, sun;
  uniform float ceiling, shadowTexel;
  in vec3 place;
  in float openness;
  flat in vec3 normal, finish;
  flat in float layer;
  out vec4 pixel;

  const vec3 SUNLIGHT = vec3(${SUNLIGHT});
  const vec3 SKYLIGHT = vec3(${SKYLIGHT});
  const vec3 BOUNCE = vec3(${BOUNCE});
  const float KNEE = ${float(KNEE)};

  float random(vec3 cell) {
    uvec3 parts = uvec3(cell + 1.0) * uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    uint mixed = parts.x ^ parts.y ^ parts.z;
    return float((mixed ^ mixed >> 15) * 0x9e3779b1u >> 16) / 65535.0;
  }

  // Highlights roll off instead of clipping, and all else keeps its colour.
  vec3 display(vec3 light) {
    vec3 over = max(light - KNEE, 0.0);
    return pow(min(light, KNEE) + (1.0 - KNEE) * over / (over + 1.0 - KNEE), vec3(1.0 / 2.2));
  }

  void main() {
    float glow = finish.x, gloss = finish.y, unevenness = finish.z;
    vec2 uv = normal.x != 0.0 ? place.zy : normal.y != 0.0 ? place.xz : place.xy;
    vec4 surface = texture(patterns, vec3(uv, layer));
    // Each block has its own shade, which fades out before blocks get as small as pixels and would shimmer.
    vec2 footprint = fwidth(uv);
    float nearness = 1.0 - smoothstep(0.3, 0.9, max(footprint.x, footprint.y));
    surface.rgb *= 1.0 + (2.0 * random(floor(max(place - 0.5 * normal, 0.0))) - 1.0) * unevenness * nearness;

    vec3 above = place + normal * ${float(CROWDING.lift)} * ambienceTexel;
    vec4 around = ambience(above);
    // What a slice has removed no longer shades or lights anything.
    around *= smoothstep(0.0, 2.0 * ambienceTexel, ceiling - above.y);
    float crevice = mix(${float(CREVICE.light)}, 1.0, clamp(openness, 0.0, 1.0));
    float crowding = smoothstep(${float(CROWDING.from)}, ${float(CROWDING.to)}, around.a);
    float exposure = crevice * (1.0 - ${float(CROWDING.dimming)} * crowding);

    float facing = max(dot(normal, sun), 0.0);
    float direct = facing > 0.0 ? sunlit(place + normal * 2.2 * shadowTexel, 1.2) : 0.0;
    float skyward = ${float(SKY_SHARE.wall)} + ${float(SKY_SHARE.upwards)} * normal.y;
    vec3 light = mix(BOUNCE, SKYLIGHT, skyward) * mix(1.0, ${float(SKY_SHARE.acrossZ)}, abs(normal.z)) * exposure;
    light += SUNLIGHT * facing * direct * mix(crevice, 1.0, ${float(CREVICE.sunSpared)});
    light += around.rgb * ${float(GLOW.cast)} * crevice;
    vec3 colour = surface.rgb * mix(light, vec3(${float(GLOW.own)} + ${float(GLOW.facing)} * facing), glow);

    if (gloss > 0.0) {
      vec3 eye = normalize(cameraPosition - place);
      float glint = pow(max(dot(normal, normalize(eye + sun)), 0.0), ${float(GLOSS.sharpness)}) * direct;
      float grazing = pow(1.0 - clamp(dot(normal, eye), 0.0, 1.0), 4.0);
      colour += gloss * ${float(GLOSS.glint)} * glint * SUNLIGHT;
      colour += gloss * ${float(GLOSS.sheen)} * grazing * exposure * SKYLIGHT;
      surface.a = mix(surface.a, 1.0, ${float(GLOSS.opacity)} * grazing);
    }
    pixel = vec4(display(colour), 1.0) * surface.a;
  }
`;

export const DEPTH_FRAGMENT = PRECISION + /* glsl */ `
  out vec4 pixel;

  void main() {
    pixel = vec4(0.0);
  }
`;

export const GROUND_VERTEX = PRECISION + /* glsl */ `
  uniform mat4 projectionMatrix, viewMatrix;
  in vec3 position;
  out vec3 place;

  void main() {
    place = position;
    gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
  }
`;

/** The ground is only the shade that falls on it, so it suits a page of any colour. */
export const GROUND_FRAGMENT = PRECISION + LIGHT + /* glsl */ `
  uniform vec2 viewport;
  in vec3 place;
  out vec4 pixel;

  void main() {
    float shadow = 1.0 - (sunlit(place, 1.5) + sunlit(place, 4.0) + sunlit(place, 6.5)) / 3.0;
    float contact = 1.0 - exp(-3.0 * ambience(place + vec3(0.0, 0.5 * ambienceTexel, 0.0)).a);
    // Its blur is a few blocks wide, which would swamp a build that is no wider.
    contact *= smoothstep(8.0, 32.0, length(vec3(textureSize(ambienceMap, 0)) - ${2 * MARGIN}.0));
    // A long shadow fades before the canvas can cut it off: slowly, and in an oval, so that the fading draws no line.
    shadow *= 1.0 - smoothstep(0.3, 1.0, length(2.0 * gl_FragCoord.xy / viewport - 1.0));
    float opacity = dot(vec2(shadow, contact), vec2(${GROUND_SHADE.shadow}, ${GROUND_SHADE.contact}));
    pixel = vec4(${GROUND_SHADE.colour}, 1.0) * opacity;
  }
`;
