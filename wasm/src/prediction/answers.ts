/** What a model says of some rows. The estimators' classes and `widemargin/predict` both answer with these. */
import { unsupported } from "../common/errors.ts";
import type { Input, Label } from "../common/types.ts";
import type { PredictorOutput } from "../engine/native.ts";
import { plain, plainRows } from "../input/rows.ts";
import { evaluate } from "./evaluate.ts";
import type { Machine, ModelData } from "./model-data.ts";

export function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  const items = Array.isArray(value) ? value : Object.values(value);
  // A list holds one kind of item, and a vocabulary has a million.
  if (items !== value || typeof items[0] === "object") for (const item of items) deepFreeze(item);
  return Object.freeze(value);
}

/** The members that every model shows. */
export const fieldsOf = ({ kind, columns, classes, params, schema }: ModelData) =>
  deepFreeze({ kind, columns, ...(classes && { classes }), params, ...(schema && { schema }) });

export function onlyMachine(data: ModelData, member: string): Machine {
  if (data.machines.length === 1 && !data.multilabel) return data.machines[0];
  const remedy = `Use classScores(X)${data.oneVsRest ? ", or weightsOf(label)" : ", or pair(a, b) for the model of two of them"}.`;
  throw unsupported(
    `${member} is for two classes, and this model has ${data.multilabel ? "tags" : data.classes?.length}.`,
    remedy,
  );
}

/** One thing that a model can say of rows. */
export interface Question<Answer> {
  /** What to ask of C++. It throws if the model has no such answer. */
  output(data: ModelData): PredictorOutput;
  read(values: Float64Array, data: ModelData): Answer;
}

export const answer = <Answer>(question: Question<Answer>, data: ModelData, X: Input): Answer =>
  question.read(evaluate(data, X, question.output(data)), data);

function decisionValues(data: ModelData): PredictorOutput {
  onlyMachine(data, "decisionFunction");
  return "decisionValues";
}

function perClass(values: Float64Array, { classes }: ModelData): number[][] {
  const classCount = classes?.length ?? 1;
  return plainRows(values, values.length / classCount, classCount);
}

export const decisionFunction: Question<Float64Array> = { output: decisionValues, read: (values) => values };

/** The `decisions` that rows of `classScores` lead to. Of equal classes, the first in `tieOrder` wins. */
export function decideByScores(scores: Float64Array, rule: Partial<ModelData>): Float64Array {
  const { classes = [], multilabel, sigmoids, tieOrder, rejectBelow = -Infinity } = rule;
  if (multilabel) return scores.map((score) => Number(score > (sigmoids ? 0.5 : 0)));
  const [order, width] = [[...(tieOrder ?? classes.keys())], classes.length];
  return new Float64Array(scores.length / width).map((_, row) => {
    const best = order.reduce((a, b) => (scores[row * width + b] > scores[row * width + a] ? b : a));
    return scores[row * width + best] < rejectBelow ? -1 : best;
  });
}

/** For each row, its class number or −1 for none; or for each tag, and under one class, 1 or 0. */
export const decisions: Question<Float64Array> = {
  output({ classes, tieOrder, cutoffs, multilabel, rejectBelow }) {
    if (!classes || tieOrder || cutoffs) return "decisionValues";
    return multilabel || rejectBelow !== undefined ? "classScores" : "classify";
  },
  read(values, data) {
    const { classes, tieOrder, cutoffs } = data;
    if (cutoffs) return values.map((f, at) => Number(f >= cutoffs[at % cutoffs.length]));
    if (!classes) return values.map((f) => Number(f >= 0));
    if (tieOrder?.length === 2) return values.map((f) => (f ? Number(f > 0) : tieOrder[0]));
    return decisions.output(data) === "classify" ? values : decideByScores(values, data);
  },
};

export type Prediction = Label | Label[] | null;

/** The labels that `decisions` stand for. A row with none, or NaN, is `null`. */
export function labelsOf(
  decided: Float64Array,
  classes: readonly Label[],
  multilabel?: boolean,
): Prediction[] {
  const width = multilabel ? classes.length : 1;
  const labels = new Array<Prediction>(decided.length / width);
  for (let row = 0; row < labels.length; row++)
    if (!multilabel || Number.isNaN(decided[row * width]))
      labels[row] = classes[decided[row * width]] ?? null;
    else {
      const tags: Label[] = [];
      for (let tag = 0; tag < width; tag++) if (decided[row * width + tag]) tags.push(classes[tag]);
      labels[row] = tags;
    }
  return labels;
}

export const predictClass: Question<Prediction[]> = {
  output: decisions.output,
  read: (values, data) => labelsOf(decisions.read(values, data), data.classes ?? [], data.multilabel),
};

export const predictQuantity: Question<number[]> = {
  output: decisionValues,
  read: (values) => plain(values),
};

export const predictNovelty: Question<(1 | -1)[]> = {
  output: decisionValues,
  read: (values, data) => plain(decisions.read(values, data)).map((isInside) => (isInside ? 1 : -1)),
};

export const predictInterval: Question<[low: number, high: number][]> = {
  output({ halfWidth }) {
    if (halfWidth !== undefined) return "decisionValues";
    throw unsupported("predictInterval needs a model fitted with coverage, such as 0.9.");
  },
  read: (values, { halfWidth = 0 }) => plain(values).map((f) => [f - halfWidth, f + halfWidth]),
};

export const classScores: Question<number[][]> = {
  output: () => "classScores",
  read(values, data) {
    const rows = perClass(values, data);
    // The core gives the one vote of f = 0 to the earlier class.
    if (data.tieOrder?.[0] && !data.oneVsRest && !data.sigmoids)
      for (const row of rows) if (!row[1]) row.reverse();
    return rows;
  },
};

export const predictProba: Question<number[][]> = {
  output({ sigmoids }) {
    if (sigmoids) return "probabilities";
    throw unsupported(
      "predictProba needs a model fitted with probability: true.",
      "classScores works without.",
    );
  },
  read: perClass,
};
