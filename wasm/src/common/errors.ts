/**
 * Why a call failed. {@link SvmError} has the fields that go with each code.
 *
 * - `invalid-data`: a bad cell, label or shape.
 * - `invalid-option`: a bad value, or an option that this estimator or function does not take.
 * - `single-class`: fewer than two classes have rows with weight.
 * - `infeasible-nu`: `nu` is too large for the sizes of the classes.
 * - `not-separable`: a hard margin or a small `nu` leaves no gap between two classes, or one under about a millionth of
 *   the data's size (for `NuSVC`, a ten-thousandth). Use a finite `C`, or the error's `limit` as `nu`. Under the
 *   sigmoid kernel it can also mean that ‖w‖² has turned negative.
 * - `numerical`: an overflow, or numbers too large for double precision to reach `tol`, as under a polynomial kernel
 *   with a large `gamma` and `C`. Use `scaling`, or a smaller `C`.
 * - `invalid-model`: a model file is damaged, or from a later version.
 * - `too-large`: one of the {@link limits} was passed, or memory ran out.
 * - `unsupported`: this model has no such member, a file format cannot hold it, or the runtime lacks or blocks
 *   WebAssembly SIMD or a global.
 * - `worker-failed`: a worker died, and no retry was left.
 * - `internal`: a fault in widemargin. Please report it.
 */
export type SvmErrorCode =
  | "invalid-data"
  | "invalid-option"
  | "single-class"
  | "infeasible-nu"
  | "not-separable"
  | "numerical"
  | "invalid-model"
  | "too-large"
  | "unsupported"
  | "worker-failed"
  | "internal";

export type SvmErrorDetails = Partial<
  Pick<
    SvmError,
    "remedy" | "row" | "column" | "line" | "option" | "limit" | "questions" | "witness" | "distance" | "cause"
  >
>;

/** One thing to settle before a table can be read. Its members mean what those of an `SvmError` do. @interface */
export type Question = Pick<SvmError, "message" | "reason" | "remedy" | "option" | "line" | "row" | "column">;

/** Every failure of the library. `code` is stable; the message is for people. */
export class SvmError extends Error {
  override readonly name = "SvmError";
  readonly code: SvmErrorCode;
  /** What is wrong. `message` is this and then `remedy`. */
  readonly reason: string;
  /** What a programmer can do about it, where that is not plain from `reason`. */
  declare readonly remedy?: string;
  /** `invalid-data`, and `numerical` in prediction: the row at fault, from 0. */
  declare readonly row?: number;
  /** `invalid-data`: the column at fault, from 0. */
  declare readonly column?: number;
  /** The line at fault in a file, from 1. */
  declare readonly line?: number;
  /**
   * `invalid-option`: the option's name. From reading a table: the first option that `remedy` names, or `"encoding"`
   * if the file's bytes must be decoded in another way.
   */
  declare readonly option?: string;
  /** From reading a table: all that is to be settled in it. The first is also in this error's own members. */
  declare readonly questions?: readonly Question[];
  /**
   * `infeasible-nu`: the largest `nu` that is allowed. `not-separable`: a `nu` that gives every pair of classes a
   * margin, if one was found. `too-large`: the limit that was passed, if it is a stated one. For `threshold` and the
   * other rates: the best precision that can be reached, or the number of rows that is needed.
   */
  declare readonly limit?: number;
  /** `not-separable`: a weight per row, summing to 1 within each of the two classes that overlap. */
  declare readonly witness?: Float64Array;
  /** `not-separable`: how far apart the two means weighted by `witness` are in feature space. */
  declare readonly distance?: number;
  declare readonly cause?: unknown;

  constructor(code: SvmErrorCode, reason: string, details?: SvmErrorDetails) {
    super(details?.remedy ? `${reason} ${details.remedy}` : reason);
    this.code = code;
    this.reason = reason;
    Object.assign(this, details);
  }

  /** Some entries of the package have their own copy of this class, and their errors count too. */
  static override [Symbol.hasInstance](value: unknown): value is SvmError {
    return (value as Error | undefined)?.name === "SvmError";
  }
}

// Minifying renames classes, and a console shows an error under the name of its class.
Object.defineProperty(SvmError, "name", { value: "SvmError" });

export const invalidData = (reason: string, details?: SvmErrorDetails): SvmError =>
  new SvmError("invalid-data", reason, details);

export const unsupported = (reason: string, remedy?: string): SvmError =>
  new SvmError("unsupported", reason, remedy ? { remedy } : {});

/** A short rendering of any value, for a message. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  if (ArrayBuffer.isView(value)) return `a ${value.constructor.name}`;
  if (value instanceof Promise) return "a promise (is an await missing?)";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}
