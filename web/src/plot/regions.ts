import type { Fit, RegressionFit } from "../fit/fit.ts";
import { pairsOf } from "../fit/rows.ts";
import type { Frame } from "../geometry/frame.ts";
import { clamp } from "../geometry/plane.ts";
import type { Label } from "../geometry/points.ts";
import { type Evaluate, Lattice, type Level } from "./lattice.ts";
import type { Scene } from "./scene.ts";

/** One class's ground: inside its boundary, then beyond its margin, then deeper still. */
export interface Region {
  readonly label?: Label;
  readonly levels: readonly Level[];
}

const LEVELS = [0, 1, 2, 3];
export const SMOOTH_CELL = 7;
/** Kernel values that one picture may cost: for smooth curves, and to show the kernel's smallest feature at all. */
const BUDGET = { smooth: 3e6, detailed: 12e6 };
/** In a drag, cells may double, as long as an RBF kernel's smallest feature spans this many. */
const DRAFT_CELLS = 3;

export function twoClassRegions(evaluate: Evaluate, labels: readonly Label[], lattice: Lattice): Region[] {
  const f = lattice.sample(evaluate);
  return [f.map((value) => -value), f].map((scores, side) => ({
    label: labels[side],
    levels: LEVELS.map((level) => lattice.trace(scores, level)),
  }));
}

/** Fine enough for the kernel's smallest feature, as far as the budget goes. */
function cellFor({ settings, model, task }: Fit, frame: Frame, draft: boolean): number {
  if (settings.kernel === "linear") return task === "multi-class" ? 3 : 24;
  const feature = settings.kernel === "rbf" ? frame.xScale / Math.sqrt(2 * settings.gamma) : Infinity;
  const cellAt = (budget: number) => Math.sqrt((frame.width * frame.height * model.support.length) / budget);
  const smooth = Math.max(task === "multi-class" ? 5 : SMOOTH_CELL, cellAt(BUDGET.smooth));
  const cell = Math.max(Math.min(feature / 5, smooth), cellAt(BUDGET.detailed), 2.5);
  return draft && settings.kernel === "rbf" ? clamp(feature / DRAFT_CELLS, cell, 2 * cell) : cell;
}

function findRegions(fit: Exclude<Fit, RegressionFit>, frame: Frame, cell: number): Region[] {
  const lattice = new Lattice(frame, cell);
  // Where w = 0, what is left of it must not draw a boundary.
  const evaluate: Evaluate = (grid) =>
    fit.summary.flat
      ? new Float64Array(grid.data.length / 2).fill(Number(fit.model.intercept.toFixed(2)))
      : fit.model.decisionFunction(grid);
  if (fit.task === "two-class") return twoClassRegions(evaluate, fit.model.classes, lattice);
  if (fit.task === "one-class") {
    const f = lattice.sample(evaluate);
    const peak = f.reduce((a, b) => Math.max(a, b), 0);
    return [{ levels: LEVELS.map((level) => lattice.trace(f, (level * peak) / LEVELS.length)) }];
  }
  // A class's score is that of its closest duel, so it is positive exactly where the class wins them all.
  const duels = pairsOf(fit.model).map((pair) => ({
    classes: pair.classes,
    f: lattice.sample((grid) => pair.decisionFunction(grid)),
  }));
  return fit.model.classes.map((label) => {
    const scores = new Float64Array(duels[0].f.length).fill(Infinity);
    for (const { classes, f } of duels.filter((duel) => duel.classes.includes(label))) {
      const sign = classes[1] === label ? 1 : -1;
      for (let k = 0; k < f.length; k++) scores[k] = Math.min(scores[k], sign * f[k]);
    }
    return { label, levels: LEVELS.slice(0, 2).map((level) => lattice.trace(scores, level)) };
  });
}

const known = new WeakMap<Fit, { frame: Frame; cell: number; regions: Region[] }>();

export function regionsOf(
  fit: Exclude<Fit, RegressionFit>,
  { frame, figure }: Pick<Scene, "frame" | "figure">,
): readonly Region[] {
  const cell = cellFor(fit, frame, figure.gesturing);
  let entry = known.get(fit);
  if (entry?.frame !== frame || entry.cell > cell) {
    entry = { frame, cell, regions: findRegions(fit, frame, cell) };
    known.set(fit, entry);
  }
  return entry.regions;
}
