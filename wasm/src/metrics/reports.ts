/** scikit-learn's metrics, for the caller's own labels. */

import { invalidData, SvmError, show } from "../common/errors.ts";
import { checkLimit, limits } from "../common/limits.ts";
import type { Label } from "../common/types.ts";
import * as v from "../common/validators.ts";
import { checkOptions, invalidOption, type Rules, WEIGHTS } from "../input/options.ts";
import {
  checkLabels,
  compareLabels,
  isLabel,
  listLabels,
  readNumbers,
  readSampleWeight,
} from "../input/targets.ts";
import { isList } from "../input/values.ts";
import { type ClassMetrics, perClassMetrics } from "./per-class.ts";
import { type RocCurve, traceRoc } from "./roc.ts";
import { accuracy, meanOf, r2 } from "./scores.ts";

export interface MetricOptions {
  /** How often each row counts. */
  sampleWeight?: ArrayLike<number> | undefined;
}

export interface ClassMetricOptions<L extends Label = Label> extends MetricOptions {
  /** The classes to report, in order. By default they are those of `yTrue` and `yPred`, sorted as a model's `classes` are. */
  labels?: readonly L[] | undefined;
}

export interface RocOptions<L extends Label = Label> extends MetricOptions {
  /** The class that large scores stand for. By default it is the later of two, as for `decisionFunction`. */
  posLabel?: L | undefined;
}

export interface ClassificationReport<L extends Label = Label> {
  classes: (ClassMetrics & { label: L })[];
  accuracy: number;
  /** The mean over the classes. */
  macroAvg: ClassMetrics;
  /** The mean in which each class counts by its `support`. */
  weightedAvg: ClassMetrics;
}

const label = v.custom(isLabel);
const areDistinct = (list: unknown[]): boolean => list.length > 0 && new Set(list).size === list.length;
const CLASS_RULES: Rules = {
  labels: [v.pipe(v.array(label), v.check(areDistinct)), "an array of distinct labels"],
};
const ROC_RULES: Rules = { posLabel: [label, "a label"] };
const UNSEEN: ClassMetrics = { precision: 0, recall: 0, f1: 0, support: 0 };

function readCall<Options extends MetricOptions>(
  owner: string,
  yTrue: unknown,
  options: Options | undefined,
  rules?: Rules,
) {
  const given = checkOptions<Options>(options, { ...rules, sampleWeight: WEIGHTS }, owner);
  if (!isList(yTrue) || !yTrue.length)
    throw invalidData(
      `${owner} needs an array with at least one row as yTrue, not ${isList(yTrue) ? "an empty one" : show(yTrue)}.`,
    );
  return { ...given, rows: yTrue.length, weights: readSampleWeight(given.sampleWeight, yTrue.length) };
}

/** Both lists as places among the labels, with −1 for a label that is not asked for. */
function readClasses<L extends Label>(
  owner: string,
  yTrue: ArrayLike<L>,
  yPred: ArrayLike<L | null>,
  options?: ClassMetricOptions<L>,
) {
  const { rows, weights, labels: asked } = readCall(owner, yTrue, options, CLASS_RULES);
  checkLabels(yTrue, rows, undefined, "yTrue");
  checkLabels(yPred, rows, yTrue[0], "yPred", true);
  const lists = [Array.from(yTrue), Array.from(yPred) as L[]];
  if (asked?.some((name) => typeof name !== typeof yTrue[0]))
    throw invalidOption(
      "labels",
      `labels must be ${typeof yTrue[0]}s, as yTrue holds, not ${listLabels(asked)}.`,
    );
  const labels = asked ?? [...new Set(lists[0].concat(lists[1]))].filter(isLabel).sort(compareLabels);
  const places = new Map(labels.map((name, place) => [name, place]));
  const [truth, predicted] = lists.map((list) => list.map((name) => places.get(name) ?? -1));
  return { labels, truth, predicted, weights };
}

/** How many rows of each true class (a row of the result) were predicted as each class (a column). */
export function confusionMatrix<L extends Label>(
  yTrue: ArrayLike<L>,
  yPred: ArrayLike<L | null>,
  options?: ClassMetricOptions<L>,
): number[][] {
  const { labels, truth, predicted, weights } = readClasses("confusionMatrix", yTrue, yPred, options);
  checkLimit(
    labels.length ** 2,
    limits.kernelValues,
    "cells in the confusion matrix",
    "It is for classes, not quantities.",
  );
  const counts = labels.map(() => labels.map(() => 0));
  truth.forEach((place, row) => {
    if (place >= 0 && predicted[row] >= 0) counts[place][predicted[row]] += weights?.[row] ?? 1;
  });
  return counts;
}

/** The precision, recall and F1 of each class, with their means. */
export function classificationReport<L extends Label>(
  yTrue: ArrayLike<L>,
  yPred: ArrayLike<L | null>,
  options?: ClassMetricOptions<L>,
): ClassificationReport<L> {
  const { labels, truth, predicted, weights } = readClasses("classificationReport", yTrue, yPred, options);
  const classes = perClassMetrics(truth, predicted, labels.length, weights).map((metrics, place) => ({
    label: labels[place],
    ...(metrics ?? UNSEEN),
  }));
  const supports = Float64Array.from(classes, ({ support }) => support);
  const average = (by?: Float64Array): ClassMetrics => {
    const [precision, recall, f1] = (["precision", "recall", "f1"] as const).map(
      (name) => meanOf(classes.length, (place) => classes[place][name], by) || 0,
    );
    return { precision, recall, f1, support: supports.reduce((sum, support) => sum + support) };
  };
  return {
    classes,
    accuracy: accuracy(yTrue, yPred, weights),
    macroAvg: average(),
    weightedAvg: average(supports),
  };
}

/** How true and false positives trade off as the threshold on `scores` falls. */
export function rocCurve<L extends Label>(
  yTrue: ArrayLike<L>,
  scores: ArrayLike<number>,
  options?: RocOptions<L>,
): RocCurve {
  const { rows, weights, posLabel } = readCall("rocCurve", yTrue, options, ROC_RULES);
  const labels = [...new Set(Array.from(checkLabels(yTrue, rows, undefined, "yTrue")))].sort(compareLabels);
  if (posLabel === undefined && labels.length > 2)
    throw invalidOption("posLabel", `yTrue has ${labels.length} classes.`, {
      remedy: "Name the positive one as posLabel.",
    });
  const positive = posLabel ?? labels[labels.length - 1];
  const curve = traceRoc((row) => yTrue[row] === positive, readNumbers(scores, rows, "scores"), weights);
  if (curve) return curve;
  throw new SvmError(
    "single-class",
    `A ROC curve needs rows of ${show(positive)} and of another class, but yTrue has ${listLabels(labels)}${weights ? ", and rows of weight 0 do not count" : ""}.`,
  );
}

/** R²: 1 is perfect, and 0 is as good as the mean of `yTrue`. A constant `yTrue` scores 1 if it is met, and otherwise 0. */
export function r2Score(yTrue: ArrayLike<number>, yPred: ArrayLike<number>, options?: MetricOptions): number {
  const { rows, weights } = readCall("r2Score", yTrue, options);
  return r2(readNumbers(yTrue, rows, "yTrue"), readNumbers(yPred, rows, "yPred"), weights);
}
