import type { MatrixInput } from "../common/types.ts";
import type { Matrix } from "../engine/native.ts";
import { endSlice, nextTurn } from "../engine/slices.ts";
import { usePredictor } from "../prediction/evaluate.ts";
import type { ModelData } from "../prediction/model-data.ts";

/** Summing more than this out of support vectors would hold the event loop, so it waits until they are needed. */
const MOST_SUMMED_WEIGHTS = 2 ** 21;
/** Below this many values in X, a rehearsal would be a noticeable part of the fit. */
const LEAST_VALUES = 2 ** 18;
/** Each round has up to this share of X, this many values, and this many products with a weight: a few milliseconds. */
const ROUND_SHARE = 1 / 4;
const ROUND_VALUES = 2 ** 19;
const ROUND_PRODUCTS = 2 ** 22;
const ROUNDS = 4;

function firstRows({ rows, columns, values, indptr, indices }: Matrix, share: number): MatrixInput {
  const count = Math.floor(rows * share);
  const end = indptr ? indptr[count] : count * columns;
  const data = values.subarray(0, end);
  if (!indptr || !indices) return { data, columns };
  return { indptr: indptr.subarray(0, count + 1), indices: indices.subarray(0, end), data, columns };
}

/**
 * Readies a new linear model. Packing its weights and optimising its loops take several times as long as predicting
 * thousands of rows, and `predict` cannot wait for a later turn as a fit can.
 */
export async function rehearse(
  data: ModelData,
  X: Matrix,
  predict: (X: MatrixInput) => unknown,
): Promise<void> {
  if (!data.machines[0].weights && data.machines.length * data.columns > MOST_SUMMED_WEIGHTS) return;
  usePredictor(data, () => {});
  if (X.values.length < LEAST_VALUES) return;
  const values = Math.min(ROUND_VALUES, ROUND_PRODUCTS / data.machines.length);
  const rows = firstRows(X, Math.min(ROUND_SHARE, values / X.values.length));
  for (let round = 0; round < ROUNDS; round++) {
    predict(rows);
    endSlice();
    await nextTurn();
  }
}
