/** The grid of a search that was given none, and how it grows. */
import { variance } from "../metrics/scores.ts";
import type { DataScale } from "../training/estimator.ts";
import { encoded, learnUnits } from "../training/prepare.ts";
import type { Settings } from "../training/settings.ts";
import type { Plan } from "./plan.ts";

export type Axes = Readonly<Record<string, readonly unknown[]>>;

/** Each widening adds a step to an axis, so C or gamma can end up 256 times beyond the first grid. */
export const MOST_WIDENINGS = 4;

const nearestPowerOfTwo = (value: number): number =>
  2 ** Math.round(Math.log2(value > 0 && value < Infinity ? value : 1));

/** Below this share of the standard deviation, the bulk of a target is flat, and its other rows are the signal. */
const LEAST_BULK = 1e-3;

/** The standard deviation, and the same unless a few outliers make it wider than the middle 80% of the rows. */
function spreadsOf(targets: Float64Array, weights?: Float64Array): number[] {
  const deviation = Math.sqrt(variance(targets, weights));
  const sorted = targets.filter((_, row) => weights?.[row] !== 0).sort();
  const outer = Math.floor(sorted.length / 10);
  const middle = sorted[sorted.length - 1 - outer] - sorted[outer];
  return [deviation, middle > LEAST_BULK * deviation ? Math.min(middle, deviation) : deviation];
}

async function measure({ dataset, settings }: Plan): Promise<DataScale> {
  const { X, classes, targets, sampleWeight } = await encoded(dataset, settings);
  // The columns of a kernel matrix have nothing to tell.
  const rows =
    settings.kernel === "precomputed" ? { rows: X.rows, columns: 1, values: new Float64Array(X.rows) } : X;
  const { gamma, largestNu } = await learnUnits({ ...dataset, X: rows }, { ...settings, gamma: "scale" });
  const [output, bulk] =
    classes || !targets ? [1, 1] : spreadsOf(targets, sampleWeight).map(nearestPowerOfTwo);
  return { gamma: nearestPowerOfTwo(gamma), output, bulk, largestNu };
}

/** A grid in the data's own units, over the options that the caller did not fix. */
export async function defaultGrid(plan: Plan): Promise<Axes> {
  const axes = plan.dataset.estimator.grid(await measure(plan), plan.settings);
  return Object.fromEntries(Object.entries(axes).filter(([name]) => !plan.settings.given.includes(name)));
}

/** The default grid where the classes weigh the same. */
export async function balancedGrid({ dataset, settings, ...plan }: Plan): Promise<Axes> {
  const classWeight = "balanced";
  const axes = await defaultGrid({
    ...plan,
    dataset: { ...dataset, classWeight },
    settings: { ...settings, classWeight },
  });
  return { ...axes, classWeight: [classWeight] };
}

/**
 * The grid with one more step beyond each edge that holds all of the `best` cells, or `undefined` if none does.
 * A tie that reaches inside is a plateau, and nothing better lies beyond that.
 */
export function widen(grid: Axes, best: readonly Partial<Settings>[]): Axes | undefined {
  let wider: Axes | undefined;
  for (const name of ["C", "gamma", "nu"] as const) {
    const axis = grid[name] as readonly number[] | undefined;
    if (!axis) continue;
    const [low, high] = [axis[0], axis[axis.length - 1]];
    const holdsBest = (edge: number): boolean => best.every((params) => params[name] === edge);
    if (holdsBest(low)) wider = { ...(wider ?? grid), [name]: [low * (low / axis[1]), ...axis] };
    // The axis of ν already ends at the largest that is feasible.
    else if (holdsBest(high) && name !== "nu")
      wider = { ...(wider ?? grid), [name]: [...axis, high * (high / axis[axis.length - 2])] };
  }
  return wider;
}
