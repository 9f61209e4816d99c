import { invalidData } from "../common/errors.ts";
import { readSampleWeight } from "../input/targets.ts";
import { isList } from "../input/values.ts";
import type { ModelData } from "../prediction/model-data.ts";

/** The y and the weights that `score` goes by. A model that fills gaps gives no weight to a row whose y is NaN. */
export function scoredRows<Target>(
  { fill, schema, classes }: ModelData,
  predicted: ArrayLike<Target>,
  y: ArrayLike<Target>,
  sampleWeight: ArrayLike<number> | undefined,
): { truth: ArrayLike<Target>; weights?: Float64Array } {
  const rows = predicted.length;
  if (!rows) throw invalidData("X has no rows, so there is nothing to score.");
  const given = readSampleWeight(sampleWeight, rows);
  if (!(fill || schema) || !isList(y) || y.length !== rows) return { truth: y, weights: given };
  const weights = new Float64Array(rows).map((_, row) => (Number.isNaN(y[row]) ? 0 : (given?.[row] ?? 1)));
  if (!weights.some(Boolean)) throw invalidData("y is NaN in every row, so there is nothing to score.");
  return {
    truth: Array.from(y, (target, row) =>
      Number.isNaN(target) ? (predicted[row] ?? (classes?.[0] as Target)) : target,
    ),
    weights,
  };
}
