import { invalidData, SvmError, show } from "../common/errors.ts";
import { PREDICTS } from "../common/kinds.ts";
import { findEstimator } from "../estimators/model-class.ts";
import { invalidOption, type Rules, without } from "../input/options.ts";
import { checkLabels } from "../input/targets.ts";
import { readDataset, rowsOf } from "../training/dataset.ts";
import type { Dataset } from "../training/estimator.ts";
import { DEFAULT_FOLDS, type Fold, type Folding, makeFolds } from "../training/folds.ts";
import { inTurns } from "../training/in-turns.ts";
import { readSettings, type Settings } from "../training/settings.ts";
import { type Scorer, type Scoring, scorerOf, scoringRule } from "./scoring.ts";

export interface ScoringOptions<Score = Scoring> {
  /** A name or a function: {@link Scoring} has the names and the defaults. */
  scoring?: Score | undefined;
}

export interface Call<Extra = unknown> {
  /** What is fitted. Its `folding` is that of the folds inside a fit. */
  readonly dataset: Dataset;
  /** What is divided into folds and scored. */
  readonly truth: Dataset;
  readonly settings: Settings & ScoringOptions & Extra;
  readonly scorer: Scorer;
}

export interface Plan<Extra = unknown> extends Call<Extra> {
  readonly folds: readonly Fold[];
}

/** A fit inside a fold keeps groups and times apart as the search does, in no more folds than usual. */
function inside(folding: Folding): Folding {
  if (typeof folding === "number" || "areFolds" in folding) return DEFAULT_FOLDS;
  return "groups" in folding ? { ...folding, count: Math.min(folding.count, DEFAULT_FOLDS) } : folding;
}

/** One class is fitted on the ordinary rows alone, and scored on all. */
function withAnomalies(dataset: Dataset, y: unknown): Pick<Call, "dataset" | "truth"> {
  const labels = Array.from(checkLabels(y, dataset.X.rows, 1));
  const row = labels.findIndex((label) => label !== 1 && label !== -1);
  const rule = "To tune OneClassSVM, y must be 1 for an ordinary row and -1 for an anomaly";
  if (row >= 0) throw invalidData(`${rule}, but it has ${show(labels[row])} in row ${row}.`, { row });
  if (new Set(labels).size < 2) throw new SvmError("single-class", `${rule}, and it needs some of each.`);
  const targets = Float64Array.from(labels, (label) => Number(label === 1));
  const sampleWeight = targets.map((isOrdinary, at) => isOrdinary * (dataset.sampleWeight?.[at] ?? 1));
  return { dataset: { ...dataset, sampleWeight }, truth: { ...dataset, classes: [-1, 1], targets } };
}

/** A validated copy of the input. */
export function readCall<Extra>(
  owner: string,
  given: unknown,
  X: unknown,
  y: unknown,
  options: unknown,
  extra?: Rules,
): Call<Extra> {
  const estimator = findEstimator(given);
  if (!estimator)
    throw invalidOption("estimator", `${owner} takes a class such as SVC first, not ${show(given)}.`);
  const task = PREDICTS[estimator.kind];
  const rules: Rules = { scoring: scoringRule(task), ...extra, ...without(estimator.rules, "warmStart") };
  const settings = readSettings<Extra & ScoringOptions>(
    options,
    { ...estimator, rules },
    `${owner} with ${estimator.kind}`,
  );
  if (settings.scoring === "log-loss" && !settings.probability) {
    if (settings.given.includes("probability"))
      throw invalidOption("probability", '"log-loss" scores probabilities, so probability cannot be false.');
    settings.probability = true;
  }
  const read = readDataset(estimator, X, y, settings);
  const { dataset, truth } = task === "novelty" ? withAnomalies(read, y) : { dataset: read, truth: read };
  const scoring = settings.scoring ?? (task === "novelty" ? "balanced-accuracy" : undefined);
  return {
    dataset: { ...dataset, folding: inside(read.folding) },
    truth,
    settings,
    scorer: scorerOf(scoring, truth),
  };
}

export async function withFolds<Extra>(call: Call<Extra>): Promise<Plan<Extra>> {
  return {
    ...call,
    folds: await inTurns(makeFolds(rowsOf(call.truth), call.truth.folding, call.settings.seed)),
  };
}
