import { SvmError } from "./errors.ts";

/** The largest inputs that are taken. Past one, the call fails at once with `too-large`. Prediction takes any number of rows. */
export const limits = /* @__PURE__ */ Object.freeze({
  /** Training rows. */
  rows: 10_000_000,
  columns: 10_000_000,
  /** Stored training values: rows × columns, or the entries of a sparse matrix. With `probability`, also rows × classes. */
  values: 100_000_000,
  /** Classes, or tags. */
  classes: 1_000,
  /** Characters in all of the texts of one fit. */
  characters: 250_000_000,
  /** Characters in any one text. */
  textLength: 10_000_000,
  /** Training rows under a precomputed or function kernel, and in `checkDual`. */
  kernelMatrixRows: 10_000,
  /** The size of one `model.kernelMatrix` or `confusionMatrix`. */
  kernelValues: 4_000_000,
  /** Rows in `SVC.trace`. */
  traceRows: 2_000,
  /** Combinations in one `gridSearch`. */
  gridCells: 10_000,
  /** The length of a model's JSON, a little under that of the longest string. `toBytes` has no such limit. */
  jsonCharacters: 500_000_000,
});

export function checkLimit(count: number, limit: number, what: string, remedy: string): void {
  if (count <= limit) return;
  const [given, most] = [count, limit].map((value) => value.toLocaleString("en"));
  throw new SvmError("too-large", `There are ${given} ${what}, and the limit is ${most}.`, {
    limit,
    remedy,
  });
}

/** Zeros, for a size that follows the input and so may be more than the machine has. */
export function allocateFloats(count: number, single = false): Float32Array | Float64Array {
  try {
    return single ? new Float32Array(count) : new Float64Array(count);
  } catch (cause) {
    const reason = `There is no memory for ${count.toLocaleString("en")} numbers.`;
    throw new SvmError("too-large", reason, { remedy: "Use fewer rows at a time.", cause });
  }
}

export const allocate = (count: number): Float64Array => allocateFloats(count) as Float64Array;
