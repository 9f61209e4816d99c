import { SvmError } from "../common/errors.ts";
import type { CommonOptions, Label, MatrixInput, Progress } from "../common/types.ts";
import * as v from "../common/validators.ts";
import type { Estimators } from "../estimators/any-model.ts";
import type { LinearSVC } from "../estimators/linear.ts";
import { type ModelClass, modelOf } from "../estimators/model-class.ts";
import { CALLBACK, invalidOption, type Rules } from "../input/options.ts";
import { isList, isObject } from "../input/values.ts";
import { progressMeter } from "../jobs/progress.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { trainPath } from "../training/train.ts";
import { baselineOf } from "./baseline.ts";
import type { Cell } from "./cells.ts";
import type { CrossValidateOptions, Tagging, TargetOf, Tunable } from "./cross-validate.ts";
import { type Axes, balancedGrid, defaultGrid, MOST_WIDENINGS, widen } from "./default-search.ts";
import { scoreFolds } from "./fold-scores.ts";
import { type AnyGrid, readGrid } from "./grid.ts";
import { predictHeldOut } from "./held-out.ts";
import { type Plan, readCall, withFolds } from "./plan.ts";
import { scorerOf } from "./scoring.ts";

/** The options that hold for a whole search. */
type Unsearchable =
  | Exclude<keyof CommonOptions, "gamma" | "degree" | "coef0" | "kernel" | "scaling" | "tol">
  | "scoring"
  | "probability"
  | "threshold"
  | "reject"
  | "falseAlarms"
  | "coverage";

/** The options of one cell. They can be spread into those of `fit`. */
export type GridParams<
  Estimator extends Tunable = Tunable,
  L extends Label = Label,
> = Estimator extends Tunable ? Omit<CrossValidateOptions<Estimator, L>, Unsearchable> : never;

/**
 * The values to try for each option. A grid can vary the estimator's own parameters, such as `C`, and `gamma`,
 * `degree`, `coef0`, `kernel`, `scaling`, `classWeight`, `tol` and `text`.
 */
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

export type GridSearchOptions<
  Estimator extends Tunable,
  L extends Label = Label,
  Target = L,
> = CrossValidateOptions<Estimator, L, Target> & {
  /**
   * By default, `C` (or `nu`) and `gamma` over a wide range in the data's own units, with `epsilon` and `tol` in the
   * units of y for regression. An option that you set is left alone. While the best cell is on an edge, that grid grows
   * a step, up to four times. If no `nu` leaves a margin, it tries `classWeight: "balanced"`.
   */
  grid?: Grid<Estimator> | undefined;
  /** Hears of the grid before its cells are fitted, and again each time that it is widened. */
  onGrid?: ((grid: Grid<Estimator>) => void) | undefined;
  /** Hears of each cell as it is finished, in no fixed order. */
  onResult?: ((result: GridResult<Estimator>) => void) | undefined;
};

export interface GridSearch<
  Estimator extends Tunable = Tunable,
  L extends Label = Label,
  Model = Estimators<L>[Estimator["prototype"]["kind"]]["model"],
> {
  /** The first of the best-scoring cells. */
  best: GridResult<Estimator, L>;
  /** Every cell, with the grid's first option varying slowest. */
  results: GridResult<Estimator, L>[];
  /** Fitted on all rows with the best options. */
  model: Model;
  /** The score of ignoring X, as `crossValidate` gives it. */
  baseline: number;
  /**
   * Whether no cell of a default search beat the baseline by a standard error, so that it was made again with balanced
   * weights. All scores are then that search's, by balanced accuracy.
   */
  rebalanced: boolean;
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

/** For progress, in fits of one fold: the refit has more rows and no warm start, and a widening or a second search is seldom needed. */
const [REFIT_WORK, WIDENING_WORK, DEFAULT_CELLS] = [3, 10, 50];

const DONE = { fraction: 1, iterations: 0, violation: 0 };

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

/** Scores a grid and, up to `widenings` times, a step beyond the edges that hold its best cells. */
async function search(
  plan: Plan<SearchSettings>,
  first: AnyGrid,
  widenings: number,
  onProgress: Listener,
): Promise<Tried[]> {
  const cells = readGrid(plan, first);
  const report = progressMeter(
    [cells.length * plan.folds.length, ...Array(widenings).fill(WIDENING_WORK)],
    onProgress,
  );
  let tried = await tryGrid(plan, first, cells, (progress) => report(0, progress));
  let grid = first as Axes | undefined;
  for (let round = 1; round <= widenings; round++) {
    const ranked = rank(plan, tried);
    const best = ranked.filter(({ result }) => result.score === ranked[0].result.score);
    grid &&= best.length
      ? widen(
          grid,
          best.map(({ cell }) => cell.params),
        )
      : undefined;
    if (grid)
      tried = await tryGrid(plan, grid, readGrid(plan, grid), (progress) => report(round, progress), tried);
    else report(round, DONE);
  }
  return tried;
}

/** Whether an accuracy beats the baseline's by more than the standard error of a share of so many rows. */
function beats({ folds }: Plan, score: number, baseline: number): boolean {
  const rows = folds.reduce((sum, { test }) => sum + test.length, 0);
  return score > baseline + Math.sqrt((baseline * (1 - baseline)) / rows);
}

/** Fits the best cell that can be fitted on all rows. One that cannot gets its error. */
async function refit(
  plan: Plan,
  tried: readonly Tried[],
  onProgress: Listener,
): Promise<[GridResult, ModelData]> {
  // Rows may share a fold because they belong together, which the model's own folds must respect too.
  const { folding } = typeof plan.truth.folding === "number" ? plan.dataset : plan.truth;
  for (const entry of rank(plan, tried)) {
    const dataset = { ...plan.dataset, folding, classWeight: entry.cell.classWeight };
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

/** With an array of tags for each row. */
export async function gridSearch<L extends Label>(
  estimator: Tagging,
  X: MatrixInput | readonly string[],
  y: readonly (readonly L[])[],
  options?: GridSearchOptions<Tagging, NoInfer<L>, NoInfer<L>[]>,
): Promise<GridSearch<Tagging, L, LinearSVC<L, L[]>>>;
/** With `reject`, the model may give `null`. */
export async function gridSearch<Estimator extends Tunable, Target extends TargetOf<Estimator>>(
  estimator: Estimator,
  X: MatrixInput | readonly string[],
  y: ArrayLike<Target>,
  options: GridSearchOptions<Estimator, NoInfer<Target>> & { reject: number },
): Promise<
  GridSearch<Estimator, Target, Estimators<Target, Target | null>[Estimator["prototype"]["kind"]]["model"]>
>;
/**
 * Tries every combination (cell) of a grid with {@link crossValidate}, and fits the best on all rows. A cell that
 * cannot be fitted gets an `error`, and the search goes on. It rejects only if no cell can be fitted.
 * @example
 * const { best, model } = await gridSearch(SVC, X, y, { grid: { C: [1, 10, 100], gamma: [0.1, 1] } });
 */
export async function gridSearch<Estimator extends Tunable, Target extends TargetOf<Estimator>>(
  estimator: Estimator,
  X: MatrixInput | readonly string[],
  y: ArrayLike<Target>,
  options?: GridSearchOptions<Estimator, NoInfer<Target>>,
): Promise<GridSearch<Estimator, Target>>;
export async function gridSearch(
  estimator: Tunable,
  X: unknown,
  y: unknown,
  options?: unknown,
): Promise<GridSearch<Tunable, Label, unknown>> {
  const call = readCall<SearchSettings>("gridSearch", estimator, X, y, options, SEARCH_RULES);
  const { dataset, settings } = call;
  // The grid is copied, and checked, before this returns.
  const given =
    settings.grid &&
    Object.fromEntries(
      Object.entries(settings.grid).map(([name, values]) => [
        name,
        isList(values) ? Array.from(values) : values,
      ]),
    );
  const cellCount = given ? readGrid(call, given).length : 0;
  let plan = await withFolds(call);
  const mayBalance = !given && dataset.classes && !dataset.tagSets && !settings.given.includes("classWeight");
  const searchWork = (cellCount || DEFAULT_CELLS) * plan.folds.length;
  const report = progressMeter([searchWork, mayBalance ? WIDENING_WORK : 0, REFIT_WORK], settings.onProgress);
  const widenings = given ? 0 : MOST_WIDENINGS;

  let tried = await search(plan, given ?? (await defaultGrid(plan)), widenings, (progress) =>
    report(0, progress),
  );
  let baseline = await baselineOf(plan);
  const { score } = rank(plan, tried)[0]?.result ?? { score: NaN };
  // A rare class that lies among the others also leaves no margin at any ν, until the classes weigh the same.
  const lacksMargin =
    Number.isNaN(score) && tried.some(({ result }) => result.error?.code === "not-separable");
  const rebalanced = Boolean(mayBalance && !settings.scoring && !beats(plan, score, baseline));
  if (rebalanced) {
    plan = { ...plan, scorer: scorerOf("balanced-accuracy", plan.truth) };
    baseline = await baselineOf(plan);
  }
  if (rebalanced || (mayBalance && lacksMargin))
    tried = await search(plan, await balancedGrid(plan), widenings, (progress) => report(1, progress));
  report(1, DONE);
  const [best, data] = await refit(plan, tried, (progress) => report(2, progress));
  const model = await modelOf(estimator as ModelClass, data);
  return { best, results: tried.map(({ result }) => result), model, baseline, rebalanced };
}
