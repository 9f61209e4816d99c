import { html, type SVGTemplateResult, svg } from "lit";
import { polyline } from "../drawing/paths.ts";
import type { Pixel, Range } from "../geometry/plane.ts";
import { formatNumber } from "../text/format.ts";
import type { Scale } from "./scale.ts";

/** A chart beside the plot is this wide in its own units, which are about a CSS pixel each. */
export const WIDTH = 340;
/** Where the horizontal axis runs, leaving room for the vertical one's values. */
export const ACROSS = [44, WIDTH - 10] as const;

export type Anchor = "start" | "middle" | "end";

/** `description` is its text equivalent. Leave it out inside a control that has its own. */
export const chart = (height: number, content: unknown, description?: string, width = WIDTH) =>
  description === undefined
    ? html`<svg class="chart" viewBox="0 0 ${width} ${height}" aria-hidden="true">${content}</svg>`
    : html`<svg class="chart" viewBox="0 0 ${width} ${height}" role="img" aria-label=${description}>${content}</svg>`;

export const label = (text: string, [left, top]: Pixel, anchor: Anchor = "start", kind = "") =>
  svg`<text class=${kind} x=${left} y=${top} text-anchor=${anchor}>${text}</text>`;

export const trace = (spots: readonly (Pixel | undefined)[], kind: string) =>
  svg`<path class="trace ${kind}" d=${polyline(spots)} />`;

export const dot = ([left, top]: Pixel, kind = "") =>
  Number.isFinite(left + top) ? svg`<circle class="dot ${kind}" cx=${left} cy=${top} r="3.5" />` : undefined;

export const upright = (left: number, [from, to]: readonly number[], kind: string) =>
  svg`<path class="trace ${kind}" d="M${left} ${from}V${to}" />`;

export const level = (top: number, [from, to]: readonly number[], kind: string) =>
  svg`<path class="trace ${kind}" d="M${from} ${top}H${to}" />`;

export type Format = (value: number) => string;

/** Values along the foot of a chart. */
export function bottomAxis(
  x: Scale,
  top: number,
  values: readonly number[],
  format: Format = formatNumber,
): SVGTemplateResult {
  return svg`${level(top, x.range, "axis")}${values.map((value) => [
    upright(x(value), [top, top + 4], "axis"),
    label(format(value), [x(value), top + 16], "middle"),
  ])}`;
}

/** Values up the left side, each with a faint rule across the chart. */
export function leftAxis(
  y: Scale,
  values: readonly number[],
  format: Format = formatNumber,
  across: Range = ACROSS,
): SVGTemplateResult {
  return svg`${values.map((value) => [
    level(y(value), across, "rule"),
    label(format(value), [across[0] - 6, y(value) + 4], "end"),
  ])}`;
}

/** A chart's name on the left, and its present value on the right. */
export const heading = (name: string, value: string, top: number) =>
  svg`${label(name, [0, top], "start", "title")}${label(value, [ACROSS[1], top], "end", "value")}`;

/** Where the pointer is, in chart units, however the page has scaled the chart. */
export function spotOf(event: MouseEvent): Pixel {
  const box = (event.currentTarget as Element).getBoundingClientRect();
  return [((event.clientX - box.left) * WIDTH) / box.width, ((event.clientY - box.top) * WIDTH) / box.width];
}
