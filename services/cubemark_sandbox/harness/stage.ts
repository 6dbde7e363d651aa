/** A scene while a program edits it. It lives in the harness's realm, and the program reaches it only through JSON. */

import { choice, closest, isObject, number, Refusal, shown, type Vector, vector } from "./arguments.ts";

interface Actor {
  id: string;
  asset: string;
  position: Vector;
  rotation: Vector;
  scale: Vector;
  tint: string | null;
}

interface Asset {
  size: Vector;
  triangles: number;
  terms: string[];
}

export interface Setting {
  scene: { size_m: number; ground: string; light: string; actors: Actor[] };
  assets: Record<string, Asset>;
  tints: Record<string, string>;
  grounds: string[];
  lights: string[];
  actor_id: string;
  limits: Record<"actors" | "triangles" | "distance" | "least_scale" | "most_scale" | "output", number>;
}

export const CALLS = [
  "spawn",
  "move",
  "rotate",
  "face",
  "scale",
  "tint",
  "remove",
  "bounds",
  "actors",
  "assetSize",
  "setGround",
  "setLight",
  "log",
] as const;
const OPTIONS = ["rotation", "scale", "tint", "id"];

export class Stage {
  #setting: Setting;
  #assets: Map<string, Asset>;
  #actors: Map<string, Actor>;
  #serials = new Map<string, number>();
  #triangles = 0;
  #output = "";

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#assets = new Map(Object.entries(setting.assets));
    this.#actors = new Map(setting.scene.actors.map((actor) => [actor.id, actor]));
    for (const { asset } of this.#actors.values()) this.#triangles += this.#assets.get(asset)?.triangles ?? 0;
  }

  spawn(asset: unknown, position: unknown, options: unknown): string {
    const { triangles } = this.#asset(asset), { limits } = this.#setting, where = this.#position(position, 0);
    const given = options ?? {};
    if (!isObject(given) || Object.keys(given).some((key) => !OPTIONS.includes(key))) {
      throw new Refusal(`the options of spawn must be an object with ${OPTIONS.join(", ")}, but are ${shown(given)}`);
    }
    if (this.#actors.size >= limits.actors || this.#triangles + triangles > limits.triangles) {
      throw new Refusal(`a scene holds at most ${limits.actors} actors and ${limits.triangles} triangles; use fewer`);
    }
    const actor = {
      asset: asset as string,
      position: where,
      rotation: this.#rotation("rotation" in given ? given.rotation : 0),
      scale: this.#scale("scale" in given ? given.scale : 1),
      tint: this.#tint(given.tint),
      id: given.id == null ? this.#freshId(asset as string) : this.#chosenId(given.id),
    };
    this.#actors.set(actor.id, actor);
    this.#triangles += triangles;
    return actor.id;
  }

  move(id: unknown, position: unknown): void {
    const actor = this.#actor(id);
    actor.position = this.#position(position, actor.position[2]);
  }

  rotate(id: unknown, degrees: unknown): void {
    this.#actor(id).rotation = this.#rotation(degrees);
  }

  face(id: unknown, target: unknown): void {
    const actor = this.#actor(id), [x, y] = actor.position;
    const [toX, toY] = typeof target === "string" ? this.#actor(target).position : this.#position(target, 0);
    actor.rotation[2] = this.#rotation(Math.atan2(toX - x, y - toY) * 180 / Math.PI)[2];
  }

  scale(id: unknown, factor: unknown): void {
    this.#actor(id).scale = this.#scale(factor);
  }

  tint(id: unknown, colour: unknown): void {
    this.#actor(id).tint = this.#tint(colour);
  }

  remove(id: unknown): void {
    const actor = this.#actor(id);
    this.#triangles -= this.#asset(actor.asset).triangles;
    this.#actors.delete(actor.id);
  }

  /** Around the asset's own box, so it is loose for a round thing that is turned. */
  bounds(id: unknown): Record<string, number[]> {
    const actor = this.#actor(id), { size } = this.#asset(actor.asset);
    const edges = [0, 1, 2].map((axis) => {
      const edge: Vector = [0, 0, 0];
      edge[axis] = size[axis] * actor.scale[axis];
      return turned(edge, actor.rotation);
    });
    const centre = actor.position.map((value, axis) => value + edges[2][axis] / 2);
    const spans = centre.map((_, axis) => edges.reduce((sum, edge) => sum + Math.abs(edge[axis]), 0));
    const tidy = (values: number[]) => values.map((value) => Math.round(value * 1e4) / 1e4);
    const corner = (sign: number) => tidy(centre.map((value, axis) => value + sign * spans[axis] / 2));
    return { min: corner(-1), max: corner(1), centre: tidy(centre), center: tidy(centre), size: tidy(spans) };
  }

  actors(asset: unknown): Actor[] {
    if (asset != null) this.#asset(asset);
    return [...this.#actors.values()].filter((actor) => asset == null || actor.asset === asset);
  }

  assetSize(asset: unknown): Vector {
    return this.#asset(asset).size;
  }

  setGround(name: unknown): void {
    this.#setting.scene.ground = choice(name, "the ground", this.#setting.grounds);
  }

  setLight(name: unknown): void {
    this.#setting.scene.light = choice(name, "the light", this.#setting.lights);
  }

  /** One character past the limit is kept, to show that there was more. */
  log(line: unknown): void {
    const most = this.#setting.limits.output;
    if (this.#output.length <= most) this.#output = `${this.#output}${line}\n`.slice(0, most + 1);
  }

  result(): object {
    const { scene: { ground, light }, limits } = this.#setting, output = this.#output.slice(0, limits.output);
    const cut = this.#output.length > limits.output;
    return { ground, light, actors: this.actors(null), output: output.toWellFormed(), cut };
  }

  #asset(id: unknown): Asset {
    if (typeof id !== "string") throw new Refusal(`an asset must be named by its id in the catalog, not ${shown(id)}`);
    const asset = this.#assets.get(id);
    if (asset) return asset;
    const close = closest(id, [...this.#assets].map(([id, { terms }]) => [id, terms]));
    const cure = close.length ? `Did you mean ${close.join(", ")}?` : "List the catalog to see the ids.";
    throw new Refusal(`there is no asset ${shown(id)}. ${cure}`);
  }

  /** By its id, or by an entry of `actors()`. */
  #actor(given: unknown): Actor {
    const id = isObject(given) ? given.id : given, actor = this.#actors.get(id as string);
    if (!actor) throw new Refusal(`there is no actor ${shown(id)}. Use the id from spawn, or look in actors().`);
    return actor;
  }

  #freshId(asset: string): string {
    const stem = asset.replace(/[^\w-]/g, "_").slice(0, 48);
    let serial = this.#serials.get(stem) ?? 0;
    do serial++; while (this.#actors.has(`${stem}_${serial}`));
    this.#serials.set(stem, serial);
    return `${stem}_${serial}`;
  }

  #chosenId(id: unknown): string {
    if (typeof id !== "string" || !new RegExp(this.#setting.actor_id).test(id)) {
      throw new Refusal(`an id must be 1 to 64 letters, digits, - or _, but is ${shown(id)}`);
    }
    if (this.#actors.has(id)) {
      throw new Refusal(`there is already an actor ${shown(id)}. Remove it, or use another id.`);
    }
    return id;
  }

  #position(value: unknown, z: number): Vector {
    const { distance } = this.#setting.limits;
    return vector(value, "a position", -distance, distance, z);
  }

  #rotation(value: unknown): Vector {
    const angles = vector(typeof value === "object" && value ? value : [0, 0, value], "a rotation", -1e9, 1e9);
    return angles.map((angle) => Math.round(angle % 360 * 1e4) / 1e4) as Vector;
  }

  #scale(value: unknown): Vector {
    const { least_scale: least, most_scale: most } = this.#setting.limits;
    if (typeof value === "object" && value) return vector(value, "a scale", least, most);
    const factor = number(value, "a scale", least, most);
    return [factor, factor, factor];
  }

  #tint(value: unknown): string | null {
    if (value == null) return null;
    const { tints } = this.#setting, text = typeof value === "string" ? value.trim().toLowerCase() : "";
    if (/^#[0-9a-f]{6}$/.test(text)) return text;
    if (/^#[0-9a-f]{3}$/.test(text)) return text.replace(/\w/g, "$&$&");
    return tints[choice(text === "gray" ? "grey" : value, 'a tint that is not "#rrggbb"', Object.keys(tints))];
  }
}

/** About x, then y, then z. */
function turned(point: Vector, degrees: Vector): Vector {
  degrees.forEach((angle, axis) => {
    const cos = Math.cos(angle * Math.PI / 180), sin = Math.sin(angle * Math.PI / 180);
    const u = (axis + 1) % 3, v = (axis + 2) % 3;
    [point[u], point[v]] = [cos * point[u] - sin * point[v], sin * point[u] + cos * point[v]];
  });
  return point;
}
