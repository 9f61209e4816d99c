import { describe, expect, test } from "vitest";
import {
  checkDual,
  crossValidate,
  gridSearch,
  inspect,
  loadModel,
  SVC,
  SVR,
  trainTestSplit,
} from "widemargin";
import { readCsv } from "widemargin/data";
import {
  clouds,
  column,
  expectClose,
  expectError,
  flat,
  KINDS,
  range,
  sum,
  targetsOf,
  train,
} from "./helpers.ts";

const data = clouds(60, { columns: 3 });
const X = data.X.map((x, row) => x.map((value, c) => ((row + 2 * c) % 7 ? Math.fround(value + 3) : NaN)));
const sampleWeight = range(60).map((row) => row % 3);
const missing = "fill";

function filled(rows, from = rows, weights = from.map(() => 1)) {
  const meanOf = (c) => {
    const known = range(from.length).filter((row) => !Number.isNaN(from[row][c]));
    return sum(known.map((row) => weights[row] * from[row][c])) / sum(known.map((row) => weights[row]));
  };
  const means = range(3).map(meanOf);
  return rows.map((x) => x.map((value, c) => (Number.isNaN(value) ? means[c] : value)));
}

describe.each(KINDS)("%s", (kind) => {
  test("fills each gap with its column's weighted mean, also after saving", async () => {
    const [y, whole] = [targetsOf(kind, data), filled(X, X, sampleWeight)];
    const model = await train(kind, X, y, { missing, sampleWeight, scaling: "standard" });
    const expected = await train(kind, whole, y, { sampleWeight, scaling: "standard" });
    expectClose(model.decisionFunction(X), expected.decisionFunction(whole));
    expect((await loadModel(JSON.stringify(model))).decisionFunction(X)).toEqual(model.decisionFunction(X));
  });
});

test.each([
  ["flat", flat(X)],
  ["single-precision", { data: Float32Array.from(X.flat()), columns: 3 }],
  ["typed-row", X.map((x) => Float32Array.from(x))],
  ["null-gap", JSON.parse(JSON.stringify(X))],
  [
    "sparse",
    {
      indptr: range(61).map((row) => 3 * row),
      indices: X.flatMap(() => [2, 1, 0]),
      data: X.flatMap((x) => x.toReversed()),
      columns: 3,
    },
  ],
])("%s input gives the same model, and is not changed", async (_, form) => {
  const before = structuredClone(form);
  const [model, expected] = await Promise.all([form, X].map((rows) => SVC.fit(rows, data.y, { missing })));
  expectClose(model.decisionFunction(form), expected.decisionFunction(X), 1e-12);
  expect(form).toEqual(before);
});

test("a sparse matrix's absent entries are zeros, not gaps", async () => {
  const rows = { indptr: [0, 0, 1, 2], indices: [0, 0], data: [NaN, 6], columns: 1 };
  expect((await SVR.fit(rows, [0, 1, 2], { missing })).toJSON().fill).toEqual([3]);
});

test("a model whose training had no gaps, or nothing else in a column, fills them too", async () => {
  const model = await SVR.fit(
    [
      [0, NaN],
      [4, NaN],
    ],
    [0, 4],
    { missing, kernel: "linear" },
  );
  expect(model.predict([[NaN, NaN]])).toEqual(model.predict([[2, 0]]));
  expect(model.kernelMatrix([[NaN, 1]])).toEqual(Float64Array.of(5));
});

test.each([{}, { kernel: (a, b) => a[0] * b[0] + a[2] * b[2] }])(
  "a fold's fill is learnt without its rows (%#)",
  async (options) => {
    const folds = range(60).map((row) => Number(row < 20));
    const shifted = X.map((x, row) => x.map((value) => value + 2 * folds[row]));
    const { predictions } = await crossValidate(SVR, shifted, data.values, { missing, folds, ...options });
    const others = shifted.slice(20);
    const model = await SVR.fit(filled(others), data.values.slice(20), options);
    expectClose(predictions.slice(0, 20), model.predict(filled(shifted.slice(0, 20), others)), 1e-4);
  },
);

test("a search refits with the fill of all rows", async () => {
  const { best, model } = await gridSearch(SVC, X, data.y, { missing, probability: true, gamma: 0.3 });
  const expected = await SVC.fit(X, data.y, { missing, probability: true, gamma: 0.3, ...best.params });
  expect(model.toJSON()).toEqual(expected.toJSON());
});

test("a schema implies it, and rows with no target are not scored", async () => {
  const { X, y, schema } = readCsv("v,kind\n1,a\n2,a\n,a\n8,b\n9,b\n");
  const model = await SVC.fit(X, y, { schema, C: 100 });
  const next = readCsv("v,kind\n1,a\n9,\n9,a\n,a\n", { schema });
  expect([model.params.missing, model.score(next.X, next.y)]).toEqual(["fill", 2 / 3]);
  await expectError(() => model.score([[1]], [NaN]), { code: "invalid-data" }, /nothing to score/);
});

test("a split keeps the gaps", () => {
  const { test: part } = trainTestSplit(X, data.y);
  expect(part.X).toEqual(part.rows.map((row) => X[row]));
});

test("only a gap is filled, and only on request", async () => {
  await expectError(
    () => SVC.fit(column(0, NaN), [0, 1]),
    { code: "invalid-data", row: 1 },
    /missing: "fill"/,
  );
  for (const bad of [Infinity, "1"])
    await expectError(() => SVC.fit(column(NaN, bad), [0, 1], { missing }), { code: "invalid-data", row: 1 });
  await expectError(() => SVR.fit(column(0, 1), [0, NaN], { missing }), { code: "invalid-data", row: 1 });
  await expectError(() => SVC.fit([[1]], [0], { missing, kernel: "precomputed" }), { option: "missing" });
});

test("a model gives a copy of its fill, and its support vectors have no gaps", async () => {
  const model = await SVC.fit(X, data.y, { missing });
  model.fill.fill(0);
  expectClose(model.fill, filled([[NaN, NaN, NaN]], X)[0], 1e-12);
  expectClose(
    model.supportVectors.flat(),
    filled(
      model.support.map((row) => X[row]),
      X,
    ).flat(),
    1e-12,
  );
  expect((await SVC.fit(data.X, data.y)).fill).toBeUndefined();
});

test.each([{}, { kernel: (a, b) => a[0] * b[0] + a[2] * b[2] }])(
  "checkDual fills as a fit does (%#)",
  async (options) => {
    const model = await SVC.fit(X, data.y, { missing, ...options });
    const alpha = inspect(model, X, data.y).map((row) => row.alpha);
    const check = await checkDual(X, data.y, alpha, { missing, ...options });
    expect(check.optimal).toBe(true);
    expectClose(check.decisionFunction(X), model.decisionFunction(X), 1e-3);
  },
);

test("a fold that calibrates probabilities is filled without its rows", async () => {
  // Only row 0 gives the last column a value, which therefore fills the gaps of every fit but its own fold's.
  const sigmoidsWith = async (value, gap) => {
    const rows = data.X.map((x, row) => [...x, row ? gap : value]);
    return (await SVC.fit(rows, data.y, { missing, gamma: 0.3, probability: true })).toJSON().sigmoids;
  };
  expect(await sigmoidsWith(4, NaN)).not.toEqual(await sigmoidsWith(4, 4));
  expect(await sigmoidsWith(0, NaN)).toEqual(await sigmoidsWith(0, 0));
});

test.each(["standard", "range"])(
  "a constant column with gaps is ignored under %s scaling",
  async (scaling) => {
    const X = range(200).map((row) => [row % 2, row % 7 ? 0.1 : NaN]);
    const y = X.map(([side]) => side);
    const model = await SVC.fit(X, y, { missing: "fill", scaling });
    expect(model.fill[1]).toBe(0.1);
    expect(model.predict(X.map(([side]) => [side, 0.2]))).toEqual(y);
  },
);

test("so is one that is constant but for rounding", async () => {
  const X = range(200).map((row) => [row % 2, row % 7 ? 0.3 : 0.1 + 0.2]);
  const y = X.map(([side]) => side);
  const model = await SVC.fit(X, y, { scaling: "standard" });
  expect(model.predict(X.map(([side]) => [side, Math.fround(0.3)]))).toEqual(y);
});
