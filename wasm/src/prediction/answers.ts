/** What a model says of some rows. The estimators' classes and `widemargin/predict` both answer with these. */
import { SvmError } from "../common/errors.ts";
import type { Label, MatrixInput } from "../common/types.ts";
import type { PredictorOutput } from "../engine/native.ts";
import { plain, plainRows } from "../input/rows.ts";
import { evaluate } from "./evaluate.ts";
import type { Machine, ModelData } from "./model-data.ts";

export function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  for (const item of Array.isArray(value) ? value : Object.values(value)) deepFreeze(item);
  return Object.freeze(value);
}

/** The members that every model shows. */
export const fieldsOf = ({ kind, columns, classes, params, schema }: ModelData) =>
  deepFreeze({ kind, columns, ...(classes && { classes }), params, ...(schema && { schema }) });

export function onlyMachine(data: ModelData, member: string): Machine {
  if (data.machines.length === 1) return data.machines[0];
  const remedy = `Use classScores(X)${data.oneVsRest ? ", or weightsOf(label)" : ", or pair(a, b) for the model of two of them"}.`;
  throw new SvmError(
    "unsupported",
    `${member} is for two classes, and this model has ${data.classes?.length}.`,
    { remedy },
  );
}

/** One thing that a model can say of rows. */
export interface Question<Answer> {
  /** What to ask of C++. It throws if the model has no such answer. */
  output(data: ModelData): PredictorOutput;
  read(values: Float64Array, data: ModelData): Answer;
}

export const answer = <Answer>(question: Question<Answer>, data: ModelData, X: MatrixInput): Answer =>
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

/** The class whose f is the largest in a row, and the first of equals. Of two classes, the earlier one's f is 0. */
function firstLargest(values: Float64Array, row: number, tieOrder: Int32Array): number {
  const f = (number: number): number =>
    tieOrder.length > 2 ? values[row * tieOrder.length + number] : number * values[row];
  return tieOrder.reduce((best, number) => (f(number) > f(best) ? number : best));
}

export const predictClass: Question<Label[]> = {
  output: ({ tieOrder }) => (tieOrder ? "decisionValues" : "classify"),
  read(values, { classes = [], machines, tieOrder }) {
    const labels = new Array<Label>(values.length / (tieOrder ? machines.length : 1));
    for (let row = 0; row < labels.length; row++)
      labels[row] = classes[tieOrder ? firstLargest(values, row, tieOrder) : values[row]];
    return labels;
  },
};

export const predictQuantity: Question<number[]> = {
  output: decisionValues,
  read: (values) => plain(values),
};

export const predictNovelty: Question<(1 | -1)[]> = {
  output: decisionValues,
  read: (values) => plain(values).map((f) => (f >= 0 ? 1 : -1)),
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
    throw new SvmError("unsupported", "predictProba needs a model fitted with probability: true.", {
      remedy: "classScores works without.",
    });
  },
  read: perClass,
};
