/** The values that options take and that model files record. */
import * as v from "../common/validators.ts";

export const KERNEL_NAMES = ["linear", "poly", "rbf", "sigmoid", "precomputed"] as const;
export const SCALINGS = ["standard", "range"] as const;
export const CLASS_LOSSES = ["squared-hinge", "hinge"] as const;
export const REGRESSION_LOSSES = ["epsilon-insensitive", "squared-epsilon-insensitive"] as const;
export const PENALTIES = ["l2", "l1"] as const;
export const MOST_DEGREE = 1000;

/** Plain tests, for the loops over rows and cells, where a schema would take most of the time. */
export const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;
export const isWeight = (value: unknown): value is number => Number.isFinite(value) && (value as number) >= 0;
export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !isList(value);

export const finite = /* @__PURE__ */ v.custom<number>(Number.isFinite, "a finite number");
export const nonNegative = /* @__PURE__ */ v.custom<number>(isWeight, "a finite number from 0");
export const positive = /* @__PURE__ */ v.number((value) => value > 0 && value < Infinity);
export const wholeFrom = (least: number, most = Infinity) =>
  v.number((value) => Number.isInteger(value) && value >= least && value <= most);

/** So that freezing a model freezes nothing of the caller's. */
export const copied = <Value>(value: Value): Value => (isObject(value) ? { ...value } : value);

export function isThreshold(value: unknown): boolean {
  const [[goal, level] = [], other] = isObject(value) ? Object.entries(value) : [];
  const isLevel = isWeight(level) && level > 0 && level <= 1;
  return value === "f1" || (!other && (goal === "recall" || goal === "precision") && isLevel);
}
