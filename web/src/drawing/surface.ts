import type { Pixel } from "../geometry/plane.ts";

/** Colours are in any CSS notation. Fills are even-odd, and joins are round. */
export interface Style {
  readonly fill?: string;
  readonly stroke?: string;
  /** Of the stroke; 1 unless given. */
  readonly width?: number;
  readonly dashes?: readonly number[];
  readonly roundEnds?: boolean;
  readonly opacity?: number;
}

export interface Font {
  readonly family: string;
  readonly size: number;
  readonly style?: "italic" | "bold";
}

export interface TextStyle {
  readonly font: Font;
  readonly color: string;
  /** The colour of an outline that keeps it legible over anything. */
  readonly halo?: string;
  /** "left" unless given. Vertically, text is centred on its place. */
  readonly align?: "left" | "center" | "right";
  /** The text's own unless given. */
  readonly direction?: "ltr" | "rtl";
}

/** A small picture round the origin, such as a marker. */
export interface Glyph {
  /** No ink lies further than this from the origin, across or down. */
  readonly reach: number;
  readonly parts: readonly (readonly [path: string, style: Style])[];
}

export interface Stamp {
  readonly glyph: Glyph;
  readonly at: Pixel;
}

/** Values in rows of `columns`, and the size at which one gets its full colour. 0 is clear. */
export interface Heat {
  readonly values: Float64Array;
  readonly columns: number;
  readonly largest: number;
}

export interface HeatStyle {
  /** The side of each value's square. The first is at the origin. */
  readonly cell: number;
  readonly positive: string;
  readonly negative: string;
  readonly opacity: number;
}

/** All that a layer can draw. It keeps no state between calls, and measures in CSS pixels. */
export interface Surface {
  /** `data` is as in SVG's `d`. */
  path(data: string, style: Style): void;
  text(text: string, at: Pixel, style: TextStyle): void;
  widthOf(text: string, font: Font): number;
  /** `steady` says that few of them move from one drawing to the next, so the rest are worth keeping. */
  stamps(stamps: readonly Stamp[], steady?: boolean): void;
  /** A smooth field, given by samples at the middles of its squares. */
  heat(heat: Heat, style: HeatStyle): void;
}
