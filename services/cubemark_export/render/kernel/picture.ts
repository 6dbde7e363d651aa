/** Turns a subject into pixels: finds what each sample sees, shades each surface once a pixel, and blends. */

import { type Camera, type Lens, perspective } from "./lens.ts";
import { NOTHING, Raster } from "./raster.ts";

/** A large picture is drawn in bands of this many samples, which bounds its memory. */
const BAND_SAMPLES = 4_000_000;
/** Enough for water behind glass. */
const CLEAR_LAYERS = 2;

/** A point to shade, and the answer. There is one, used over and over. */
export class Fragment {
  id = NOTHING;
  column = 0;
  row = 0;
  readonly place = new Float64Array(3);
  /** A unit vector from the eye. */
  readonly ray = new Float64Array(3);
  distance = 0.5;
  /** How wide a pixel is at `place`. */
  footprint = 0.5;
  /** For the shader to fill: a unit vector on the eye's side of the surface. */
  readonly normal = new Float64Array(3);
  /** For the shader to fill: sRGB and opacity, from 0 to 1, not premultiplied. */
  readonly colour = new Float64Array(4);
}

export interface Subject {
  /** How many samples a pixel has along each side. */
  readonly samples: number;
  /** Get ready for a view. The lens counts in pixels. */
  prepare(lens: Lens, width: number, height: number): void;
  drawSolid(raster: Raster): void;
  drawClear?: (raster: Raster) => void;
  /** Also called where nothing was drawn, with the id `NOTHING`. */
  shade(fragment: Fragment): void;
}

export class Painter {
  readonly #bandRows: number;
  /** From back to front. */
  readonly #layers: Raster[];
  readonly #fragment = new Fragment();
  readonly #sum = new Float64Array(4);
  /** For each layer and sample of the pixel in hand: its id, and its colour. */
  readonly #ids: Int32Array;
  readonly #colours: Float64Array;

  constructor(private subject: Subject, private width: number, private height: number) {
    const { samples } = subject;
    this.#bandRows = Math.ceil(height / Math.ceil(width * height * samples ** 2 / BAND_SAMPLES));
    const length = subject.drawClear ? 1 + CLEAR_LAYERS : 1;
    this.#layers = Array.from({ length }, () => new Raster(width * samples, this.#bandRows * samples));
    this.#ids = new Int32Array(length * samples ** 2);
    this.#colours = new Float64Array(4 * this.#ids.length);
  }

  /** RGBA rows, from the top. */
  paint(camera: Camera): Uint8Array {
    const { subject, width, height } = this;
    const pixels = new Uint8ClampedArray(4 * width * height);
    subject.prepare(perspective(camera, width, height), width, height);
    for (let top = 0; top < height; top += this.#bandRows) {
      const lens = perspective(camera, width * subject.samples, height * subject.samples);
      lens.centreY -= top * subject.samples;
      this.#drawLayers(lens);
      for (let row = top; row < Math.min(top + this.#bandRows, height); row++) this.#paintRow(pixels, row, row - top);
    }
    return new Uint8Array(pixels.buffer);
  }

  #drawLayers(lens: Lens): void {
    const [solid, ...clear] = this.#layers;
    solid.reset(lens);
    this.subject.drawSolid(solid);
    clear.reverse().forEach((layer, index) => {
      layer.reset(lens);
      layer.nearness.set(solid.nearness);
      layer.inFront = clear[index - 1];
      this.subject.drawClear!(layer);
    });
  }

  #paintRow(pixels: Uint8ClampedArray, row: number, bandRow: number): void {
    const { samples } = this.subject, count = samples ** 2;
    const sum = this.#sum, solid = this.#layers[0], { colour } = this.#fragment;
    this.#fragment.row = row;
    for (let column = 0, at = 4 * row * this.width; column < this.width; column++, at += 4) {
      this.#fragment.column = column;
      if (showsOneSurface(this.#layers, column * samples, bandRow * samples, samples)) {
        this.#shade(solid, column * samples, bandRow * samples);
        if (colour[3] > 0) {
          for (let channel = 0; channel < 4; channel++) pixels[at + channel] = 255 * colour[channel];
        }
        continue;
      }
      this.#sumSamples(column, bandRow);
      if (sum[3] === 0) continue;
      for (let channel = 0; channel < 3; channel++) pixels[at + channel] = 255 * sum[channel] / sum[3];
      pixels[at + 3] = 255 * sum[3] / count;
    }
  }

  #sumSamples(column: number, row: number): void {
    const { samples } = this.subject;
    const layers = this.#layers, ids = this.#ids, colours = this.#colours, sum = this.#sum, { colour } = this.#fragment;
    let sumRed = 0, sumGreen = 0, sumBlue = 0, sumAlpha = 0, known = 0;
    for (let y = row * samples; y < (row + 1) * samples; y++) {
      for (let x = column * samples; x < (column + 1) * samples; x++) {
        let red = 0, green = 0, blue = 0, alpha = 0;
        for (let depth = 0; depth < layers.length; depth++) {
          const layer = layers[depth], id = layer.ids[y * layer.width + x];
          if (depth > 0 && id === NOTHING) continue;
          let slot = 0;
          while (slot < known && ids[slot] !== id) slot++;
          if (slot === known) {
            this.#shade(layer, x, y);
            ids[known++] = id;
            for (let channel = 0; channel < 4; channel++) colours[4 * slot + channel] = colour[channel];
          }
          const opacity = colours[4 * slot + 3];
          red += (colours[4 * slot] - red) * opacity;
          green += (colours[4 * slot + 1] - green) * opacity;
          blue += (colours[4 * slot + 2] - blue) * opacity;
          alpha += (1 - alpha) * opacity;
        }
        sumRed += red, sumGreen += green, sumBlue += blue, sumAlpha += alpha;
      }
    }
    sum[0] = sumRed, sum[1] = sumGreen, sum[2] = sumBlue, sum[3] = sumAlpha;
  }

  #shade(layer: Raster, x: number, y: number): void {
    const { eye, right, up, forward, scale, centreX, centreY } = layer.lens;
    const fragment = this.#fragment, sample = y * layer.width + x;
    const across = (x + 0.5 - centreX) / scale, above = (centreY - y - 0.5) / scale;
    const stretch = Math.sqrt(1 + across * across + above * above), shrink = 1 / stretch;
    const depth = layer.ids[sample] === NOTHING ? 0 : 1 / layer.nearness[sample];
    const { ray, place } = fragment;
    const dx = forward[0] + across * right[0] + above * up[0];
    const dy = forward[1] + across * right[1] + above * up[1];
    const dz = forward[2] + across * right[2] + above * up[2];
    ray[0] = dx * shrink, ray[1] = dy * shrink, ray[2] = dz * shrink;
    place[0] = eye[0] + dx * depth, place[1] = eye[1] + dy * depth, place[2] = eye[2] + dz * depth;
    fragment.id = layer.ids[sample];
    fragment.distance = depth * stretch;
    fragment.footprint = depth * this.subject.samples / scale;
    this.subject.shade(fragment);
  }
}

/** Most pixels do, and have nothing to blend. The front layer is empty only where no clear surface is seen. */
function showsOneSurface(layers: Raster[], x: number, y: number, side: number): boolean {
  const solid = layers[0], first = y * solid.width + x;
  return holdsOnly(solid, solid.ids[first], first, side) &&
    (layers.length === 1 || holdsOnly(layers[CLEAR_LAYERS], NOTHING, first, side));
}

function holdsOnly({ ids, width }: Raster, id: number, first: number, side: number): boolean {
  for (let start = first; start < first + side * width; start += width) {
    for (let at = start; at < start + side; at++) if (ids[at] !== id) return false;
  }
  return true;
}
