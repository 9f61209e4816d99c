import { show } from "../common/errors.ts";
import type { Label } from "../common/types.ts";
import * as v from "../common/validators.ts";
import { invalidOption, type Rule } from "../input/options.ts";
import { plain, plainRows } from "../input/rows.ts";
import { perClassMetrics } from "../metrics/per-class.ts";
import { type RocCurve, traceRoc } from "../metrics/roc.ts";
import { accuracy, mae, mean, meanOf, microF1, mse, r2 } from "../metrics/scores.ts";
import { labelsOf, type Prediction } from "../prediction/answers.ts";
import type { Dataset } from "../training/estimator.ts";

export type ClassScoring =
  | "accuracy"
  | "balanced-accuracy"
  | "f1"
  | "f1-macro"
  | "f1-micro"
  | "roc-auc"
  | "average-precision"
  | "log-loss";
export type RegressionScoring = "r2" | "mse" | "mae";

/** Scores one fold, and larger is better. NaN means that the fold has no score. */
export type ScoringFunction<Target = Label, Answer = Target> = (
  yTrue: Target[],
  yPred: Answer[],
  more: {
    sampleWeight?: number[];
    classes?: readonly (Target extends (infer Tag)[] ? Tag : Target)[];
    classScores?: number[][];
    probabilities?: number[][];
  },
) => number;

/**
 * How `crossValidate` and `gridSearch` score a fold, and `permutationImportance` its rows. Larger is better, except for `"log-loss"`, `"mse"` and `"mae"`.
 *
 * - `"accuracy"`, `"balanced-accuracy"`: the share of rows that are right, or the mean recall of the classes.
 * - `"f1"`, `"f1-macro"`: the F1 of the later of two classes, or the mean F1 of any number.
 * - `"roc-auc"`: the area under the ROC curve. With more than two classes, the mean of each against the rest.
 * - `"average-precision"`: the mean precision over the positive rows, as the cut-off falls. It suits a rare class.
 * - `"log-loss"`: how poor the probabilities are. It implies `probability: true`.
 * - `"f1-micro"`: the F1 of all tags together. For tags, `"accuracy"` is of whole rows, and the rest are means over
 *   tags.
 * - `"r2"`, `"mse"`, `"mae"`: for regression, R², the mean squared error and the mean absolute error.
 *
 * A search's default is `"accuracy"` for classes, `"f1-micro"` for tags, `"r2"` for regression and `"balanced-accuracy"` for
 * `OneClassSVM`. A row counts as often as its `sampleWeight`.
 */
export type Scoring = ClassScoring | RegressionScoring | ScoringFunction<Prediction>;

/** The y that is scored against. */
export type Truth = Pick<Dataset, "targets" | "sampleWeight" | "classes" | "tagSets">;

/** What models said of some rows that they did not see. The tables run row by row. */
export interface HeldOut {
  /** Quantities, or `decisions`. */
  readonly predicted: Float64Array;
  readonly classScores?: Float64Array;
  readonly probabilities?: Float64Array;
}

/** Rows to score, all of which have weight. */
export interface Scored extends HeldOut {
  readonly truth: Float64Array;
  readonly weights?: Float64Array;
  readonly classes?: readonly Label[];
  /** `truth` then has a 1 or a 0 for each tag. */
  readonly multilabel?: boolean;
}

export interface Scorer {
  /** NaN if these rows have no score. */
  score(rows: Scored): number;
  readonly lessIsBetter?: boolean;
  readonly needsClassScores?: boolean;
  /** Whether any constant answer scores alike, so that the baseline need not learn the classes' shares in each fold. */
  readonly ignoresShares?: boolean;
  /** The answer that scores best with no X, where that is not the commonest class or the mean. */
  readonly bestConstant?: "positive" | "median";
}

const ofPredictions =
  (score: typeof mse): Scorer["score"] =>
  ({ truth, predicted, weights }) =>
    score(truth, predicted, weights);

const metricsOf = ({ truth, predicted, classes = [], weights }: Scored) =>
  perClassMetrics(truth, predicted, classes.length, weights);

/** The mean of one number for each class. Rows of one class have none: ignoring the others would be perfect there. */
const overClasses =
  (read: (own: ReturnType<typeof metricsOf>[number]) => number | never[]): Scorer["score"] =>
  (rows) => {
    const metrics = metricsOf(rows);
    return metrics.filter((own) => own?.support).length > 1 ? mean(metrics.flatMap(read)) : NaN;
  };

/** The mean of some area over the classes that occur, each against the rest. Of two, the later one alone. */
const meanArea =
  (areaOf: (curve: RocCurve, positiveShare: number) => number): Scorer["score"] =>
  ({ truth, classes = [], classScores, probabilities, weights }) => {
    const table = (probabilities ?? classScores) as Float64Array;
    const areas = (positive: number): number[] => {
      const isPositive = (row: number): boolean => truth[row] === positive;
      const scores = truth.map((_, row) => table[row * classes.length + positive]);
      const curve = traceRoc(isPositive, scores, weights);
      const share = meanOf(truth.length, (row) => Number(isPositive(row)), weights);
      return curve ? [areaOf(curve, share)] : [];
    };
    return mean((classes.length === 2 ? [1] : [...classes.keys()]).flatMap(areas));
  };

/** Σ precision × the rise in recall, over the thresholds. */
function averagePrecision({ fpr, tpr }: RocCurve, share: number): number {
  const precision = (at: number): number => (share * tpr[at]) / (share * tpr[at] + (1 - share) * fpr[at]);
  return tpr.reduce((sum, recall, at) => sum + (recall - tpr[at - 1]) * precision(at));
}

function logLoss({ truth, classes = [], probabilities, weights }: Scored): number {
  const chance = (row: number): number => (probabilities as Float64Array)[row * classes.length + truth[row]];
  // A class that a fold never saw has the probability 0. scikit-learn puts the same floor under it.
  return meanOf(truth.length, (row) => -Math.log(Math.max(Number.EPSILON, chance(row))), weights);
}

const CLASS_SCORERS: Record<ClassScoring, Scorer> = {
  accuracy: { score: ofPredictions(accuracy) },
  "balanced-accuracy": { score: overClasses((own) => (own?.support ? own.recall : [])), ignoresShares: true },
  f1: { score: (rows) => metricsOf(rows)[1]?.f1 ?? NaN, bestConstant: "positive" },
  "f1-macro": { score: overClasses((own) => own?.f1 ?? []) },
  "f1-micro": { score: ofPredictions(accuracy) },
  "roc-auc": { score: meanArea(({ auc }) => auc), needsClassScores: true, ignoresShares: true },
  "average-precision": { score: meanArea(averagePrecision), needsClassScores: true, ignoresShares: true },
  "log-loss": { score: logLoss, lessIsBetter: true },
};

/** One tag as two classes. */
function tagOf(
  { truth, predicted, classScores, probabilities, weights, classes = [] }: Scored,
  tag: number,
): Scored {
  const column = (table: Float64Array) =>
    new Float64Array(table.length / classes.length).map((_, row) => table[row * classes.length + tag]);
  const bothSides = (own: Float64Array) =>
    new Float64Array(2 * own.length).map((_, at) => (at % 2 ? own[at >> 1] : 1 - own[at >> 1]));
  const [scores, chances] = [classScores, probabilities].map((table) => table && bothSides(column(table)));
  return {
    truth: column(truth),
    predicted: column(predicted),
    classScores: scores,
    probabilities: chances,
    weights,
    classes: [0, 1],
  };
}

/** For tags, accuracy is of whole rows and F1 may be of all tags together. The rest are means over the tags that have a score. */
function tagScorer(name: ClassScoring): Scorer {
  const ofLists = (score: typeof microF1): Scorer => ({
    score: ({ truth, predicted, classes = [], weights }) =>
      score(
        ...([truth, predicted].map((flags) => labelsOf(flags, classes, true)) as [Label[][], Label[][]]),
        weights,
      ),
  });
  if (name === "f1-micro") return ofLists(microF1);
  if (name === "accuracy")
    return ofLists((a, b, weights) =>
      meanOf(a.length, (row) => Number(JSON.stringify(a[row]) === JSON.stringify(b[row])), weights),
    );
  const { score, ...traits } = CLASS_SCORERS[name === "f1-macro" ? "f1" : name];
  const scores = (rows: Scored): number[] => (rows.classes ?? []).map((_, tag) => score(tagOf(rows, tag)));
  return { ...traits, score: (rows) => mean(scores(rows).filter((own) => !Number.isNaN(own))) };
}

const REGRESSION_SCORERS: Record<RegressionScoring, Scorer> = {
  // One row has no variance to explain.
  r2: { score: (rows) => (rows.truth.length < 2 ? NaN : ofPredictions(r2)(rows)) },
  mse: { score: ofPredictions(mse), lessIsBetter: true },
  mae: { score: ofPredictions(mae), lessIsBetter: true, bestConstant: "median" },
};

/** Labels for `decisions`, and quantities as they are. NaN is `null`. */
export const answersOf = (
  values: Float64Array,
  classes?: readonly Label[],
  multilabel?: boolean,
): Prediction[] =>
  classes
    ? labelsOf(values, classes, multilabel)
    : plain(values).map((value) => (Number.isNaN(value) ? null : value));

function callScoring(scoring: ScoringFunction<Prediction>, rows: Scored): number {
  const { classes, multilabel, weights, classScores, probabilities } = rows;
  const [truth, predicted] = [rows.truth, rows.predicted].map((values) =>
    answersOf(values, classes, multilabel),
  );
  const asRows = (table?: Float64Array) =>
    table && plainRows(table, truth.length, table.length / truth.length);
  const more = {
    sampleWeight: weights && plain(weights),
    classes: classes && [...classes],
    classScores: asRows(classScores),
    probabilities: asRows(probabilities),
  };
  const score = scoring(truth, predicted, more);
  if (typeof score === "number") return score;
  throw invalidOption("scoring", `The scoring function returned ${show(score)}, but must return a number.`);
}

export function scoringRule(task: "class" | "quantity" | "novelty"): Rule {
  const all = Object.keys(task === "quantity" ? REGRESSION_SCORERS : CLASS_SCORERS);
  const names = all.filter((name) => task !== "novelty" || name !== "log-loss");
  return [v.union([v.picklist(names), v.function()]), `${names.map(show).join(", ")} or a function`];
}

export function scorerOf(scoring: Scoring | undefined, { classes, tagSets }: Truth): Scorer {
  if (typeof scoring === "function")
    return { score: (rows) => callScoring(scoring, rows), needsClassScores: true };
  if (!classes) return REGRESSION_SCORERS[(scoring ?? "r2") as RegressionScoring];
  if (scoring === "f1" && (classes.length > 2 || tagSets))
    throw invalidOption(
      "scoring",
      `"f1" is for two classes, and y has ${tagSets ? "tags" : classes.length}.`,
      {
        remedy: 'Use "f1-macro".',
      },
    );
  return tagSets
    ? tagScorer((scoring ?? "f1-micro") as ClassScoring)
    : CLASS_SCORERS[(scoring ?? "accuracy") as ClassScoring];
}
