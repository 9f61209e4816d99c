// A model's numbers as they would be written on paper, without what only rounding puts there.
import { greatest, max, sum } from "d3-array";
import type { Fit, MultiClassFit, TwoClassFit } from "./fit.ts";
import type { Row } from "./rows.ts";
import { TOLERANCE } from "./rows.ts";

/** A change of f that is smaller than this is rounding. */
export const NOISE = 1e-11;

/** Makes 0 of a value that is nothing beside `scale`, and rounds away the last digits of any other. */
export const withoutNoise = (value: number, scale = 1) =>
  Math.abs(value) < NOISE * scale ? 0 : Number(value.toPrecision(13));

/** A vector in the units of w. A part that does not move f anywhere among the points is 0. */
export function cleanWeights(weights: ArrayLike<number>, { X }: Pick<Fit, "X">): number[] {
  const reach = max(X, ([x, y = 0]) => Math.abs(x) + Math.abs(y)) || 1;
  return Array.from(weights, (part) => withoutNoise(part, 1 / reach));
}

/** The target t of a point: +1 for the second class, −1 for the first. */
export const targetOf = ({ y, model }: TwoClassFit, index: number) =>
  y[index] === model.classes[1] ? 1 : -1;

/** The solver puts a multiplier on its bound exactly; the allowance is for the last digit of C. */
export const isAtBound = (alpha: number, c: number) => alpha >= c * (1 - 1e-12);

/** Only for these does KKT give an equation, t·f = 1, and so a value of b. */
export const isFree = ({ alpha }: Row, c: number) => alpha > 0 && !isAtBound(alpha, c);

export const hasSlack = ({ role }: Row) => role === "inside" || role === "misclassified";

/** A w this much shorter than the terms that sum to it is what the solver's tolerance has left of 0. */
const CANCELLED = 1e-4;
/** The tolerance holds f at the support vectors. What it has left of w can move f a few times as far at other points. */
const MOST_RIPPLE = 5 * TOLERANCE;

/** Under a kernel w cannot be looked at, but it lies in the span of the points, so it is 0 if f = b at each of them. */
function termsCancel(fit: Exclude<Fit, MultiClassFit>): boolean {
  const { rows, model, X } = fit;
  const score = ({ value }: Row, index: number) => {
    if (fit.task === "regression") return fit.y[index] - value;
    return fit.task === "two-class" ? targetOf(fit, index) * value : value;
  };
  const largest = max(rows, (row, index) => Math.abs(score(row, index) - model.intercept)) ?? 0;
  if (largest > MOST_RIPPLE) return false;
  const vectors = model.support.map((index) => X[index]);
  const farthest = greatest(vectors, (row: number[]) => Math.hypot(...row));
  const kernels = farthest ? model.kernelMatrix(vectors, [farthest]) : [];
  return largest <= CANCELLED * sum(model.dualCoef, (weight, s) => Math.abs(weight * kernels[s]));
}

/** Whether w = 0, so that f is the same everywhere. */
export function isFlat(fit: Fit): boolean {
  if (fit.task === "multi-class") return false;
  return fit.settings.kernel === "linear"
    ? cleanWeights(fit.model.coef, fit).every((part) => part === 0)
    : termsCancel(fit);
}

/** The sigmoid kernel is no dot product, so ‖w‖² need not be positive, and there is no width to speak of. */
export const hasWidth = (fit: Fit) =>
  fit.task === "two-class" && fit.settings.kernel !== "sigmoid" && !isFlat(fit);
