import { allocateFloats } from "../common/limits.ts";
import type { MatrixInput } from "../common/types.ts";
import type { Floats, Matrix } from "../engine/native.ts";

/** From this many values, one call of `set` is faster than a loop. */
const LONG_ROW = 24;

/** Room for the given rows, dense or sparse as X is, and a function that copies some of them there, with `fill` in their gaps. */
export function planSelection(
  X: Matrix,
  rows: ArrayLike<number>,
  fill?: Float64Array,
): { selection: Matrix; copy(from: number, to: number): void } {
  const { columns, indptr: starts } = X;
  const startOf = (row: number): number => (starts ? starts[row] : row * columns);
  const indptr = new Int32Array(rows.length + 1);
  for (let r = 0; r < rows.length; r++) indptr[r + 1] = indptr[r] + startOf(rows[r] + 1) - startOf(rows[r]);
  const values = allocateFloats(indptr[rows.length], X.values instanceof Float32Array);
  const indices = X.indices && new Int32Array(values.length);
  const gather = (
    source: Floats | Int32Array,
    target: Floats | Int32Array,
    from: number,
    to: number,
  ): void => {
    for (let r = from; r < to; r++) {
      const offset = startOf(rows[r]) - indptr[r];
      const start = indptr[r];
      const end = indptr[r + 1];
      if (end - start >= LONG_ROW) target.set(source.subarray(offset + start, offset + end), start);
      else for (let i = start; i < end; i++) target[i] = source[offset + i];
    }
  };
  return {
    selection: { rows: rows.length, columns, values, ...(indices && { indptr, indices }) },
    copy(from, to) {
      gather(X.values, values, from, to);
      if (X.indices && indices) gather(X.indices, indices, from, to);
      for (let i = indptr[from]; fill && i < indptr[to]; i++)
        if (Number.isNaN(values[i])) values[i] = fill[indices ? indices[i] : i % columns];
    },
  };
}

/** A copy of the given rows. */
export function selectRows(X: Matrix, rows: ArrayLike<number>, fill?: Float64Array): Matrix {
  const { selection, copy } = planSelection(X, rows, fill);
  copy(0, rows.length);
  return selection;
}

/** X itself, or a copy with `fill` in its gaps. */
export const filled = (X: Matrix, fill: Float64Array | undefined): Matrix =>
  fill ? selectRows(X, rowsFrom(0, X.rows), fill) : X;

/** A dense copy of one row, padded with zeros to `columns`. */
export function denseRow(X: Matrix, row: number, columns = X.columns): Float64Array {
  const { indptr, indices, values } = X;
  const cells = new Float64Array(columns);
  if (indptr && indices) for (let i = indptr[row]; i < indptr[row + 1]; i++) cells[indices[i]] = values[i];
  else cells.set(values.subarray(row * X.columns, (row + 1) * X.columns));
  return cells;
}

/** X with columns of zeros added. Unless it is that wide already, the result is sparse. */
export function widen(X: Matrix, columns: number): Matrix {
  if (X.columns === columns) return X;
  if (X.indptr) return { ...X, columns };
  const indptr = new Int32Array(X.rows + 1).map((_, row) => row * X.columns);
  return { ...X, columns, indptr, indices: new Int32Array(X.values.length).map((_, i) => i % X.columns) };
}

/** A copy in plain arrays, in a form that `fit` takes. */
export function plainMatrix(X: Matrix): MatrixInput {
  const { rows, columns, values, indptr, indices } = X;
  if (indptr && indices)
    return { indptr: plain(indptr), indices: plain(indices), data: plain(values), columns };
  return plainRows(values, rows, columns);
}

export function plainRows(values: Floats, rows: number, columns: number): number[][] {
  return Array.from({ length: rows }, (_, row) => plain(values, row * columns, (row + 1) * columns));
}

/** Several times faster than `Array.from`, which goes through an iterator. */
export function plain(values: ArrayLike<number>, from = 0, to = values.length): number[] {
  const copy = new Array<number>(to - from);
  for (let i = from; i < to; i++) copy[i - from] = values[i];
  return copy;
}

export const rowsFrom = (from: number, to: number): Int32Array =>
  new Int32Array(to - from).map((_, at) => from + at);

/** The numbers of the rows that pass `test`. */
export function rowsWhere(rows: number, test: (row: number) => boolean): Int32Array {
  const found = new Int32Array(rows);
  let count = 0;
  for (let row = 0; row < rows; row++) if (test(row)) found[count++] = row;
  return count < rows ? found.slice(0, count) : found;
}
