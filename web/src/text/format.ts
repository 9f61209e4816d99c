import { max } from "d3-array";
import type { Position } from "../geometry/plane.ts";
import type { Label, Point } from "../geometry/points.ts";

/** With more, a number reads better as a power of ten. */
const MAX_DECIMALS = 7;

const typeset = (text: string) => text.replaceAll("-", "−");

/** Three significant digits by default, with a true minus sign. Whole numbers below a million stay whole. */
export function formatNumber(value: number, digits = 3): string {
  if (Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e6)) {
    return typeset(value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e"));
  }
  return typeset(String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits))));
}

/** An objective or one of its terms, to the same digits in every view. */
export const formatCost = (value: number) => formatNumber(value, 4);

/** How near two things are, to end "within …". */
export const formatGap = (gap: number) => (gap < 1e-9 ? "rounding" : formatNumber(gap, 1));

/** A fixed number of decimals, for values in units of f and for columns. Never "−0.00". */
export function formatFixed(value: number, decimals = 2): string {
  if (!(Math.abs(value) < 1e6)) return formatNumber(value);
  return typeset((Number(value.toFixed(decimals)) + 0).toFixed(decimals));
}

/** A format for a column: two decimals, or as many as show `digits` of its largest value. */
export function columnFormat(values: Iterable<number>, digits = 3): (value: number) => string {
  const decimals = Math.max(digits - 1 - Math.floor(Math.log10(max(values, Math.abs) || 1)), 2);
  return (value) => (decimals > MAX_DECIMALS ? formatNumber(value, digits) : formatFixed(value, decimals));
}

export const formatCount = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** The targets −1 and +1 are written with their signs. */
export function formatLabel(label: Label, classes: readonly Label[]): string {
  if (label === 1 && classes.includes(-1)) return "+1";
  return typeof label === "number" ? typeset(String(label)) : String(label);
}

/** People count points from 1. A bare C would be taken for the cost of slack. */
export const pointName = ({ name }: Point, index: number) =>
  name && name !== "C" ? name : `Point ${name ?? index + 1}`;

/** A coordinate keeps every digit that it was given. */
export const formatCoordinate = (value: number) => typeset(String(Number(value.toPrecision(12))));

export const formatPosition = ({ x, y }: Position) => `(${formatCoordinate(x)}, ${formatCoordinate(y)})`;

/** As with `dir="auto"`, the first letter decides. */
export const directionOf = (text: string) =>
  /^\P{L}*[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}]/u.test(text) ? "rtl" : "ltr";
