import type { Surface } from "../drawing/surface.ts";
import { extentOf } from "../figure/extent.ts";
import type { Figure } from "../figure/figure.ts";
import { Frame } from "../geometry/frame.ts";
import { clamp } from "../geometry/plane.ts";
import { axesLayer } from "../layers/axes.ts";
import type { Key, Layer, Scene } from "../plot/scene.ts";
import { isRegression } from "../settings/table.ts";

/** Past this, more pixels cost time and show nothing more. */
const MAX_DENSITY = 3;

export const frameOf = ({ settings }: Figure, width: number, height: number) =>
  new Frame(width, height, extentOf(settings), !isRegression(settings));

/** Keeps the frame as it is unless it has to change, since contours are kept for as long as it lasts. */
export function reframe(figure: Figure, width: number, height: number): void {
  const frame = frameOf(figure, width, height);
  if (JSON.stringify(frame) !== JSON.stringify(figure.frame)) figure.frame = frame;
}

/** Device pixels for each of the plot's own, with any CSS scaling round it, as on a slide. */
export function densityOf(canvas: HTMLCanvasElement): number {
  const scaling = canvas.getBoundingClientRect().width / canvas.clientWidth;
  return clamp(devicePixelRatio * scaling, 1, MAX_DENSITY);
}

/** Draws the axes, and the layers over them, on a surface of the frame's size. */
export function paint(
  surface: Surface,
  figure: Figure,
  layers: readonly Layer[],
  frame = figure.frame,
  key?: Key,
): void {
  const scene: Scene = { surface, frame, palette: figure.palette, figure, lettered: [], onTop: [], key };
  for (const layer of [axesLayer, ...layers]) layer(scene);
  for (const draw of scene.onTop) draw();
}
