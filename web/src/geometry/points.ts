import type { Position } from "./plane.ts";

export type Label = number | string | boolean;

export interface Point extends Position {
  /** Its class. Regression and one-class models ignore it. */
  readonly label: Label;
  readonly name?: string;
}

export const MAX_POINTS = 10_000;
/** As many as there are marker shapes. */
export const MAX_CLASSES = 6;
/** Leaves room to square a coordinate. */
const MAX_COORDINATE = 1e100;

export const isCoordinate = (value: unknown): value is number =>
  typeof value === "number" && Math.abs(value) <= MAX_COORDINATE;

const origins = new WeakMap<Point, Point>();

/** What stays the same when a point is moved or relabelled: the point as it first was. */
export const identityOf = (point: Point) => origins.get(point) ?? point;

/** The same point, changed. */
export function revised(point: Point, changes: Partial<Point>): Point {
  const next = { ...point, ...changes };
  origins.set(next, identityOf(point));
  return next;
}

/** The distinct labels, in the order that a model gives its classes. */
export const labelsOf = (points: readonly { label: Label }[]): Label[] =>
  [...new Set(points.map((point) => point.label))].sort((a, b) => (a < b ? -1 : 1));

/** A frozen copy of someone's points. Throws a `RangeError` that names the first fault. */
export function checkPoints(given: unknown): readonly Point[] {
  if (!Array.isArray(given)) throw new RangeError("they must be an array of { x, y, label }");
  if (given.length > MAX_POINTS) {
    throw new RangeError(`there are ${given.length}, and a figure holds at most ${MAX_POINTS}`);
  }
  const points = Array.from(given, (point, index): Point => {
    const { x, y, label = 1, name } = point ?? {};
    if (!isCoordinate(x) || !isCoordinate(y)) {
      throw new RangeError(`point ${index + 1} needs numbers for x and y, of size at most ${MAX_COORDINATE}`);
    }
    if (!((typeof label === "string" && label) || typeof label === "boolean" || Number.isFinite(label))) {
      throw new RangeError(`the label of point ${index + 1} must be a number, a word or a boolean`);
    }
    if (typeof label !== typeof (given[0].label ?? 1)) {
      throw new RangeError(`the label of point ${index + 1} is not of the same type as the first`);
    }
    return Object.freeze(name ? { x, y, label, name: String(name) } : { x, y, label });
  });
  const classes = labelsOf(points).length;
  if (classes > MAX_CLASSES) {
    throw new RangeError(`they have ${classes} different labels, and a figure shows at most ${MAX_CLASSES}`);
  }
  return Object.freeze(points);
}
