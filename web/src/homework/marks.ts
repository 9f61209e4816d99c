import { sum } from "d3-array";
import { checkDual, type DualCheck } from "widemargin";
import type { TwoClassFit } from "../fit/fit.ts";
import { isAtBound, targetOf } from "../fit/readings.ts";
import { TOLERANCE } from "../fit/rows.ts";
import type { Range } from "../geometry/plane.ts";
import { BLANK } from "../settings/entries.ts";
import type { Settings } from "../settings/table.ts";
import { parseTyped } from "../text/decimal.ts";
import { dot, type Key, keyOf } from "./key.ts";

/** What each step is worth. Those that a problem does not ask for are left out of the total. */
const WORTH = { multipliers: 2, w: 1, b: 1, width: 1 };
/** Where each later step stands in the `answers` setting. */
export const PLACES = { w: [0, 1], b: [2], width: [3] };

export type StepName = keyof typeof WORTH;
export type Work = Pick<Settings, "multipliers" | "answers" | "homework">;

export interface Step {
  readonly name: StepName;
  /** NaN where an entry is blank or unreadable, except that a blank multiplier is 0. */
  readonly typed: readonly number[];
  readonly mark: "right" | "wrong" | "blank" | "unreadable";
}

export interface MarkedRow {
  readonly alpha: number;
  /** t·f under the typed multipliers. */
  readonly value: number;
  readonly inBounds: boolean;
  readonly meetsCondition: boolean;
}

/** The KKT conditions, as some multipliers meet them. */
export interface Conditions {
  readonly check: DualCheck;
  readonly rows: readonly MarkedRow[];
  readonly balanced: boolean;
}

export interface Marks {
  readonly fit: TwoClassFit;
  readonly key: Key;
  /** Of the typed multipliers; or, if they are right but for rounding, of the exact ones. */
  readonly conditions: Conditions;
  /** The multipliers, and for homework w, b and the width, where the problem has them. */
  readonly steps: readonly Step[];
  readonly solved: boolean;
  /** From 0 to 1. */
  readonly score: number;
}

/** Just under one unit in the last place, so that 2/3 may be rounded to 0.667 or cut off at 0.666. */
export const allowanceOf = ({ decimals }: Key) => 0.999 * 10 ** -decimals;

async function conditionsOf(
  fit: TwoClassFit,
  alpha: ArrayLike<number>,
  allowance: number,
): Promise<Conditions> {
  const { X, y, options, settings } = fit;
  const check = await checkDual(X, y, alpha, options);
  const rows = Array.from(check.decisionFunction(X), (f, index) => ({
    alpha: alpha[index],
    value: targetOf(fit, index) * f,
    inBounds: alpha[index] >= 0 && alpha[index] <= settings.c,
    meetsCondition: check.violations[index] <= 2 * TOLERANCE,
  }));
  const rounding = (allowance / 2) * rows.filter((row) => row.alpha !== 0).length;
  return { check, rows, balanced: check.feasible || Math.abs(check.balance) <= rounding };
}

function step(
  name: StepName,
  entries: readonly string[],
  c: number,
  isRight: (typed: number[]) => boolean,
): Step {
  const typed = entries.map((entry) => parseTyped(entry, c));
  if (entries.some((entry, k) => entry !== BLANK && Number.isNaN(typed[k])))
    return { name, typed, mark: "unreadable" };
  if (entries.includes(BLANK)) return { name, typed, mark: "blank" };
  return { name, typed, mark: isRight(typed) ? "right" : "wrong" };
}

/** Each is also right if it follows from an earlier step that was right, and carries that step's rounding. */
function laterSteps(fit: TwoClassFit, key: Key, multipliers: Step, answers: readonly string[]): Step[] {
  const { X, settings, model } = fit;
  const allowance = allowanceOf(key);
  const within = (value: number, [low, high]: Range) => value >= low - allowance && value <= high + allowance;
  const near = (value: number, wanted: number) => within(value, [wanted, wanted]);
  const ask = (name: keyof typeof PLACES, isRight: (typed: number[]) => boolean) =>
    step(
      name,
      PLACES[name].map((place) => answers[place] ?? BLANK),
      settings.c,
      isRight,
    );

  const own =
    multipliers.mark === "right" ? multipliers.typed.map((a, i) => a * targetOf(fit, i)) : undefined;
  const ownW = own && [0, 1].map((axis) => sum(X, (x, i) => own[i] * x[axis]));
  const w =
    key.w &&
    ask("w", (typed) => [key.w, ownW].some((wanted) => wanted?.every((part, k) => near(typed[k], part))));
  const typedW = w?.mark === "right" ? w.typed : undefined;

  const ownB = X.flatMap((x, i) => {
    if (key.alpha[i] === 0 || isAtBound(key.alpha[i], settings.c)) return [];
    const sums = [typedW && dot(typedW, x), own && dot(own, [...model.kernelMatrix([x], X)])];
    return sums.flatMap((total) => (total === undefined ? [] : [targetOf(fit, i) - total]));
  });
  const b = ask("b", ([typed]) => within(typed, key.b) || ownB.some((wanted) => near(typed, wanted)));

  const widths = [key.width, typedW && 2 / Math.hypot(...typedW)];
  const width = ask("width", ([typed]) => widths.some((wanted) => wanted && near(typed, wanted)));
  return [...(w ? [w] : []), b, ...(key.width ? [width] : [])];
}

export async function mark(fit: TwoClassFit, { multipliers, answers, homework }: Work): Promise<Marks> {
  const key = await keyOf(fit);
  const allowance = allowanceOf(key);
  const { c } = fit.settings;
  const entries = fit.X.map((_, index) => multipliers?.[index] ?? "0");
  const alpha = entries.map((entry) => parseTyped(entry, c) || 0);
  const exact = key.optimumNear(alpha, allowance);
  const onBounds = alpha.map((value) => (value > 0 && Math.abs(value - c) <= allowance ? c : value));
  const conditions = await conditionsOf(fit, exact ?? onBounds, allowance);

  const first = step("multipliers", entries, c, () => conditions.check.optimal);
  const begun = first.typed.some((value) => value !== 0);
  const steps: Step[] = [
    begun ? first : { ...first, mark: "blank" },
    ...(homework ? laterSteps(fit, key, first, answers ?? []) : []),
  ];
  const score =
    sum(steps, ({ name, mark }) => (mark === "right" ? WORTH[name] : 0)) /
    sum(steps, ({ name }) => WORTH[name]);
  return { fit, key, conditions, steps, solved: score === 1, score };
}
