import { invalidData, show } from "../common/errors.ts";
import { allocateFloats, checkLimit, limits } from "../common/limits.ts";
import type { FlatMatrix, MatrixInput, SparseMatrix } from "../common/types.ts";
import type { Floats, Matrix } from "../engine/native.ts";
import { isCount, isList } from "./values.ts";

/** X with its shape checked. Its values are checked as they are read, a range of rows at a time. */
export interface MatrixSource {
  readonly rows: number;
  readonly columns: number;
  /** How many values are stored. */
  readonly size: number;
  /** Very roughly, the nanoseconds that reading each of them takes, if that is more than a copy. */
  readonly cost?: number;
  /**
   * The result may share the caller's arrays. Otherwise `room` gives the array for that many values, each of which is
   * then overwritten; `single` tells it that single precision would hold them exactly.
   */
  read(from: number, to: number, room: (count: number, single?: boolean) => Floats): Matrix;
}

/** The value to put in a gap of a column. Without one, a gap is an error. */
export type GapFiller = (column: number) => number;

/** What stands for a cell that is not a finite number, if anything may. */
function mendCell(value: unknown, row: number, column: number, fill?: GapFiller): number {
  // JSON writes NaN as null.
  const isGap = Number.isNaN(value ?? NaN);
  if (isGap && fill) return fill(column);
  const remedy = isGap
    ? 'Fill it in, drop the row, or fit with missing: "fill".'
    : typeof value === "number"
      ? "Replace it, or drop the row."
      : "Convert it to a number first.";
  const reason = `X has ${show(value)} in row ${row}, column ${column}, where a finite number must be.`;
  throw invalidData(reason, { remedy, row, column });
}

const isFloats = (list: unknown): list is Floats =>
  list instanceof Float32Array || list instanceof Float64Array;

/** Whether the type of `list` holds only values that single precision has. */
const isSingle = (list: unknown): boolean =>
  list instanceof Float32Array || (ArrayBuffer.isView(list) && (list as Uint8Array).BYTES_PER_ELEMENT < 4);

/** How many values from `start` are finite, up to `count`. A finite sum clears them all at a third of the cost. */
export function countFinite(values: Floats, start: number, count: number): number {
  const end = start + count;
  let [at, even, odd] = [start, 0, 0];
  for (; at + 3 < end; at += 4) {
    even += values[at] + values[at + 1];
    odd += values[at + 2] + values[at + 3];
  }
  if (!Number.isFinite(even + odd)) at = start;
  while (at < end && Number.isFinite(values[at])) at++;
  return at - start;
}

/** Copies until a value is not a finite number, and says how many were copied. */
function copyFinite(
  source: ArrayLike<unknown>,
  start: number,
  count: number,
  target: Floats,
  at: number,
): number {
  if (!Array.isArray(source)) {
    const typed = source as Float64Array;
    if (typeof typed[start] !== "number") return 0;
    target.set(count < typed.length ? typed.subarray(start, start + count) : typed, at);
    return countFinite(target, at, count);
  }
  for (let i = 0; i < count; i++) {
    const value = source[start + i];
    if (typeof value !== "number" || value - value !== 0) return i;
    target[at + i] = value;
  }
  return count;
}

/** By the type of what stands in place of a row. */
const REMEDIES: Readonly<Record<string, string>> = {
  number: " Write [[1, 2]] for one row, or [[1], [2]] for one column.",
  string: " To learn from text, use LinearSVC or LinearSVR.",
  object: " Read records with readRecords, and give fit their schema.",
};

function openRows(X: readonly unknown[], fill?: GapFiller): MatrixSource {
  const rowAt = (row: number): ArrayLike<unknown> => {
    const cells = X[row];
    if (isList(cells)) return cells;
    const remedy = REMEDIES[cells === null ? "" : typeof cells] ?? "";
    throw invalidData(`Row ${row} of X is ${show(cells)}, but must be an array of numbers.${remedy}`, {
      row,
    });
  };
  const columns = X.length ? rowAt(0).length : 0;
  // What fills a gap needs double precision.
  const single = !fill && X.every(isSingle);
  const read: MatrixSource["read"] = (from, to, room) => {
    const values = room((to - from) * columns, single);
    for (let row = from; row < to; row++) {
      const cells = rowAt(row);
      if (cells.length !== columns)
        throw invalidData(`Row ${row} of X has length ${cells.length}, but row 0 has length ${columns}.`, {
          row,
        });
      const at = (row - from) * columns;
      for (let column = copyFinite(cells, 0, columns, values, at); column < columns; column++) {
        const cell = cells[column];
        values[at + column] = Number.isFinite(cell) ? (cell as number) : mendCell(cell, row, column, fill);
      }
    }
    return { rows: to - from, columns, values };
  };
  return { rows: X.length, columns, size: X.length * columns, read };
}

function openFlat({ data, columns }: FlatMatrix, fill?: GapFiller, unchecked?: boolean): MatrixSource {
  if (data.length % columns)
    throw invalidData(`X.data has ${data.length} values, which is not a whole number of rows of ${columns}.`);
  const read: MatrixSource["read"] = (from, to, room) => {
    const [start, count] = [from * columns, (to - from) * columns];
    const given = isFloats(data) && data.subarray(start, start + count);
    if (given && (unchecked || countFinite(given, 0, count) === count))
      return { rows: to - from, columns, values: given };
    const values = room(count, !given && isSingle(data));
    for (let i = copyFinite(data, start, count, values, 0); i < count; i++) {
      const cell = data[start + i];
      values[i] = Number.isFinite(cell)
        ? cell
        : mendCell(cell, from + Math.floor(i / columns), i % columns, fill);
    }
    return { rows: to - from, columns, values };
  };
  return { rows: data.length / columns, columns, size: data.length, read };
}

/** Sorts the entries from `start` to `end` by column and sums repeats. Returns their new end. */
function tidyRow(indices: Int32Array, values: Floats, start: number, end: number, row: number): number {
  const sums = new Map<number, number>();
  for (let i = start; i < end; i++) sums.set(indices[i], (sums.get(indices[i]) ?? 0) + values[i]);
  let at = start;
  for (const column of Int32Array.from(sums.keys()).sort()) {
    indices[at] = column;
    values[at] = sums.get(column) as number;
    if (Math.abs(values[at]) === Infinity) mendCell(values[at], row, column);
    at++;
  }
  return at;
}

/** Whether the indices of each row ascend within the columns. */
function isTidy(indptr: Int32Array, indices: Int32Array, columns: number): boolean {
  for (let row = 1, entry = 0; row < indptr.length; row++) {
    let previous = -1;
    for (const end = indptr[row]; entry < end; entry++) {
      const column = indices[entry];
      if (column <= previous) return false;
      previous = column;
    }
    if (previous >= columns) return false;
  }
  return true;
}

function openSparse(X: SparseMatrix, fill?: GapFiller, unchecked?: boolean): MatrixSource {
  const { indptr: starts, indices: places, data, columns } = X;
  if (!isList(starts) || !isList(places) || places.length !== data.length)
    throw invalidData("A sparse X needs the arrays indptr, indices and data, the last two of one length.");
  const rows = starts.length - 1;
  const badStarts = `X.indptr must rise from 0 to ${data.length}, the number of entries`;
  if (starts[0] !== 0 || starts[rows] !== data.length) throw invalidData(`${badStarts}.`);
  for (let row = 0; row < rows; row++)
    if (!isCount(starts[row + 1]) || starts[row + 1] < starts[row])
      throw invalidData(
        `${badStarts}, but row ${row} runs from ${starts[row]} to ${show(starts[row + 1])}.`,
        {
          row,
        },
      );

  const read: MatrixSource["read"] = (from, to, room) => {
    const [first, last] = [starts[from], starts[to]];
    const size = last - first;
    const indptr = new Int32Array(to - from + 1);
    for (let row = from; row <= to; row++) indptr[row - from] = starts[row] - first;
    if (isFloats(data) && (places instanceof Int32Array || places instanceof Uint32Array)) {
      const indices = new Int32Array(places.buffer, places.byteOffset + 4 * first, size);
      const values = data.subarray(first, last);
      if (isTidy(indptr, indices, columns) && (unchecked || countFinite(values, 0, size) === size))
        return { rows: to - from, columns, indptr, indices, values };
    }
    const values = room(size);
    const indices = new Int32Array(size);
    let at = 0;
    for (let row = from; row < to; row++) {
      let previous = -1;
      let ascending = true;
      for (let entry = starts[row], end = starts[row + 1]; entry < end; entry++) {
        const column = places[entry];
        if (!isCount(column) || column >= columns)
          throw invalidData(
            `Row ${row} of X has the index ${show(column)}; indices run from 0 to ${columns - 1}.`,
            { row },
          );
        const value = data[entry];
        if (column <= previous) ascending = false;
        indices[at] = previous = column;
        values[at++] = Number.isFinite(value) ? value : mendCell(value, row, column, fill);
      }
      if (!ascending) at = tidyRow(indices, values, indptr[row - from], at, row);
      indptr[row - from + 1] = at;
    }
    return {
      rows: to - from,
      columns,
      indptr,
      indices: indices.subarray(0, at),
      values: values.subarray(0, at),
    };
  };
  return { rows, columns, size: data.length, read };
}

/** With `unchecked`, typed arrays may pass on values that are not finite. */
export function openMatrix(X: MatrixInput, fill?: GapFiller, unchecked?: boolean): MatrixSource {
  let source: MatrixSource;
  if (Array.isArray(X)) source = openRows(X, fill);
  else if (typeof X !== "object" || X === null || !("data" in X) || !isList(X.data))
    throw invalidData(
      `X must be an array of rows, { data, columns } or { indptr, indices, data, columns }, not ${show(X)}.`,
      { remedy: "For one text or record, write [text] or [record]." },
    );
  else if (!isCount(X.columns) || X.columns < 1)
    throw invalidData(`X.columns must be a whole number from 1, not ${show(X.columns)}.`);
  else
    source =
      "indptr" in X || "indices" in X
        ? openSparse(X as SparseMatrix, fill, unchecked)
        : openFlat(X, fill, unchecked);
  checkLimit(source.columns, limits.columns, "columns", "Select or hash the features.");
  return source;
}

/** A validated copy of all of X, in single precision if its type has no more. */
export function readMatrix(X: MatrixInput, fill?: GapFiller): Matrix {
  const { rows, size, read } = openMatrix(X, fill);
  checkLimit(rows, limits.rows, "rows", "Use a sample of them.");
  checkLimit(
    size,
    limits.values,
    "values in X",
    "Use a sample of the rows, or sparse input if most are zero.",
  );
  const matrix = read(0, rows, allocateFloats);
  const { values, indices } = matrix;
  if (values.buffer !== ((X as FlatMatrix).data as Floats | undefined)?.buffer) return matrix;
  const copy = allocateFloats(size, isSingle(values));
  copy.set(values);
  return { ...matrix, values: copy, ...(indices && { indices: indices.slice() }) };
}
