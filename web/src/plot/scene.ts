import { markerRadius } from "../drawing/markers.ts";
import type { Glyph, Style, Surface } from "../drawing/surface.ts";
import type { Figure } from "../figure/figure.ts";
import type { Frame } from "../geometry/frame.ts";
import type { Pixel } from "../geometry/plane.ts";
import type { Point } from "../geometry/points.ts";
import { isClassification } from "../settings/table.ts";
import type { Palette } from "../theme/theme.ts";

/** A rectangle by its middle, and its reach across and down from there. */
export interface Box {
  readonly at: Pixel;
  readonly across: number;
  readonly down: number;
}

/** What a layer draws with. */
export interface Scene {
  readonly surface: Surface;
  readonly frame: Frame;
  readonly palette: Palette;
  readonly figure: Figure;
  /** Where there is text already. */
  readonly lettered: Box[];
  /** What is to be drawn over every layer. */
  readonly onTop: (() => void)[];
  /** In a picture, each layer lists here what it has drawn, with a sample of it. */
  readonly key?: Key;
}

export type Key = Map<string, Glyph["parts"]>;

/** A short stroke, as a key shows a line. */
export const lineSample = (style: Style): Glyph["parts"] => [["M-9 0H9", style]];

export type Layer = (scene: Scene) => void;

export const radiusIn = ({ figure, frame }: Pick<Scene, "figure" | "frame">) =>
  markerRadius(figure.points.length, frame.width);

/** Without classes, every point is a circle. */
export const markerOf = (figure: Figure, point: Point) =>
  isClassification(figure.settings) ? figure.classIndex(point.label) : 1;
