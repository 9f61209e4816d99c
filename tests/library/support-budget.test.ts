// maxSupportVectors. tests/core/reduced_test.cpp certifies many more problems.
import { describe, expect, test } from "vitest";
import { crossValidate, gridSearch, inspect, loadLibsvmModel, loadModel, NuSVC, SVC, SVR } from "widemargin";
import { clouds, dot, expectClose, expectError, inOwnProcess, range, sparse, sum } from "./helpers.ts";
import { businessTable } from "./tables.ts";

const { X, y, values } = clouds(3000, { columns: 3, apart: 0.8 });
const few = X.slice(0, 50);

/** Each row's coordinates in the span of the differences between a model's vectors, by Gram and Schmidt. */
function coordinates(model, rows) {
  const [first, ...others] = model.support;
  const against = (row) => model.kernelMatrix(rows, [rows[row]]);
  const [anchor, axes] = [against(first), []];
  for (const row of others) {
    const along = (axis) => axis[row] - axis[first];
    let axis = against(row).map((k, i) => k - anchor[i]);
    for (const earlier of axes) axis = axis.map((value, i) => value - along(earlier) * earlier[i]);
    const length = Math.sqrt(along(axis));
    axes.push(axis.map((value) => value / length));
  }
  return rows.map((_, i) => axes.map((axis) => axis[i]));
}

describe.each([
  ["SVC", SVC, y, (f, label) => 1 - (2 * label - 1) * f],
  ["SVR", SVR, values, (f, value) => Math.abs(value - f) - 0.1],
])("%s", (_, Estimator, targets, excess) => {
  test.each(["rbf", "poly", "linear"])("is within tol of the best on its vectors, for %s", async (kernel) => {
    const sampleWeight = X.map((_, row) => row % 3);
    const options = { C: 2, sampleWeight };
    const model = await Estimator.fit(X, targets, { ...options, kernel, coef0: 1, maxSupportVectors: 12 });
    const { dualCoef, summary, support } = model;
    expect(summary.status).toBe("approximate");
    expect(support.length).toBe(kernel === "linear" ? 4 : 12);
    expect(support.filter((row) => !sampleWeight[row])).toEqual([]);
    expectClose(sum(dualCoef), 0);

    const gram = model.kernelMatrix(model.supportVectors);
    const normSquared = dot(
      dualCoef,
      dualCoef.map((_, a) => dot(dualCoef, gram.subarray(a * support.length))),
    );
    const losses = model.decisionFunction(X).map((f, row) => Math.max(0, excess(f, targets[row])));
    const objective = normSquared / 2 + options.C * dot(sampleWeight, losses);
    const best = await Estimator.fit(coordinates(model, X), targets, { ...options, kernel: "linear" });
    expectClose(summary.primalObjective / objective, 1, 1e-5);
    expect(objective - best.summary.dualObjective).toBeLessThan(1e-3 * objective);
    expect(summary.dualObjective).toBeLessThan(best.summary.primalObjective * (1 + 1e-6));
  });

  test("scores as the exact model does, with a small share of its vectors", async () => {
    const unseen = clouds(3000, { columns: 3, apart: 0.8, seed: 2 });
    const score = (model) => model.score(unseen.X, Estimator === SVC ? unseen.y : unseen.values);
    const exact = await Estimator.fit(X, targets);
    const small = await Estimator.fit(X, targets, { maxSupportVectors: 40 });
    expect(exact.support.length).toBeGreaterThan(1000);
    expect(score(small)).toBeGreaterThan(score(exact) - 0.005);
  });

  test("is saved whole, in every format", async () => {
    const model = await Estimator.fit(sparse(X), targets, { maxSupportVectors: 20, scaling: "range" });
    const loaded = await loadModel(JSON.stringify(model));
    expect([loaded.summary, loaded.params]).toEqual([model.summary, model.params]);
    expect([model.toJSON().version, loaded.params.maxSupportVectors]).toEqual([3, 20]);
    for (const copy of [loaded, await loadModel(model.toBytes())])
      expect(copy.decisionFunction(few)).toEqual(model.decisionFunction(few));
    const { model: text, range } = model.toLibsvm();
    expectClose(
      (await loadLibsvmModel(text, { range })).decisionFunction(few),
      model.decisionFunction(few),
      1e-3,
    );
  });
});

test("a budget that holds the exact solution gives that", async () => {
  const { X, y } = clouds(20_000, { apart: 3 });
  const exact = await SVC.fit(X, y);
  const within = await SVC.fit(X, y, { maxSupportVectors: exact.support.length });
  expect([within.summary, within.support, within.dualCoef]).toEqual([
    exact.summary,
    exact.support,
    exact.dualCoef,
  ]);
  expect(inspect(within, X, y)).toHaveLength(20_000);
});

test.each(range(12))("a linear budget loses nothing on unscaled columns: seed %d", async (seed) => {
  const { X, values } = businessTable(400, seed);
  const middle = values.toSorted((a, b) => a - b)[200];
  const [Estimator, y] = seed % 2 ? [SVR, values] : [SVC, values.map((value) => value > middle)];
  const options = { kernel: "linear", C: 10 };
  const [exact, small] = [
    await Estimator.fit(X, y, options),
    await Estimator.fit(X, y, { ...options, maxSupportVectors: 40 }),
  ];
  expect(small.support.length).toBeLessThanOrEqual(40);
  expectClose(small.decisionFunction(X), exact.decisionFunction(X), 1e-4);
  expect((await loadModel(small.toBytes())).predict(X)).toEqual(small.predict(X));
});

test("a kernel function takes a budget", async () => {
  const kernel = (a, b) => Math.exp(-sum(a.map((value, c) => Math.abs(value - b[c]))) / 3);
  const model = await SVC.fit(X.slice(0, 300), y.slice(0, 300), { kernel, maxSupportVectors: 10 });
  expect([model.summary.status, model.supportVectors.length]).toEqual(["approximate", 10]);
  expect(model.score(X, y)).toBeGreaterThan(0.75);
});

test("classes share the budget, and workers change nothing", async () => {
  const { X, y } = clouds(12_000, { columns: 8, classes: 6, apart: 1 });
  const options = { maxSupportVectors: 150, classWeight: { 2: 3 } };
  const [alone, spread] = [await SVC.fit(X, y, { ...options, workers: 0 }), await SVC.fit(X, y, options)];
  expect([alone.summary.status, alone.support.length]).toEqual(["approximate", 150]);
  expect(spread.toJSON()).toEqual(alone.toJSON());
  const imported = await loadLibsvmModel(alone.toLibsvm().model);
  const [f, g] = [alone, imported].map((model) => model.pair(1, 4).decisionFunction(X.slice(0, 50)));
  expectClose(g, f, 1e-3);
});

test("a rare class is found, in rows sorted by label", async () => {
  const { X } = clouds(10_000);
  const y = X.map((_, row) => row >= 9_970);
  for (const row of X.slice(9_970)) row[0] += 4;
  const recalls = async (maxSupportVectors) => {
    const model = await SVC.fit(X, y, { maxSupportVectors, classWeight: "balanced" });
    return [model.score(X.slice(0, 9_970), y.slice(0, 9_970)), model.score(X.slice(9_970), y.slice(9_970))];
  };
  expectClose(await recalls(30), await recalls(Infinity), 0.05);
});

test("probabilities are as good as the exact model's", async () => {
  const logLoss = async (options) =>
    (await crossValidate(SVC, X, y, { ...options, folds: 2, scoring: "log-loss" })).score;
  expectClose(await logLoss({ maxSupportVectors: 30 }), await logLoss({}), 0.02);
});

test("a search can vary the budget", async () => {
  const grid = { maxSupportVectors: [2, 30], C: [1, 10] };
  const { best, model } = await gridSearch(SVR, X, values, { grid, folds: 2 });
  expect([best.params.maxSupportVectors, model.support.length]).toEqual([30, 30]);
  const alone = await crossValidate(SVR, X, values, { ...best.params, folds: 2 });
  expectClose(alone.score, best.score, 1e-4);
});

describe.each([0, undefined])("with workers: %s", (workers) => {
  test("progress never falls, and ends at the summary", async () => {
    const { X, y } = clouds(40_000, { columns: 8 });
    const reports = [];
    const onProgress = (report) => reports.push(report);
    const { summary } = await SVC.fit(X, y, { maxSupportVectors: 100, workers, onProgress });
    const fractions = reports.map((report) => report.fraction);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(reports.at(-1)).toEqual({
      fraction: 1,
      iterations: summary.iterations,
      violation: summary.violation,
    });
  });

  const long = clouds(100_000, { columns: 8, classes: 3, apart: 0.5 });
  const LONG = { maxSupportVectors: 2000, gamma: 1, workers };

  test("abort stops it", async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort("enough");
    await expect(SVC.fit(long.X, long.y, { ...LONG, signal: controller.signal, onProgress })).rejects.toBe(
      "enough",
    );
  });

  test("a time limit keeps to the budget", async () => {
    const model = await SVC.fit(long.X, long.y, { ...LONG, timeLimitMs: 300 });
    expect(model.summary.status).toBe("time-limit");
    expect(model.support.length).toBeLessThanOrEqual(2000);
    expect(model.predict(long.X.slice(0, 5))).toHaveLength(5);
  });
});

test("maxIterations keeps to the budget", async () => {
  const { summary, support } = await SVC.fit(X, y, { maxSupportVectors: 4, maxIterations: 5, tol: 1e-8 });
  expect(summary).toMatchObject({ status: "iteration-limit", iterations: 5 });
  expect(support.length).toBeLessThanOrEqual(4);
});

test("an approximate model can start an exact fit", async () => {
  const warmStart = await SVC.fit(X, y, { maxSupportVectors: 20 });
  const [warm, cold] = [await SVC.fit(X, y, { warmStart }), await SVC.fit(X, y)];
  expectClose(warm.decisionFunction(few), cold.decisionFunction(few), 0.01);
});

test("memory stays far below rows × vectors", async () => {
  const { vectors, grownMb } = await inOwnProcess(async ({ SVC }, clouds) => {
    const { X, y } = clouds(200_000, { columns: 4 });
    const before = process.resourceUsage().maxRSS;
    const model = await SVC.fit(X, y, { maxSupportVectors: 400, gamma: 1, tol: 0.5, workers: 0 });
    return { vectors: model.support.length, grownMb: (process.resourceUsage().maxRSS - before) / 1000 };
  });
  expect(vectors).toBe(400);
  // In single precision they would take 320 MB.
  expect(grownMb).toBeLessThan(220);
});

test("what cannot take a budget says why", async () => {
  const fields = { code: "invalid-option", option: "maxSupportVectors" };
  const attempt = (options) => () => SVC.fit(X, y, { maxSupportVectors: 10, ...options });
  for (const maxSupportVectors of [1, 0, -5, 2.5, NaN, "10"])
    await expectError(attempt({ maxSupportVectors }), fields, /whole number from 2/);
  await expectError(attempt({ C: Infinity }), fields, /hard margin/);
  const search = { maxSupportVectors: 10, grid: { C: [1, Infinity] } };
  await expectError(() => gridSearch(SVC, X, y, search), fields, /hard margin/);
  const identity = range(4).map((a) => range(4).map((b) => Number(a === b)));
  const precomputed = { kernel: "precomputed", maxSupportVectors: 2 };
  await expectError(() => SVC.fit(identity, [0, 1, 0, 1], precomputed), fields, /precomputed/);
  await expectError(() => NuSVC.fit(X, y, { maxSupportVectors: 10 }), fields, /no option/);
  await expectError(async () => inspect(await attempt({})(), X, y), { code: "unsupported" }, /approximate/);
});
