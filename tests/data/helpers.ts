import fc from "fast-check";
import { expect } from "vitest";
import { SvmError } from "widemargin";

/** The fields of the `SvmError` that `work` throws. */
export function errorOf(work) {
  try {
    work();
  } catch (error) {
    expect(error).toBeInstanceOf(SvmError);
    return { ...error, message: error.message };
  }
  return expect.fail("Nothing was thrown.");
}

/** The result of `work`, or undefined after an `SvmError`. Any other error fails the test. */
export async function resultOrRefusal(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof SvmError)) throw error;
  }
}

/** One of `texts`, with a few stretches replaced by `pieces`. */
export function damaged(texts, pieces) {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(4), fc.constantFrom("", ...pieces));
  const apply = (text, [at, length, piece]) =>
    text.slice(0, at % (text.length + 1)) + piece + text.slice((at % (text.length + 1)) + length);
  return fc
    .tuple(fc.constantFrom(...texts), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([text, edits]) => edits.reduce(apply, text));
}

/** Finite, and never −0, which text does not keep. */
export const anyDouble = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** A file of one column `x` beside a target. */
export const fileOf = (cells) => ["x\tkind", ...cells.map((cell, i) => `${cell}\t${"ab"[i % 2]}`)].join("\n");

export const firstColumn = ({ X }) => X.map(([value]) => value);
