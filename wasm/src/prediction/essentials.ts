import { allocate, limits } from "../common/limits.ts";
import type { Matrix } from "../engine/native.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { denseRow } from "../input/rows.ts";
import { predictorSpec } from "./evaluate.ts";
import type { Machine, ModelData } from "./model-data.ts";

/** Weights are the smaller form of a linear model, unless many pairs share a few sparse support vectors. */
function prefersWeights({ params, machines, columns, supportVectors }: ModelData): boolean {
  if (params.kernel !== "linear") return false;
  if (machines.some(({ weights }) => weights) || machines.length === 1) return true;
  const terms = machines.reduce((sum, { coef }) => sum + coef.length, 0);
  return machines.length * columns <= supportVectors.values.length + terms;
}

/** An index takes at least as much room as a skip, so sparse rows that are a quarter full are better dense. */
function denseIfFull(X: Matrix): Matrix {
  const { rows, columns } = X;
  if (!X.indptr || 4 * X.values.length < rows * columns || rows * columns > limits.values) return X;
  const values = allocate(rows * columns);
  for (let row = 0; row < rows; row++) values.set(denseRow(X, row), row * columns);
  return { rows, columns, values };
}

/** A model that predicts bit for bit as this one does, without its record of training. */
export function essentials(data: ModelData): ModelData {
  const { columns, params, training } = data;
  if (prefersWeights(data)) {
    const spec = predictorSpec(data);
    const summed = spec.machines.every(({ weights }) => weights)
      ? []
      : predictorsOf(data.kind).withNative((native) => native.weightsOf(spec));
    const machines = spec.machines.map(({ weights, intercept }, m) => ({
      weights: weights ?? summed[m],
      intercept,
    }));
    const supportVectors = { rows: 0, columns, values: new Float64Array() };
    return { ...data, training: undefined, supportVectors, machines: machines as Machine[] };
  }
  return {
    ...data,
    training: params.kernel === "precomputed" ? training : undefined,
    supportVectors: denseIfFull(data.supportVectors),
    machines: data.machines.map(({ support, coef, intercept }) => ({ support, coef, intercept })),
  };
}
