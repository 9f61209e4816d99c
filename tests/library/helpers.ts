import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect } from "vitest";
import { NuSVC, NuSVR, OneClassSVM, SVC, SVR, SvmError } from "widemargin";
import { clouds, randomOf, range } from "./random.ts";

export { clouds, randomOf, range };

export const root = fileURLToPath(new URL("../..", import.meta.url));

export const ESTIMATORS = { SVC, NuSVC, SVR, NuSVR, OneClassSVM };
export const CLASSIFIERS = ["SVC", "NuSVC"];
export const REGRESSORS = ["SVR", "NuSVR"];
export const KINDS = Object.keys(ESTIMATORS);

export const column = (...values) => values.map((value) => [value]);
export const sum = (values) => Array.from(values).reduce((total, value) => total + value, 0);
export const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
export const argmax = (values) => values.indexOf(Math.max(...values));
export const linear = (C) => ({ kernel: "linear", C });

/** What an estimator takes as y, out of what `clouds` gives. */
export const targetsOf = (kind, { y, values }) => (REGRESSORS.includes(kind) ? values : y);

export const train = (kind, X, y, options?) =>
  kind === "OneClassSVM" ? OneClassSVM.fit(X, options) : ESTIMATORS[kind].fit(X, y, options);

export const flat = (X) => ({ data: Float64Array.from(X.flat()), columns: X[0].length });

export function sparse(X) {
  const [indptr, indices, data] = [[0], [], []];
  for (const row of X) {
    for (const [index, value] of row.entries()) {
      if (!value) continue;
      indices.push(index);
      data.push(value);
    }
    indptr.push(data.length);
  }
  return { indptr, indices, data, columns: X[0].length };
}

export function expectClose(actual, expected, within = 1e-6) {
  const [got, want] = [actual, expected].map((value) => (typeof value === "number" ? [value] : [...value]));
  expect(got).toHaveLength(want.length);
  const far = got.findIndex((value, i) => !(Math.abs(value - want[i]) <= within));
  if (far >= 0) expect.fail(`Value ${far} is ${got[far]}, not within ${within} of ${want[far]}.`);
}

/** The `SvmError` with which `work` throws or rejects. */
export async function expectError(work, fields, message?) {
  const error = await (async () => work())().then(
    () => expect.fail(`It succeeded, where ${fields.code} was expected.`),
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(SvmError);
  expect(error).toMatchObject(fields);
  if (message) expect(error.message).toMatch(message);
  return error;
}

/** Runs a function in a Node process of its own, which must exit by itself. It gets the library and `clouds`. */
export async function inOwnProcess(work, flags = []) {
  const script = `
    const [range, randomOf, clouds] = [${range}, ${randomOf}, ${clouds}];
    console.log(JSON.stringify(await (${work})(await import("widemargin"), clouds)));`;
  const args = [...flags, "--input-type=module", "-e", script];
  const settings = { cwd: root, timeout: 55_000, maxBuffer: 2 ** 24 };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, settings);
  expect(stderr, "The library prints nothing.").toBe("");
  return JSON.parse(stdout);
}
