import type { Label, MatrixInput } from "../common/types.ts";
import { readMatrix } from "../input/matrix.ts";
import { checkLabels } from "../input/targets.ts";

/** A step of a multiplicative hash. The shift brings the high bits of a double down into the next product. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/**
 * For each row, the number of the first row with the same values and label. As `groups` for `trainTestSplit`,
 * it keeps a row from being tested on after its twin was trained on.
 */
export function findDuplicates(X: MatrixInput, y: ArrayLike<Label>): number[] {
  const { rows, columns, values, indptr, indices } = readMatrix(X, () => NaN);
  const labels = checkLabels(y, rows);
  const startOf = (row: number): number => indptr?.[row] ?? row * columns;
  /** A row's columns and values, apart from zeros. */
  const visit = (row: number, add: (column: number, value: number) => void): void => {
    for (let at = startOf(row), end = startOf(row + 1); at < end; at++)
      if (values[at] !== 0) add(indices?.[at] ?? at % columns, values[at]);
  };
  const spell = (row: number): string => {
    const parts: Label[] = [labels[row]];
    visit(row, (column, value) => parts.push(column, value));
    return JSON.stringify(parts);
  };
  const double = new Float64Array(1);
  const words = new Int32Array(double.buffer);
  // Only rows whose hashes meet are spelt out, which is many times slower.
  const firstsByKey = new Map<string, number[]>();
  return Array.from({ length: rows }, (_, row) => {
    let hash = 0;
    visit(row, (column, value) => {
      double[0] = value;
      hash = mix(mix(mix(hash, column + 1), words[0]), words[1]);
    });
    const key = `${hash} ${labels[row]}`;
    const firsts = firstsByKey.get(key) ?? [];
    const twin = firsts.find((first) => spell(first) === spell(row));
    if (twin === undefined) firstsByKey.set(key, [...firsts, row]);
    return twin ?? row;
  });
}
