import { mean, mode, range, sum } from "d3-array";
import {
  classificationReport,
  confusionMatrix,
  type LinearSVC,
  type LinearSVR,
  r2Score,
  rocCurve,
  type SVC,
  type SVR,
} from "widemargin";
import type { Label, Pair } from "../common/types.ts";
import type { Rows } from "./dataset.ts";
import { thin } from "./matrix.ts";

/** Of residuals, or of a curve's points. */
const MOST_DRAWN = 1000;

export interface Roc {
  /** False and true positive rates, from (0, 0) to (1, 1). */
  readonly points: readonly Pair[];
  readonly area: number;
}

export type ClassReport = ReturnType<typeof evaluateClasses>;
export type AmountReport = ReturnType<typeof evaluateAmounts>;

/** Wilson's 95% interval for a share of `count` rows. */
function wilsonInterval(share: number, count: number): Pair {
  const pull = 1.96 ** 2 / count;
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4);
  return [(share + pull / 2 - reach) / (1 + pull), (share + pull / 2 + reach) / (1 + pull)];
}

/** Precision is NaN for a class that is never predicted, and recall for one that never occurs. */
export function classScores(labels: readonly Label[], actual: readonly Label[], predicted: readonly Label[]) {
  const { accuracy, classes } = classificationReport(actual, predicted, { labels });
  const confusion = confusionMatrix(actual, predicted, { labels });
  const recall = classes.map(({ recall, support }) => (support > 0 ? recall : NaN));
  const precision = classes.map(({ precision }, k) =>
    sum(confusion, (counts) => counts[k]) > 0 ? precision : NaN,
  );
  const interval = wilsonInterval(accuracy, actual.length);
  return { accuracy, balancedAccuracy: mean(recall) ?? NaN, interval, confusion, precision, recall };
}

function rocOf(model: SVC<Label> | LinearSVC<Label>, { X, y }: Rows): Roc {
  const { fpr, tpr, auc } = rocCurve(y, model.decisionFunction(X));
  return {
    points: [...thin(range(fpr.length - 1), MOST_DRAWN).map((at): Pair => [fpr[at], tpr[at]]), [1, 1]],
    area: auc,
  };
}

/** The baseline always answers `guess`, the commonest class in training. */
export function evaluateClasses(
  model: SVC<Label> | LinearSVC<Label>,
  classes: readonly Label[],
  fit: Rows,
  test: Rows,
) {
  const guess: Label = mode(fit.y as readonly number[]);
  return {
    task: "classification" as const,
    classes,
    model: classScores(classes, test.y, model.predict(test.X)),
    baseline: classScores(classes, test.y, Array(test.y.length).fill(guess)),
    guess,
    roc: classes.length === 2 && new Set(test.y).size === 2 ? rocOf(model, test) : undefined,
  };
}

/** The baseline always answers `guess`, the mean in training. A residual is a prediction, and the true value less it. */
export function evaluateAmounts(model: SVR | LinearSVR, fit: Rows, test: Rows) {
  const actual = test.y as readonly number[];
  const scores = (answers: readonly number[]) => ({
    r2: r2Score(actual, answers),
    rootMeanSquare: Math.sqrt(mean(actual, (value, row) => (value - answers[row]) ** 2) ?? NaN),
    meanAbsolute: mean(actual, (value, row) => Math.abs(value - answers[row])) ?? NaN,
  });
  const predicted = model.predict(test.X);
  const guess = mean(fit.y as readonly number[]) ?? NaN;
  return {
    task: "regression" as const,
    model: scores(predicted),
    baseline: scores(Array(actual.length).fill(guess)),
    guess,
    residuals: thin(range(actual.length), MOST_DRAWN).map(
      (row): Pair => [predicted[row], actual[row] - predicted[row]],
    ),
  };
}
