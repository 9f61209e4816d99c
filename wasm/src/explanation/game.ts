/** What explanations and importances share: columns of X are grouped into players, which move between rows whole. */
import { SvmError, show, unsupported } from "../common/errors.ts";
import { type Schema, widthOf } from "../common/schema.ts";
import type { MatrixInput } from "../common/types.ts";
import type { Matrix } from "../engine/native.ts";
import { rowsFrom, selectRows } from "../input/rows.ts";
import { findData } from "../models/model.ts";
import type { ModelData } from "../prediction/model-data.ts";

export interface Players {
  readonly names: readonly string[];
  readonly ofColumn: Int32Array;
}

/** A model whose f is to be shared out. A method takes one with a single machine. */
export interface Game {
  readonly data: ModelData;
  readonly background: Matrix;
  readonly players: Players;
  /** `nextTurn`, which also throws once the caller has aborted. */
  pause(): Promise<void> | undefined;
}

/** For each of a few rows, the effect of each player. */
export type Method = (X: Matrix) => Promise<Float64Array[]>;

export function modelData(model: unknown, owner: string): ModelData {
  const data = findData(model);
  if (!data)
    throw new SvmError(
      "invalid-model",
      `${owner} needs a model that "widemargin" has fitted or loaded, not ${show(model)}.`,
    );
  if (data.params.kernel !== "precomputed") return data;
  const reason = `${owner} needs the columns of the rows, which a precomputed kernel never shows.`;
  throw unsupported(reason, "Give the kernel as a function.");
}

export const eachAlone = (names: readonly string[]): Players => ({
  names,
  ofColumn: rowsFrom(0, names.length),
});

/** A schema's own columns, and any further column of X by its number. */
export function playersOf(schema: Schema | undefined, columns: number): Players {
  const [names, ofColumn] = [[] as string[], new Int32Array(columns)];
  let end = 0;
  for (const feature of schema?.features ?? []) {
    ofColumn.fill(names.push(feature.name) - 1, end, end + widthOf(feature));
    end += widthOf(feature);
  }
  for (; end < columns; end++) ofColumn[end] = names.push(String(end)) - 1;
  return { names, ofColumn };
}

export function* inSlices(X: Matrix, rows: number): Generator<Matrix> {
  for (let from = 0; from < X.rows; from += rows)
    yield selectRows(X, rowsFrom(from, Math.min(from + rows, X.rows)));
}

/** A row of a matrix, and which of its columns to take. */
type Part = readonly [X: Matrix, row: number, takes: (column: number) => boolean];

/** Rows that are each put together from some parts. They are sparse if any part is. */
export function blend(rows: readonly (readonly Part[])[]): MatrixInput {
  const [{ columns }] = rows[0][0];
  const dense = rows[0].every(([X]) => !X.indptr) && new Float64Array(rows.length * columns);
  const sparse = { indptr: [0], indices: [] as number[], data: [] as number[], columns };
  for (const [at, parts] of rows.entries()) {
    for (const [{ values, indptr, indices }, row, takes] of parts) {
      const [start, end] = indptr ? [indptr[row], indptr[row + 1]] : [row * columns, (row + 1) * columns];
      for (let entry = start; entry < end; entry++) {
        const column = indices ? indices[entry] : entry - start;
        if (!takes(column)) continue;
        if (dense) dense[at * columns + column] = values[entry];
        else sparse.data[sparse.indices.push(column) - 1] = values[entry];
      }
    }
    sparse.indptr.push(sparse.data.length);
  }
  return dense ? { data: dense, columns } : sparse;
}
