import { max, sum } from "d3-array";
import { checkDual, type DualCheck } from "widemargin";
import type { TwoClassFit } from "../fit/fit.ts";
import { cleanWeights } from "../fit/noise.ts";
import { hasWidth } from "../fit/readings.ts";
import type { Range } from "../geometry/plane.ts";

const USUAL_DECIMALS = 3;

/** Every right answer to a problem. The multipliers and b need not be unique. */
export interface Key {
  /** One optimum. */
  readonly alpha: readonly number[];
  /** Finds the others. */
  readonly optimumNear: DualCheck["optimumNear"];
  /** Only the linear kernel has one to write down. */
  readonly w?: readonly number[];
  readonly b: Range;
  readonly width?: number;
  /** How many are marked: three, or more where three would leave an answer with less than two digits. */
  readonly decimals: number;
}

export const dot = (u: readonly number[], v: readonly number[]) => sum(u, (part, k) => part * v[k]);

async function solve(fit: TwoClassFit): Promise<Key> {
  const { X, y, options, settings, model, rows } = fit;
  const alpha = rows.map((row) => row.alpha);
  const { interceptRange, optimumNear } = await checkDual(X, y, alpha, { ...options, tol: model.params.tol });
  const w = settings.kernel === "linear" ? cleanWeights(model.coef, fit) : undefined;
  const width = hasWidth(fit) ? fit.summary.width : undefined;
  const smallest = Math.min(...[max(alpha), max(w ?? [], Math.abs), width].map((size) => size || Infinity));
  return {
    alpha,
    optimumNear,
    w,
    b: [interceptRange[0], interceptRange[1]],
    width,
    decimals: Math.max(USUAL_DECIMALS, 1 - Math.floor(Math.log10(smallest))),
  };
}

const keys = new WeakMap<TwoClassFit, Promise<Key>>();

export function keyOf(fit: TwoClassFit): Promise<Key> {
  const key = keys.get(fit) ?? solve(fit);
  keys.set(fit, key);
  return key;
}
