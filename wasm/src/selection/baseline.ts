/** The score of ignoring X: in each fold, one answer for all rows, learnt from the y of its training rows. */
import { nextTurn } from "../engine/slices.ts";
import { rowsFrom } from "../input/rows.ts";
import { mean } from "../metrics/scores.ts";
import { type Fold, weightsIn } from "../training/folds.ts";
import { asDecisions, scoreFolds } from "./fold-scores.ts";
import type { Plan } from "./plan.ts";
import type { HeldOut } from "./scoring.ts";

function median(values: Float64Array, weights: Float64Array): number {
  let left = weights.reduce((sum, weight) => sum + weight) / 2;
  const order = rowsFrom(0, values.length).sort((a, b) => values[a] - values[b]);
  return values[
    order.find((row) => {
      left -= weights[row];
      return left <= 0;
    }) ?? 0
  ];
}

function constantAnswer({ truth, scorer, settings }: Plan, fold: Fold): HeldOut {
  const { X, classes, tagSets, sampleWeight, targets = new Float64Array() } = truth;
  // A fold's own shares run against its held-out rows, which would show where folds are scored together.
  const weights = weightsIn(scorer.ignoresShares ? { test: new Int32Array() } : fold, X.rows, sampleWeight);
  const repeated = (row: ArrayLike<number>) =>
    new Float64Array(fold.test.length * row.length).map((_, at) => row[at % row.length]);
  if (!classes) return { predicted: repeated([(scorer.bestConstant ? median : mean)(targets, weights)]) };
  const totals = new Float64Array((tagSets ?? classes).length);
  for (let row = 0; row < X.rows; row++) if (weights[row]) totals[targets[row]] += weights[row];
  const commonest = totals.reduce((best, total, c) => (total > totals[best] ? c : best), 0);
  const answer = scorer.bestConstant
    ? tagSets
      ? classes.map(() => 1)
      : [1]
    : asDecisions(truth, Float64Array.of(commonest));
  const [shares, all] = [new Float64Array(classes.length), totals.reduce((sum, total) => sum + total)];
  for (const [set, total] of totals.entries())
    for (const c of tagSets?.[set] ?? [set]) shares[c] += total / all;
  const classScores = scorer.needsClassScores || settings.probability ? repeated(shares) : undefined;
  return {
    predicted: repeated(answer),
    classScores,
    probabilities: settings.probability ? classScores : undefined,
  };
}

export async function baselineOf(plan: Plan): Promise<number> {
  const byFold: HeldOut[] = [];
  for (const fold of plan.folds) {
    await nextTurn();
    byFold.push(constantAnswer(plan, fold));
  }
  await nextTurn();
  return scoreFolds(plan, byFold).score;
}
