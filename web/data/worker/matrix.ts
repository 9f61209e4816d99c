import { permute, range } from "d3-array";
import type { Schema, SparseMatrix } from "widemargin";

/** As the two readers give it. */
export type Matrix = readonly ArrayLike<number>[] | SparseMatrix;

export const rowCount = (X: Matrix) => ("indptr" in X ? X.indptr.length - 1 : X.length);
export const columnCount = (X: Matrix) => ("indptr" in X ? X.columns : X[0].length);

/** Each column of the table, with the columns of X from `start` to `end` that it became. */
export function sourcesOf(schema: Schema | undefined, columns: number) {
  const features: Schema["features"] =
    schema?.features ?? range(columns).map((column) => ({ name: `feature ${column + 1}` }));
  let end = 0;
  return features.map((feature) => {
    const start = end;
    end += (feature.categories ?? feature.date ?? feature.terms)?.length ?? 1;
    return { ...feature, start, end };
  });
}

/** Visits the values of one row that are not zero. */
export function visitRow(X: Matrix, row: number, visit: (column: number, value: number) => void): void {
  if ("indptr" in X) {
    for (let entry = X.indptr[row]; entry < X.indptr[row + 1]; entry++) {
      if (X.data[entry] !== 0) visit(X.indices[entry], X.data[entry]);
    }
    return;
  }
  const values = X[row];
  for (let column = 0; column < values.length; column++) {
    if (values[column] !== 0) visit(column, values[column]);
  }
}

export function denseRow(X: Matrix, row: number, columns: readonly number[]): number[] {
  const values = new Map<number, number>();
  visitRow(X, row, (column, value) => values.set(column, value));
  return columns.map((column) => values.get(column) ?? 0);
}

/** Builds a sparse matrix from a function that adds the entries of each row. */
export function sparseMatrix(
  rows: number,
  columns: number,
  fill: (row: number, add: (column: number, value: number) => void) => void,
): SparseMatrix {
  const indptr = [0];
  const indices: number[] = [];
  const data: number[] = [];
  const add = (column: number, value: number) => {
    indices.push(column);
    data.push(value);
  };
  for (let row = 0; row < rows; row++) {
    fill(row, add);
    indptr.push(data.length);
  }
  return { indptr, indices, data, columns };
}

export const pickRows = (X: Matrix, rows: readonly number[]): Matrix =>
  "indptr" in X
    ? sparseMatrix(rows.length, X.columns, (at, add) => visitRow(X, rows[at], add))
    : permute(X, rows);

/** How often each item occurs. */
export function countsOf<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Up to `most` items, evenly spaced. */
export function thin<Item>(items: readonly Item[], most: number): Item[] {
  const length = Math.min(items.length, most);
  return Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)]);
}

const BACKGROUND_ROWS = 30;

/** A few of the rows, against which a prediction's reasons are measured. */
export const backgroundFrom = (X: Matrix): Matrix => pickRows(X, thin(range(rowCount(X)), BACKGROUND_ROWS));
