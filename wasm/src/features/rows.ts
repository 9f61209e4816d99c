import { type SchemaColumn, widthOf } from "../common/schema.ts";
import { grown } from "./counts.ts";

export interface RowWriter {
  /** Sets one of a feature's own columns of `X`. They are set in ascending order, and the others are 0. */
  put(column: number, value: number): void;
}

/** Turns the cells of one column into columns of `X`. */
export type Encoder = { readonly schema: SchemaColumn; write(row: number, out: RowWriter): void };

/** Compressed sparse rows, written an entry at a time. */
export class SparseRows<Values extends Float32Array | Float64Array> {
  readonly indptr: Int32Array;
  indices: Int32Array;
  size = 0;
  /** Is added to the columns that are put. */
  offset = 0;
  #ended = 0;

  /** `data` is the first room for the values. */
  constructor(
    rows: number,
    public data: Values,
  ) {
    this.indptr = new Int32Array(rows + 1);
    this.indices = new Int32Array(data.length);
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
export function sparseRows(encoders: readonly Encoder[], rows: ArrayLike<number>, room = rows.length) {
  const written = new SparseRows(rows.length, new Float64Array(room));
  const widths = encoders.map(({ schema }) => widthOf(schema));
  for (let r = 0; r < rows.length; r++) {
    written.offset = 0;
    for (let at = 0; at < encoders.length; written.offset += widths[at++])
      encoders[at].write(rows[r], written);
    written.endRow();
  }
  return written.matrix(written.offset);
}
