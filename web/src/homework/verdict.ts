import { range } from "d3-array";
import { isFree } from "../fit/readings.ts";
import { formatCount } from "../text/format.ts";
import type { Symbols } from "../text/notation.ts";
import { dot, type Key } from "./key.ts";
import { allowanceOf, type Marks, type Step, type StepName } from "./marks.ts";

type Hint = (step: Step, marks: Marks, symbols: Symbols) => string;

/** The cosine above which two vectors lie along one line, to about three decimals. */
const ALIGNED = 0.9999;

const multipliersHint: Hint = ({ mark }, { conditions: { rows, balanced }, key }) => {
  if (mark === "blank") return "Begin with the points that you expect to hold the street.";
  const outside = rows.filter((row) => !row.inBounds).length;
  if (outside > 0) return `${formatCount(outside, "multiplier is", "multipliers are")} out of bounds.`;
  if (!balanced) return "The two classes’ multipliers must add up to the same total.";
  const broken = rows.filter((row) => !row.meetsCondition).length;
  if (broken === 0) return `Close, but not right to ${key.decimals} decimals.`;
  return `The multipliers are feasible, but not optimal: ${formatCount(broken, "point breaks its condition", "points break their conditions")}.`;
};

const wHint: Hint = ({ typed }, { key: { w = [] } }, { t, a }) => {
  const cosine = dot(typed, w) / (Math.hypot(...typed) * Math.hypot(...w));
  if (cosine < -ALIGNED) return `Your w points the wrong way: it must point to the class with ${t} = +1.`;
  if (cosine > ALIGNED) return `Your w has the right direction, but not the length that Σ ${a} ${t} x gives.`;
  return `For w, add up ${a} ${t} x over the support vectors, with the sign of each ${t}.`;
};

const bHint: Hint = ({ typed: [b] }, { key, fit }, { t, a }) => {
  if (!fit.rows.some((row) => isFree(row, fit.settings.c)))
    return "No support vector is free, so give any b under which every point meets its condition.";
  if (Math.abs(b + key.b[0]) <= allowanceOf(key)) return "Your b has the wrong sign: f adds b.";
  const free = fit.settings.c === Infinity ? `${a} > 0` : `0 < ${a} < C`;
  return `For b, take a point with ${free}, and solve ${t}·f = 1.`;
};

const widthHint: Hint = ({ typed: [width] }, { key, fit }, { a, t }) => {
  if (Math.abs(2 * width - (key.width ?? 0)) <= 2 * allowanceOf(key))
    return "That is the margin, 1/‖w‖. The street is twice as wide.";
  const norm = fit.settings.kernel === "linear" ? "w₁² + w₂²" : `Σ ${a} ${t} (f − b)`;
  return `The width is 2/‖w‖, where ‖w‖ is the square root of ${norm}.`;
};

const hints: Record<StepName, Hint> = { multipliers: multipliersHint, w: wHint, b: bHint, width: widthHint };

const stepTitles: Record<StepName, string> = {
  multipliers: "the multipliers",
  w: "w",
  b: "b",
  width: "the width",
};

/** Whether the entries are the right ones, rounded or cut off too soon. */
function isTooRough({ name, typed }: Step, { alpha, w, b, width, decimals }: Key): boolean {
  const right = { multipliers: alpha, w, b, width: [width] }[name] as readonly number[];
  const isRounded = (scale: number) =>
    typed.every((value, k) =>
      [Math.round, Math.trunc].some((cut) => cut(right[k] * scale) / scale === value),
    );
  return typed.some((value) => value !== 0) && range(1, decimals).some((places) => isRounded(10 ** places));
}

/** A hint at the first step that is not right. It never holds the answer. */
export function verdictOn(marks: Marks, symbols: Symbols): string {
  const optimal = "Every condition holds, so these multipliers are optimal.";
  const next = marks.steps.find(({ mark }) => mark !== "right");
  if (!next) return marks.steps.length > 1 ? "Solved: every answer is right." : optimal;
  const title = stepTitles[next.name];
  if (next.mark === "unreadable") return `An entry for ${title} cannot be read.`;
  if (next.mark === "blank" && next.name !== "multipliers")
    return `${next === marks.steps[1] ? optimal : "Right so far."} Now find ${title}.`;
  if (isTooRough(next, marks.key))
    return `Close: give more decimals for ${title}, at least ${marks.key.decimals}.`;
  return hints[next.name](next, marks, symbols);
}
