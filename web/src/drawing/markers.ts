import { html } from "lit";
import type { Palette } from "../theme/theme.ts";
import type { Glyph } from "./surface.ts";

/** Of about equal area, round the origin, at radius 1: triangle, circle, square, diamond, cross, wedge. */
const shapes = [
  "M0 -1.36L1.26 .86H-1.26Z",
  "M1.0 0A1.0 1.0 0 0 0 -1.0 0A1.0 1.0 0 0 0 1.0 0Z",
  "M-.88 -.88H.88V.88H-.88Z",
  "M0 -1.28L1.2 0L0 1.28L-1.2 0Z",
  "M-.42 -1.15H.42V-.42H1.15V.42H.42V1.15H-.42V.42H-1.15V-.42H-.42Z",
  "M0 1.36L1.26 -.86H-1.26Z",
];

/** Every number in a shape is a length, but for zeros and an arc's flags, which have no decimal point. */
export const markerPath = (classIndex: number, radius = 1) =>
  shapes[classIndex].replace(/\d*\.\d+/g, (length) => String(Number((radius * Number(length)).toFixed(3))));

export const markerIcon = (classIndex: number) =>
  html`<svg class="marker" viewBox="-1.5 -1.5 3 3" aria-hidden="true">
    <path d=${markerPath(classIndex)} fill="var(--class-${classIndex})" />
  </svg>`;

/** Markers shrink as they grow many, and on a small plot. */
export function markerRadius(count: number, plotWidth: number): number {
  return Math.min(Math.max((0.085 * plotWidth) / Math.sqrt(count), 1.8), 3.2 + plotWidth / 280, 6.5);
}

/** With a rim of paper, which keeps it apart from what lies under it. */
export function markerGlyph(classIndex: number, radius: number, palette: Palette): Glyph {
  const path = markerPath(classIndex, radius);
  return {
    reach: 1.6 * radius,
    parts: [
      [path, { stroke: palette.paper, width: 0.35 * radius }],
      [path, { fill: palette.classes[classIndex] }],
    ],
  };
}
