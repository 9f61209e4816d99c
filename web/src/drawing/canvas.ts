import type { Pixel } from "../geometry/plane.ts";
import { directionOf } from "../text/format.ts";
import { heatPicture } from "./heat.ts";
import { rectangle } from "./paths.ts";
import type { Font, Glyph, Heat, HeatStyle, Stamp, Style, Surface, TextStyle } from "./surface.ts";

/** A figure needs a few glyphs at a time. Old sizes and colours are dropped past this. */
const MAX_PICTURES = 100;
/** Each glyph at each density, since copying a picture is quicker than drawing it. */
const pictures = new Map<string, HTMLCanvasElement>();

const fontOf = ({ family, size, style }: Font) => `${style ?? ""} ${size}px ${family}`;

/** Steady stamps as they were last drawn. */
interface Backdrop {
  readonly surface: CanvasSurface;
  readonly stamps: readonly Stamp[];
  readonly pictures: readonly HTMLCanvasElement[];
}

const backdrops = new WeakMap<HTMLCanvasElement, Backdrop>();

export class CanvasSurface implements Surface {
  readonly #context: CanvasRenderingContext2D;

  /** Clears the canvas, and gives it `density` pixels for each of the surface's. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly width: number,
    readonly height: number,
    readonly density: number,
  ) {
    const [across, down] = [width, height].map((size) => Math.round(size * density));
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    this.#context = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.#context.setTransform(across / width, 0, 0, down / height, 0, 0);
    this.#context.clearRect(0, 0, width, height);
    this.#context.lineJoin = "round";
  }

  path(data: string, style: Style): void {
    const path = new Path2D(data);
    this.#use(style);
    if (style.fill) this.#context.fill(path, "evenodd");
    if (style.stroke) this.#context.stroke(path);
  }

  text(
    text: string,
    at: Pixel,
    { font, color, halo, align = "left", direction = directionOf(text) }: TextStyle,
  ): void {
    this.#use({ fill: color, stroke: halo, width: 3 });
    Object.assign(this.#context, { font: fontOf(font), textAlign: align, textBaseline: "middle", direction });
    if (halo) this.#context.strokeText(text, ...at);
    this.#context.fillText(text, ...at);
  }

  widthOf(text: string, font: Font): number {
    this.#context.font = fontOf(font);
    return this.#context.measureText(text).width;
  }

  stamps(stamps: readonly Stamp[], steady = false): void {
    const known = new Map(
      [...new Set(stamps.map(({ glyph }) => glyph))].map((glyph) => [glyph, this.#pictureOf(glyph)]),
    );
    const pictures = stamps.map(({ glyph }) => known.get(glyph) as HTMLCanvasElement);
    this.#use({});
    if (steady) this.#context.drawImage(this.#backdropOf(stamps, pictures), 0, 0, this.width, this.height);
    else for (const [k, { at }] of stamps.entries()) this.#copy(pictures[k], at);
  }

  heat(heat: Heat, style: HeatStyle): void {
    const { cell, opacity } = style;
    const picture = heatPicture(heat, style);
    this.#use({ opacity });
    this.#context.drawImage(picture, 0, 0, cell * picture.width, cell * picture.height);
  }

  #use({ fill, stroke, width = 1, dashes = [], roundEnds, opacity = 1 }: Style): void {
    const context = this.#context;
    if (fill) context.fillStyle = fill;
    if (stroke) context.strokeStyle = stroke;
    context.lineWidth = width;
    context.lineCap = roundEnds ? "round" : "butt";
    context.globalAlpha = opacity;
    context.setLineDash(dashes as number[]);
  }

  #pictureOf(glyph: Glyph): HTMLCanvasElement {
    const key = JSON.stringify([glyph, this.density]);
    const kept = pictures.get(key);
    if (kept) return kept;
    const half = Math.ceil(glyph.reach * this.density) / this.density;
    const brush = new CanvasSurface(document.createElement("canvas"), 2 * half, 2 * half, this.density);
    brush.#context.translate(half, half);
    for (const part of glyph.parts) brush.path(...part);
    if (pictures.size >= MAX_PICTURES) pictures.clear();
    pictures.set(key, brush.canvas);
    return brush.canvas;
  }

  /** The square that a picture covers. It lies on whole device pixels, so that it is sharp and leaves no seam. */
  #squareOf({ width: size }: HTMLCanvasElement, [left, top]: Pixel) {
    const [across, down] = [this.canvas.width / this.width, this.canvas.height / this.height];
    const snap = (pixel: number, scale: number) => (Math.round(pixel * scale) - size / 2) / scale;
    return [snap(left, across), snap(top, down), size / across, size / down] as const;
  }

  #copy(picture: HTMLCanvasElement, at: Pixel): void {
    this.#context.drawImage(picture, ...this.#squareOf(picture, at));
  }

  /** When one stamp has moved, only the two squares that it concerns are drawn again. */
  #backdropOf(stamps: readonly Stamp[], pictures: readonly HTMLCanvasElement[]): HTMLCanvasElement {
    const { width, height, density } = this;
    const last = backdrops.get(this.canvas);
    const alike =
      last?.stamps.length === stamps.length && last.surface.width === width && last.surface.height === height;
    const differs = ({ at }: Stamp, k: number) =>
      pictures[k] !== last?.pictures[k] || at[0] !== last.stamps[k].at[0] || at[1] !== last.stamps[k].at[1];
    const changed = alike ? stamps.flatMap((stamp, k) => (differs(stamp, k) ? [k] : [])) : undefined;
    const mendable = last && changed && changed.length <= 1;
    const canvas = last?.surface.canvas ?? document.createElement("canvas");
    const next = {
      surface: mendable ? last.surface : new CanvasSurface(canvas, width, height, density),
      stamps,
      pictures,
    };
    if (mendable)
      for (const k of changed)
        for (const state of [last, next]) next.surface.#mend(next, state.pictures[k], state.stamps[k].at);
    else next.surface.stamps(stamps);
    backdrops.set(this.canvas, next);
    return canvas;
  }

  #mend({ stamps, pictures }: Backdrop, picture: HTMLCanvasElement, place: Pixel): void {
    const square = this.#squareOf(picture, place);
    this.#context.save();
    this.#context.clip(new Path2D(rectangle([square[0], square[1]], square[2], square[3])));
    this.#context.clearRect(...square);
    for (const [k, { at }] of stamps.entries()) {
      const near = Math.max(Math.abs(at[0] - place[0]), Math.abs(at[1] - place[1])) < 2 * square[2];
      if (near) this.#copy(pictures[k], at);
    }
    this.#context.restore();
  }
}
