import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inspect, loadModel, NuSVC, SVC, SvmError } from "widemargin";
import { clouds, column, ESTIMATORS, expectClose, expectError, linear } from "./helpers.ts";

/** Files as version 1 wrote them, with what they predicted. Never write these again. */
const SAVED = JSON.parse(readFileSync(new URL("fixtures/models-v1.json", import.meta.url), "utf8"));
const invalidModel = { code: "invalid-model" };

describe.each(Object.entries(SAVED))("the version 1 file of %s", (_, { file, X, predictions, values }) => {
  test("predicts as it did", async () => {
    const model = await ESTIMATORS[file.kind].load(JSON.stringify(file));
    expect(model).toBeInstanceOf(ESTIMATORS[file.kind]);
    if (predictions) expect(model.predict(X)).toEqual(predictions);
    expectClose(
      model.classes?.length > 2 ? model.classScores(X).flat() : model.decisionFunction(X),
      values,
      1e-4,
    );
  });

  test("opens whole, and is saved again as the newest version", async () =>
    expect((await loadModel(file)).toJSON()).toEqual({ ...file, version: 3 }));
});

test("a hard margin and hostile labels survive JSON", async () => {
  const y = ["__proto__", '"\u2028\ud800'];
  const options = { ...linear(Infinity), classWeight: new Map([[y[0], 2]]) };
  const model = await SVC.fit(column(0, 1), y, options);
  const loaded = await SVC.load(`\uFEFF${JSON.stringify(model, null, 2)}\r\n`);
  expect([loaded.params.C, Object.entries(loaded.params.classWeight)]).toEqual([
    Infinity,
    [["__proto__", 2]],
  ]);
  expect(loaded.predict(column(0, 1))).toEqual(y);
  expect(inspect(loaded, column(0, 1), y)).toEqual(inspect(model, column(0, 1), y));
});

test("a loaded model shares nothing with the object that it came from", async () => {
  const { file, X } = SAVED["three classes with probabilities"];
  const copy = structuredClone(file);
  const model = await loadModel(copy);
  for (const list of [copy.classes, copy.machines[0].coef, copy.supportVectors[0], copy.sigmoids])
    list.fill(0);
  expect(model.predictProba(X)).toEqual((await loadModel(file)).predictProba(X));
});

test("what is not a model of this version and kind is refused", async () => {
  const { X, y } = clouds(10);
  const text = JSON.stringify(await SVC.fit(X, y));
  for (const bad of [text.slice(0, -20), "", "{}", "[]", "null", undefined, 1, "svm_type c_svc"])
    await expectError(() => loadModel(bad), invalidModel);
  await expectError(() => loadModel({ ...JSON.parse(text), version: 4 }), invalidModel, /version 4.*Update/);
  await expectError(() => NuSVC.load(text), invalidModel, /SVC, not NuSVC/);
});

test.each([
  [
    new TextEncoder().encode("<!doctype html>\n<html>"),
    /starts with "<!doctype html>\\n<html>"\. Pass the contents/,
  ],
  ["model.json", /starts with "model.json"\. Pass the contents of the file.*check its path/],
  [new Uint8Array(), /is empty\. Pass the contents/],
])("a refusal shows how the input starts, and says what to pass: %#", (input, message) =>
  expectError(() => loadModel(input), invalidModel, message),
);

/** The path to every part of a JSON value. */
function pathsOf(value, path = []) {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  // The ends of a long list stand for its middle.
  const some = Array.isArray(value) && value.length > 3 ? [entries[0], entries[1], entries.at(-1)] : entries;
  return some.flatMap(([key, item]) => [[...path, key], ...pathsOf(item, [...path, key])]);
}

function damaged(file, path, change) {
  const copy = structuredClone(file);
  const parent = path.slice(0, -1).reduce((part, key) => part?.[key], copy);
  if (typeof parent === "object" && parent !== null) parent[path.at(-1)] = change(parent[path.at(-1)]);
  return copy;
}

test.each([
  ["machines.0.support.0", () => -1],
  ["machines.0.support", (list) => [...list.slice(0, -1), 1000]],
  ["machines.0.support", (list) => list.toReversed()],
  ["machines.0.support.0", () => 2 ** 32],
  ["machines.0.coef", (list) => list.slice(1)],
  ["machines.0.coef.0", () => null],
  ["machines", (list) => list.slice(1)],
  ["supportVectors", (rows) => rows.slice(1)],
  ["supportVectors.1", (row) => row.slice(1)],
  ["columns", (count) => count + 1],
  ["classes", (labels) => labels.toReversed()],
  ["classes", (labels) => labels.slice(1)],
  ["sigmoids", (list) => list.slice(2)],
  ["scaling.factor", (list) => list.slice(1)],
  ["training.rows", () => 3],
  ["params.kernel", () => "precomputed"],
  ["params.degree", () => 2 ** 30],
  ["kind", () => "SVR"],
])("damage to %s is refused", (path, change) =>
  expectError(
    () => loadModel(damaged(SAVED["three classes with probabilities"].file, path.split("."), change)),
    invalidModel,
  ),
);

test("any damage gives a model or an SvmError, and never upsets the solver", async () => {
  const replacements = fc.oneof(
    fc.constantFrom(
      undefined,
      null,
      -1,
      0,
      1,
      2,
      0.5,
      2 ** 31 - 1,
      2 ** 31,
      1e308,
      -1e308,
      NaN,
      true,
      [],
      {},
      [[]],
    ),
    fc.constantFrom("", "Infinity", "precomputed", "linear", "poly", "sigmoid", "SVC", "SVR", "OneClassSVM"),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const changes = fc.oneof(
    replacements.map((value) => () => structuredClone(value)),
    fc.constantFrom(
      (old) => (Array.isArray(old) ? old.slice(1) : old - 1),
      (old) => (Array.isArray(old) ? [...old, old[0]] : old + 1),
      (old) => (Array.isArray(old) ? old.toReversed() : -old),
    ),
  );
  const files = fc.constantFrom(...Object.values(SAVED)).chain(({ file, X }) =>
    fc
      .array(fc.tuple(fc.constantFrom(...pathsOf(file)), changes), { minLength: 1, maxLength: 2 })
      .map((edits) => ({
        file: edits.reduce((last, [path, change]) => damaged(last, path, change), file),
        X,
      })),
  );
  /** A trap in WebAssembly, such as an index out of range, would arrive as the `cause`. */
  const attempt = (work) =>
    (async () => work())().catch((error) => {
      if (!(error instanceof SvmError) || error.cause) throw error;
    });
  const outcomes = { loaded: 0, refused: 0 };
  const survives = async ({ file, X }) => {
    const model = await attempt(() => loadModel(file));
    outcomes[model ? "loaded" : "refused"]++;
    if (!model) return;
    const parts = model.classes ? [model, model.pair(model.classes[0], model.classes.at(-1))] : [model];
    for (const part of parts) {
      for (const method of ["predict", "classScores", "decisionFunction", "kernelMatrix", "toLibsvm"])
        await attempt(() => part[method]?.(X));
      for (const member of ["coef", "intercept", "width", "summary", "support", "supportVectors"])
        await attempt(() => part[member]);
      await loadModel(JSON.stringify(part));
    }
  };
  await fc.assert(fc.asyncProperty(files, survives), { numRuns: Number(process.env.RUNS ?? 4000), seed: 1 });
  expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(300);
});
