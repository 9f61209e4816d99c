import * as v from "valibot";
import { SvmError } from "../common/errors.ts";
import type { CommonOptions, Label, MatrixInput, Progress } from "../common/types.ts";
import type { Estimators } from "../estimators/any-model.ts";
import { type ModelClass, modelOf } from "../estimators/model-class.ts";
import { CALLBACK, invalidOption, type Rules } from "../input/options.ts";
import { isObject } from "../input/values.ts";
import { progressMeter } from "../jobs/progress.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { trainPath } from "../training/train.ts";
import type { Cell } from "./cells.ts";
import type { CrossValidateOptions, TargetOf, Tunable } from "./cross-validate.ts";
import { type Axes, balancedGrid, defaultGrid, MOST_WIDENINGS, widen } from "./default-search.ts";
import { scoreFolds } from "./fold-scores.ts";
import { type AnyGrid, readGrid } from "./grid.ts";
import { predictHeldOut } from "./held-out.ts";
import { type FoldOptions, type Plan, readCall, withFolds } from "./plan.ts";

/** The options that hold for a whole search. */
type Unsearchable =
  | Exclude<keyof CommonOptions, "gamma" | "degree" | "coef0" | "kernel" | "scaling" | "tol">
  | keyof FoldOptions
  | "probability";

/** The options of one cell. They can be spread into those of `fit`. */
export type GridParams<
  Estimator extends Tunable = Tunable,
  L extends Label = Label,
> = Estimator extends Tunable ? Omit<CrossValidateOptions<Estimator, L>, Unsearchable> : never;

/** The values to try for each option. */
export type Grid<Estimator extends Tunable = Tunable> = Estimator extends Tunable
  ? { [Name in keyof GridParams<Estimator>]?: ArrayLike<GridParams<Estimator>[Name]> | undefined }
  : never;

export interface GridResult<Estimator extends Tunable = Tunable, L extends Label = Label> {
  params: GridParams<Estimator, L>;
  /** As `crossValidate` gives it; NaN if there is an `error`. */
  score: number;
  /** One for each fold. Empty if a fold could not be fitted. */
  scores: number[];
  /** Why this cell could not be fitted, on a fold or on all rows. */
  error?: SvmError;
}

export type GridSearchOptions<Estimator extends Tunable, L extends Label = Label> = CrossValidateOptions<
  Estimator,
  L
> & {
  /**
   * By default, C (or nu) and gamma over a wide range in the data's own units, unless the options fix them.
   * That grid is widened while the best cell is on its edge.
   */
  grid?: Grid<Estimator> | undefined;
  /** Hears of the grid before its cells are fitted, and again each time that it is widened. */
  onGrid?: ((grid: Grid<Estimator>) => void) | undefined;
  /** Hears of each cell as it is finished, in no fixed order. */
  onResult?: ((result: GridResult<Estimator>) => void) | undefined;
};

export interface GridSearch<Estimator extends Tunable = Tunable, L extends Label = Label> {
  /** The first of the best-scoring cells. */
  best: GridResult<Estimator, L>;
  /** Every cell, with the grid's first option varying slowest. */
  results: GridResult<Estimator, L>[];
  /** Fitted on all rows with the best options. */
  model: Estimators<L>[Estimator["prototype"]["kind"]]["model"];
}

interface SearchSettings {
  grid?: AnyGrid;
  onGrid?: (grid: AnyGrid) => void;
  onResult?: (result: GridResult) => void;
}

const SEARCH_RULES: Rules = {
  grid: [v.custom(isObject), "an object such as { C: [1, 10], gamma: [0.1, 1] }"],
  onGrid: CALLBACK,
  onResult: CALLBACK,
};

/** For progress, in fits of one fold: the refit has more rows and no warm start, and a widening is seldom needed. */
const [REFIT_WORK, WIDENING_WORK] = [3, 10];

type Listener = (progress: Progress) => void;

interface Tried {
  readonly cell: Cell;
  result: GridResult;
}

/** Scores a grid's cells, apart from those that were tried `before`. */
async function tryGrid(
  plan: Plan<SearchSettings>,
  grid: AnyGrid,
  cells: readonly Cell[],
  onProgress: Listener,
  before: readonly Tried[] = [],
): Promise<Tried[]> {
  const keyOf = ({ params }: Cell): string => JSON.stringify(params);
  const known = new Map(before.map(({ cell, result }) => [keyOf(cell), result]));
  const results = new Map(cells.map((cell) => [cell, known.get(keyOf(cell))]));
  plan.settings.onGrid?.(grid);
  await predictHeldOut(plan, {
    cells: cells.filter((cell) => !results.get(cell)),
    withClassScores: plan.scorer.needsClassScores ?? false,
    onCell(cell, outcome) {
      const scored =
        outcome instanceof SvmError ? { score: NaN, scores: [], error: outcome } : scoreFolds(plan, outcome);
      const result = { params: cell.params, ...scored };
      results.set(cell, result);
      plan.settings.onResult?.(result);
    },
    onProgress,
  });
  return cells.map((cell) => ({ cell, result: results.get(cell) as GridResult }));
}

/** The cells that have a score, best first, and in the grid's order where they tie. */
function rank({ scorer }: Plan, tried: readonly Tried[]): Tried[] {
  const sign = scorer.lessIsBetter ? 1 : -1;
  return tried
    .filter(({ result }) => !Number.isNaN(result.score))
    .sort((a, b) => sign * (a.result.score - b.result.score));
}

async function nextGrid(plan: Plan, grid: Axes, tried: readonly Tried[]): Promise<Axes | undefined> {
  const ranked = rank(plan, tried);
  if (!ranked.length) return "nu" in grid && !grid.classWeight ? balancedGrid(plan) : undefined;
  return widen(
    grid,
    ranked.filter(({ result }) => result.score === ranked[0].result.score).map(({ cell }) => cell.params),
  );
}

/** Fits the best cell that can be fitted on all rows. One that cannot gets its error. */
async function refit(
  plan: Plan,
  tried: readonly Tried[],
  onProgress: Listener,
): Promise<[GridResult, ModelData]> {
  for (const entry of rank(plan, tried)) {
    const dataset = { ...plan.dataset, classWeight: entry.cell.classWeight };
    let model: ModelData | undefined;
    await trainPath(dataset, [{ ...entry.cell.settings, onProgress }], {
      onFailure(_, error) {
        entry.result = { ...entry.result, score: NaN, error };
      },
      onModel(_, fitted) {
        model = fitted;
      },
    });
    if (model) return [entry.result, model];
    // A worker may have borrowed the rows.
    plan.dataset.X = dataset.X;
  }
  throw (
    tried.find(({ result }) => result.error)?.result.error ??
    invalidOption("scoring", "The score is NaN in every cell.")
  );
}

/**
 * Cross-validates every combination in a grid, and fits the best on all rows.
 * @example
 * const { best, model } = await gridSearch(SVC, X, y, { grid: { C: [1, 10, 100], gamma: [0.1, 1] } });
 */
export async function gridSearch<Estimator extends Tunable, Target extends TargetOf<Estimator>>(
  estimator: Estimator,
  X: MatrixInput,
  y: ArrayLike<Target>,
  options?: GridSearchOptions<Estimator, NoInfer<Target>>,
): Promise<GridSearch<Estimator, Target>>;
export async function gridSearch(
  estimator: Tunable,
  X: MatrixInput,
  y: unknown,
  options?: unknown,
): Promise<GridSearch> {
  const call = readCall<SearchSettings>("gridSearch", estimator, X, y, options, SEARCH_RULES);
  const givenCells = call.settings.grid && readGrid(call, call.settings.grid);
  const plan = await withFolds(call);
  const first = call.settings.grid ?? (await defaultGrid(plan));
  const cells = givenCells ?? readGrid(plan, first);
  const widenings = givenCells ? 0 : MOST_WIDENINGS;
  const report = progressMeter(
    [cells.length * plan.folds.length, ...Array(widenings).fill(WIDENING_WORK), REFIT_WORK],
    plan.settings.onProgress,
  );

  let tried = await tryGrid(plan, first, cells, (progress) => report(0, progress));
  let grid = first as Axes | undefined;
  for (let round = 1; round <= widenings; round++) {
    grid &&= await nextGrid(plan, grid, tried);
    if (grid)
      tried = await tryGrid(plan, grid, readGrid(plan, grid), (progress) => report(round, progress), tried);
    else report(round, { fraction: 1, iterations: 0, violation: 0 });
  }
  const [best, data] = await refit(plan, tried, (progress) => report(widenings + 1, progress));
  const model = await modelOf<GridSearch["model"]>(estimator as ModelClass, data);
  return { best, results: tried.map(({ result }) => result), model };
}
