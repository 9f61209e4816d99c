// A model's numbers as they would be written on paper, without what only rounding puts there.
import { max } from "d3-array";

/** A change of f that is smaller than this is rounding. */
export const NOISE = 1e-11;

/** Makes 0 of a value that is nothing beside `scale`, and rounds away the last digits of any other. */
export const withoutNoise = (value: number, scale = 1) =>
  Math.abs(value) < NOISE * scale ? 0 : Number(value.toPrecision(13));

/** A vector in the units of w. A part that does not move f anywhere among the points is 0. */
export function cleanWeights(weights: ArrayLike<number>, { X }: { readonly X: number[][] }): number[] {
  const reach = max(X, ([x, y = 0]) => Math.abs(x) + Math.abs(y)) || 1;
  return Array.from(weights, (part) => withoutNoise(part, 1 / reach));
}
