/** The scores that every model has. A row counts as often as its weight. */

/** The weighted mean of `valueAt` over the rows. */
export function meanOf(rows: number, valueAt: (row: number) => number, weights?: Float64Array): number {
  let [sum, total] = [0, 0];
  for (let row = 0; row < rows; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight) sum += weight * valueAt(row);
    total += weight;
  }
  return sum / total;
}

export const mean = (values: ArrayLike<number>, weights?: Float64Array): number =>
  meanOf(values.length, (row) => values[row], weights);

export function variance(values: Float64Array, weights?: Float64Array): number {
  const center = mean(values, weights);
  return meanOf(values.length, (row) => (values[row] - center) ** 2, weights);
}

export const accuracy = (
  truth: ArrayLike<unknown>,
  predicted: ArrayLike<unknown>,
  weights?: Float64Array,
): number => meanOf(truth.length, (row) => Number(truth[row] === predicted[row]), weights);

/** Over all tags together: twice the tags that are right, over those that are true and those that were given. */
export function microF1(
  truth: ArrayLike<readonly unknown[]>,
  predicted: ArrayLike<readonly unknown[]>,
  weights?: Float64Array,
): number {
  const hits = meanOf(
    truth.length,
    (row) => predicted[row].filter((tag) => truth[row].includes(tag)).length,
    weights,
  );
  return (
    (2 * hits) / meanOf(truth.length, (row) => new Set(truth[row]).size + predicted[row].length, weights) || 0
  );
}

export const mse = (truth: Float64Array, predicted: Float64Array, weights?: Float64Array): number =>
  meanOf(truth.length, (row) => (truth[row] - predicted[row]) ** 2, weights);

export const mae = (truth: Float64Array, predicted: Float64Array, weights?: Float64Array): number =>
  meanOf(truth.length, (row) => Math.abs(truth[row] - predicted[row]), weights);

/** As in scikit-learn, a constant truth scores 1 if it is met exactly, and otherwise 0. */
export function r2(truth: Float64Array, predicted: Float64Array, weights?: Float64Array): number {
  const error = mse(truth, predicted, weights);
  const counted = weights ? truth.filter((_, row) => weights[row] > 0) : truth;
  if (counted.every((value) => value === counted[0])) return Number(error === 0);
  return 1 - error / variance(truth, weights);
}
