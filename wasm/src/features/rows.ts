import { type SchemaColumn, widthOf } from "../common/schema.ts";
import type { Floats } from "../engine/native.ts";

/** Room for `length` numbers, which starts with those of `array`. What is never written takes no memory. */
export function grown<List extends Uint16Array | Int32Array | Floats>(array: List, length: number): List {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => List)(2 * length);
  larger.set(array);
  return larger;
}

export interface RowWriter {
  /** Sets one of a feature's own columns of `X`. They are set in ascending order, and the others are 0. */
  put(column: number, value: number): void;
}

/** Turns the cells of one column into columns of `X`. */
export type Encoder = { readonly schema: SchemaColumn; write(row: number, out: RowWriter): void };

/** Compressed sparse rows, written an entry at a time. */
export class SparseRows<Values extends Floats = Floats> {
  readonly indptr: Int32Array;
  size = 0;
  /** Is added to the columns that are put. */
  offset = 0;
  #ended = 0;

  /** `data` and `indices` are the first room for the entries. */
  constructor(
    rows: number,
    public data: Values,
    public indices: Int32Array = new Int32Array(data.length),
  ) {
    this.indptr = new Int32Array(rows + 1);
  }

  put(column: number, value: number): void {
    if (value === 0) return;
    if (this.size === this.data.length) this.#grow();
    this.indices[this.size] = this.offset + column;
    this.data[this.size++] = value;
  }

  #grow(): void {
    this.indices = grown(this.indices, this.size + 64);
    this.data = grown(this.data, this.size + 64);
  }

  endRow(): void {
    this.indptr[++this.#ended] = this.size;
  }

  matrix(columns: number) {
    const { indptr, indices, data, size } = this;
    return { indptr, indices: indices.subarray(0, size), data: data.subarray(0, size) as Values, columns };
  }
}

/** `room` is for about as many entries as they will have. */
export function sparseRows(
  encoders: readonly Encoder[],
  rows: ArrayLike<number>,
  room: Float64Array = new Float64Array(rows.length),
) {
  const written = new SparseRows(rows.length, room);
  // Once optimised, `map` would give doubles, and `offset` would slow every index that it is added to.
  const widths = Int32Array.from(encoders, ({ schema }) => widthOf(schema));
  for (let r = 0; r < rows.length; r++) {
    written.offset = 0;
    for (let at = 0; at < encoders.length; written.offset += widths[at++])
      encoders[at].write(rows[r], written);
    written.endRow();
  }
  return written.matrix(written.offset);
}
