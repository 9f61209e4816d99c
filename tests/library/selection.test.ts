import { describe, expect, test } from "vitest";
import { crossValidate, gridSearch, NuSVC, OneClassSVM, SVC, SVR, trainTestSplit } from "widemargin";
import {
  CLASSIFIERS,
  clouds,
  column,
  dot,
  ESTIMATORS,
  expectClose,
  expectError,
  flat,
  REGRESSORS,
  range,
  sparse,
  sum,
  targetsOf,
  train,
} from "./helpers.ts";

const data = clouds(75, { classes: 3 });
const { X } = data;
const folds = range(75).map((row) => Math.floor(row / 4) % 3);
const tol = 1e-7;
const invalidOption = (option) => ({ code: "invalid-option", option });

/** Each row's prediction from a model fitted on the other folds. */
async function byHand(kind, y, { sampleWeight, ...options }) {
  const models = await Promise.all(
    range(3).map((fold) => {
      const rest = (list) => list?.filter((_, row) => folds[row] !== fold);
      return train(kind, rest(X), rest(y), { ...options, sampleWeight: rest(sampleWeight) });
    }),
  );
  return X.map((x, row) => models[folds[row]].predict([x])[0]);
}

describe.each([...CLASSIFIERS, ...REGRESSORS])("%s", (kind) => {
  const [estimator, y] = [ESTIMATORS[kind], targetsOf(kind, data)];
  const classifies = CLASSIFIERS.includes(kind);

  test.each([
    ["the defaults", {}],
    [
      "scaling and weights",
      {
        scaling: "standard",
        sampleWeight: range(75).map((row) => row % 4),
        classWeight: classifies ? "balanced" : undefined,
      },
    ],
    ["a kernel function on scaled rows", { kernel: (a, b) => Math.exp(2 * dot(a, b)), scaling: "range" }],
    ...(classifies ? [["probabilities", { probability: true }]] : []),
  ])("cross-validates as fitting each fold would, with %s", async (_, options) => {
    const { predictions } = await crossValidate(estimator, X, y, { folds, tol, ...options });
    expectClose(predictions, await byHand(kind, y, { tol, ...options }), 1e-4);
  });

  test("cross-validates a precomputed kernel", async () => {
    const gram = { data: (await train(kind, X, y, { gamma: 0.5 })).kernelMatrix(X), columns: 75 };
    const { predictions } = await crossValidate(estimator, gram, y, { folds, tol, kernel: "precomputed" });
    expectClose(predictions, await byHand(kind, y, { tol, gamma: 0.5 }), 1e-4);
  });

  test("scores each cell of a grid as crossValidate does, and fits the best on all rows", async () => {
    const penalties = kind === "NuSVC" ? { nu: [0.4, 0.7, 0.5] } : { C: [10, 0.1, 1] };
    const [heard, reports] = [[], []];
    const { best, results, model } = await gridSearch(estimator, X, y, {
      grid: { ...penalties, gamma: [0.3, 20] },
      tol,
      onResult: (result) => heard.push(result),
      onProgress: ({ fraction }) => reports.push(fraction),
    });
    const [[name, values]] = Object.entries(penalties);
    expect(results.map(({ params }) => params)).toEqual(
      values.flatMap((value) => [0.3, 20].map((gamma) => ({ [name]: value, gamma }))),
    );
    for (const { params, score } of results)
      expectClose(score, (await crossValidate(estimator, X, y, { tol, ...params })).score, 1e-5);
    expect(best.score).toBe(Math.max(...results.map(({ score }) => score)));
    expect(model.toJSON()).toEqual((await train(kind, X, y, { tol, ...best.params })).toJSON());
    expect(new Set(heard)).toEqual(new Set(results));
    expect(reports).toEqual(reports.toSorted((a, b) => a - b));
    expect(reports.at(-1)).toBe(1);
  });

  test("searches a grid in the data's own units when given none", async () => {
    const search = (unit) =>
      gridSearch(
        estimator,
        X.map((row) => row.map((value) => value * unit)),
        y,
      );
    const [usual, huge] = [await search(1), await search(2 ** 20)];
    expect(usual.best.score).toBeGreaterThan((await crossValidate(estimator, X, y)).score - 0.02);
    expectClose(huge.best.score, usual.best.score, 0.01);
  });
});

test("each scoring follows its definition", async () => {
  const labels = data.y.map((label) => (label ? "many" : "few"));
  const inFold = (fold) => range(75).filter((row) => folds[row] === fold);
  const mean = (values) => sum(values) / values.length;
  const recall = (rows, p) => mean(rows.map((row) => Number(p[row] === labels[row])));
  const mse = (rows, p) => mean(rows.map((row) => (p[row] - data.values[row]) ** 2));
  const definitions = [
    [SVC, labels, "accuracy", recall],
    [
      SVC,
      labels,
      "balanced-accuracy",
      (rows, p) =>
        mean(
          ["few", "many"].map((label) =>
            recall(
              rows.filter((row) => labels[row] === label),
              p,
            ),
          ),
        ),
    ],
    [SVR, data.values, "mse", mse],
    [
      SVR,
      data.values,
      "r2",
      (rows, p) =>
        1 -
        mse(rows, p) /
          mse(
            rows,
            X.map(() => mean(rows.map((row) => data.values[row]))),
          ),
    ],
  ];
  for (const [estimator, y, scoring, definition] of definitions) {
    const { score, scores, predictions } = await crossValidate(estimator, X, y, { folds, scoring });
    expectClose(
      scores,
      range(3).map((fold) => definition(inFold(fold), predictions)),
      1e-12,
    );
    expectClose(score, mean(scores), 1e-12);
  }
});

test("folds are stratified, and follow the seed", async () => {
  // With nothing to learn from, each fold gets the larger class, and scores that class's share of it.
  const y = range(50).map((row) => Number(row < 10));
  expect(
    (
      await crossValidate(
        SVC,
        y.map(() => [0]),
        y,
      )
    ).scores,
  ).toEqual([0.8, 0.8, 0.8, 0.8, 0.8]);
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => crossValidate(SVR, X, data.values, { seed })),
  );
  expect(again).toEqual(first);
  expect(other.scores).not.toEqual(first.scores);
});

test.each([false, true])(
  "a class with fewer rows than folds is spread out (probability: %s)",
  async (probability) => {
    const y = ["a", ...range(10).map(() => "b"), "c", "c", "c"];
    const rows = column(...y.map((label, row) => 10 * "abc".indexOf(label) + row / 20));
    const { predictions } = await crossValidate(SVC, rows, y, { kernel: "linear", probability });
    expect(predictions).toEqual(["b", ...y.slice(1)]);
  },
);

test("leaving one out has an R²", async () => {
  const { score, predictions } = await crossValidate(SVR, column(0, 1, 2, 3), [0, 1, 2, 3], {
    folds: 4,
    kernel: "linear",
  });
  expectClose(score, 1 - sum(predictions.map((value, row) => (value - row) ** 2)) / 5, 1e-12);
});

test("the least mse is the best", async () => {
  const { best, results } = await gridSearch(SVR, X, data.values, {
    scoring: "mse",
    grid: { C: [0.001, 1] },
  });
  expect(best).toBe(results[1]);
  expect(results[1].score).toBeLessThan(results[0].score);
});

test("a cell that cannot be fitted carries its error, and the search goes on", async () => {
  const y = data.y.map((label) => label === 0);
  const { best, results } = await gridSearch(NuSVC, X, y, {
    kernel: "linear",
    grid: { nu: [0.9, 0.55, 0.01] },
  });
  expect(results.map(({ error }) => error?.code)).toEqual(["infeasible-nu", undefined, "not-separable"]);
  expect([best, results[0].score]).toEqual([results[1], NaN]);
  await expectError(() => gridSearch(NuSVC, X, y, { grid: { nu: [0.9] } }), { code: "infeasible-nu" });
});

test("a grid can vary the kernel, the scaling and the class weights", async () => {
  const grid = {
    kernel: ["linear", "rbf"],
    scaling: [undefined, "range"],
    classWeight: ["balanced", { 0: 9 }],
  };
  for (const { params, score } of (await gridSearch(SVC, X, data.y, { grid, tol })).results)
    expect(score).toBe((await crossValidate(SVC, X, data.y, { tol, ...params })).score);
});

test("bad folds, grids and estimators are refused", async () => {
  for (const bad of [1, 76, 2.5, [0, 1], folds.map(() => 0), folds.map((fold) => fold - 1)])
    await expectError(() => crossValidate(SVC, X, data.y, { folds: bad }), invalidOption("folds"));
  for (const grid of [[], { C: [] }, { C: 1 }, { seed: [1] }, { kernel: ["precomputed"] }])
    await expectError(() => gridSearch(SVC, X, data.y, { grid }), invalidOption("grid"));
  await expectError(() => gridSearch(SVC, X, data.y, { grid: { C: [1, -1] } }), invalidOption("C"));
  await expectError(() => crossValidate(SVC, X, data.y, { scoring: "r2" }), invalidOption("scoring"));
  await expectError(() => crossValidate("SVC", X, data.y), invalidOption("estimator"));
  await expectError(
    () => crossValidate(OneClassSVM, X, data.y),
    { code: "invalid-data", row: 0 },
    /-1 for an anomaly/,
  );
  await expectError(() => crossValidate(SVC, column(0, 1, 2), [0, 0, 1], { folds: 3 }), {
    code: "single-class",
  });
});

describe("trainTestSplit", () => {
  const y = range(75).map((row) => (row < 15 ? "rare" : "common"));

  test("parts the rows, keeping each class's share", () => {
    const { train, test } = trainTestSplit(X, y, { testSize: 0.2 });
    expect([...train.rows, ...test.rows].sort((a, b) => a - b)).toEqual(range(75));
    expect([test.y.length, test.y.filter((label) => label === "rare").length]).toEqual([15, 3]);
    for (const part of [train, test])
      expect([part.X, part.y]).toEqual([X, y].map((list) => part.rows.map((row) => list[row])));
  });

  test("follows the seed, and takes a count", () => {
    const rowsAt = (seed) => trainTestSplit(X, data.values, { testSize: 10, seed }).test.rows;
    expect(rowsAt(1)).toHaveLength(10);
    expect(rowsAt(1)).toEqual(rowsAt(1));
    expect(rowsAt(1)).not.toEqual(rowsAt(2));
  });

  test("keeps the form of X", () => {
    const expected = trainTestSplit(X, y).test.X;
    expect(trainTestSplit(flat(X), y).test.X).toEqual(flat(expected));
    const { indptr, indices, data, columns } = trainTestSplit(sparse(X), y).test.X;
    expect({ indptr: [...indptr], indices: [...indices], data: [...data], columns }).toEqual(
      sparse(expected),
    );
  });

  test("leaves every class a row to train on", () => {
    for (const seed of range(20))
      expect(
        trainTestSplit(column(0, 1, 2, 3), ["a", "b", "b", "b"], { testSize: 0.5, seed }).train.y,
      ).toEqual(["a", "b"]);
  });

  test("refuses a size that leaves a part empty", async () => {
    for (const testSize of [0, 75, 0.999, 1.5])
      await expectError(() => trainTestSplit(X, y, { testSize }), invalidOption("testSize"));
  });
});

test.each([
  ["whole numbers", (row) => (row < 900 ? row % 30 : row)],
  ["sets of tags", (row) => (row < 900 ? [row % 3] : [0, row])],
])("a split tests its share of a long tail of %s", (_, labelOf) => {
  const rows = range(1000);
  const { test } = trainTestSplit(
    rows.map((row) => [row]),
    rows.map(labelOf),
  );
  expect(test.rows.filter((row) => row >= 900)).toHaveLength(25);
});
