import * as v from "valibot";
import { SvmError, show } from "../common/errors.ts";
import { isClassifier } from "../common/kinds.ts";
import type { MatrixInput } from "../common/types.ts";
import { nextTurn } from "../engine/slices.ts";
import { findEstimator } from "../estimators/model-class.ts";
import { invalidOption, type Rules, without } from "../input/options.ts";
import { rowsWhere } from "../input/rows.ts";
import { isCount, isList, wholeFrom } from "../input/values.ts";
import { type Dataset, readDataset } from "../training/dataset.ts";
import type { Estimator } from "../training/estimator.ts";
import { dealFolds, shuffledClassesInTurns } from "../training/folds.ts";
import { readSettings, type Settings } from "../training/settings.ts";
import { type Scorer, type Scoring, scorerOf, scoringRule } from "./scoring.ts";

export interface FoldOptions<Score = Scoring> {
  /** How many folds to deal, stratified by class and shuffled by `seed`; or the fold number of each row. @default 5 */
  folds?: number | ArrayLike<number> | undefined;
  /**
   * Larger is better, except for `"log-loss"`, `"mse"` and `"mae"`. A row counts as often as its `sampleWeight`.
   * `"log-loss"` implies `probability: true`.
   * @default "accuracy" or "r2"
   */
  scoring?: Score | undefined;
}

export interface Call<Extra = unknown> {
  readonly dataset: Dataset;
  readonly settings: Settings & FoldOptions & Extra;
  readonly scorer: Scorer;
}

export interface Plan<Extra = unknown> extends Call<Extra> {
  /** The rows of each fold, ascending. */
  readonly folds: readonly Int32Array[];
}

function readEstimator(given: unknown, owner: string): Estimator {
  const estimator = findEstimator(given);
  if (!estimator)
    throw invalidOption("estimator", `${owner} takes a class such as SVC first, not ${show(given)}.`);
  if (estimator.grid) return estimator;
  throw new SvmError("unsupported", `${owner} needs y to score by, and ${estimator.kind} has none.`);
}

function givenFolds(numbers: ArrayLike<number>, rows: number): Int32Array[] {
  if (numbers.length !== rows)
    throw invalidOption("folds", `folds has length ${numbers.length}, but X has ${rows} rows.`);
  const folds = new Map<number, number[]>();
  for (let row = 0; row < rows; row++) {
    const fold = numbers[row];
    if (!isCount(fold))
      throw invalidOption("folds", `folds has ${show(fold)} in row ${row}, not a whole number from 0.`, {
        row,
      });
    if (!folds.has(fold)) folds.set(fold, []);
    folds.get(fold)?.push(row);
  }
  if (folds.size < 2)
    throw invalidOption("folds", "folds puts every row in one fold, which leaves none to train on.");
  return [...folds].sort(([a], [b]) => a - b).map(([, members]) => new Int32Array(members));
}

async function dealtFolds(
  { X, classes, targets, sampleWeight }: Dataset,
  folds: number,
  seed: number,
): Promise<Int32Array[]> {
  if (folds > X.rows) throw invalidOption("folds", `folds is ${folds}, but X has only ${X.rows} rows.`);
  await nextTurn();
  // Rows without weight are dealt last, so that the others fall as they would without them.
  const groups: number[][] = [];
  for (const counts of [true, false]) {
    const rows = rowsWhere(X.rows, (row) => (sampleWeight?.[row] !== 0) === counts);
    groups.push(...(await shuffledClassesInTurns(rows, classes && targets, seed)));
  }
  await nextTurn();
  return dealFolds(groups, folds, X.rows);
}

/** A validated copy of the input. */
export function readCall<Extra>(
  owner: string,
  given: unknown,
  X: MatrixInput,
  y: unknown,
  options: unknown,
  extra?: Rules,
): Call<Extra> {
  const estimator = readEstimator(given, owner);
  const rules: Rules = {
    folds: [
      v.union([wholeFrom(2), v.custom(isList)]),
      "a whole number from 2, or a fold number for each row",
    ],
    scoring: scoringRule(isClassifier(estimator.kind)),
    ...extra,
    ...without(estimator.rules, "warmStart"),
  };
  const settings = readSettings<Extra & FoldOptions>(
    options,
    { ...estimator, rules },
    `${owner} with ${estimator.kind}`,
  );
  if (settings.scoring === "log-loss" && !settings.probability) {
    if (settings.given.includes("probability"))
      throw invalidOption("probability", '"log-loss" scores probabilities, so probability cannot be false.');
    settings.probability = true;
  }
  const dataset = readDataset(estimator, X, y, settings);
  return { dataset, settings, scorer: scorerOf(settings.scoring, dataset.classes) };
}

/** Folds that were given are copied before this returns. */
export async function withFolds<Extra>(call: Call<Extra>): Promise<Plan<Extra>> {
  const { dataset, settings } = call;
  const { folds = 5, seed } = settings;
  if (typeof folds === "number") return { ...call, folds: await dealtFolds(dataset, folds, seed) };
  return { ...call, folds: givenFolds(folds, dataset.X.rows) };
}
