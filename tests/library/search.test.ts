import { describe, expect, test } from "vitest";
import { classificationReport, crossValidate, gridSearch, NuSVC, rocCurve, SVC, SVR } from "widemargin";
import { argmax, clouds, column, expectClose, expectError, randomOf, range, sum } from "./helpers.ts";

const [two, three] = [clouds(90, { apart: 1 }), clouds(90, { classes: 3 })];
const folds = range(90).map((row) => Math.floor(row / 6) % 3);
const inFold = (list, fold) => list?.filter((_, row) => folds[row] === fold);
const mean = (values) => sum(values) / values.length;
const areaOf = (y, table, c) =>
  rocCurve(
    y,
    table.map((scores) => scores[c]),
    { posLabel: c },
  ).auc;

const SCORINGS = [
  ["f1", SVC, two.X, two.y, (y, p) => classificationReport(y, p).classes[1].f1],
  ["f1-macro", SVC, three.X, three.y, (y, p) => classificationReport(y, p).macroAvg.f1],
  ["balanced-accuracy", SVC, three.X, three.y, (y, p) => classificationReport(y, p).macroAvg.recall],
  ["roc-auc", SVC, two.X, two.y, (y, _, { classScores }) => areaOf(y, classScores, 1)],
  [
    "roc-auc",
    SVC,
    three.X,
    three.y,
    (y, _, { classScores }) => mean(range(3).map((c) => areaOf(y, classScores, c))),
  ],
  [
    "log-loss",
    SVC,
    three.X,
    three.y,
    (y, _, { probabilities }) => mean(y.map((c, row) => -Math.log(probabilities[row][c]))),
  ],
  ["mae", SVR, two.X, two.values, (y, p) => mean(y.map((value, row) => Math.abs(value - p[row])))],
];

describe.each(SCORINGS)("%s (%#)", (scoring, estimator, X, y, definition) => {
  test("follows its definition, which may be given as a function", async () => {
    const held = await crossValidate(estimator, X, y, { folds, scoring });
    const byHand = range(3).map((fold) =>
      definition(inFold(y, fold), inFold(held.predictions, fold), {
        classScores: inFold(held.classScores, fold),
        probabilities: inFold(held.probabilities, fold),
      }),
    );
    expectClose(held.scores, byHand, 1e-12);
    const options = { folds, scoring: definition, probability: scoring === "log-loss" || undefined };
    expectClose((await crossValidate(estimator, X, y, options)).scores, byHand, 1e-12);
  });

  // Repeated rows fall into other calibration folds.
  if (scoring === "log-loss") return;
  test("counts a weight of 2 as the row twice, and 0 as none", async () => {
    const sampleWeight = range(90).map((row) => [1, 2, 0, 1, 3][row % 5]);
    const repeated = (list) => list.flatMap((item, row) => range(sampleWeight[row]).map(() => item));
    const options = { scoring, tol: 1e-9 };
    const weighted = await crossValidate(estimator, X, y, { ...options, folds, sampleWeight });
    const plain = await crossValidate(estimator, repeated(X), repeated(y), {
      ...options,
      folds: repeated(folds),
    });
    expectClose(weighted.scores, plain.scores);
  });
});

test.each([false, true])(
  "held-out scores are those of each fold's model (probability: %s)",
  async (probability) => {
    const options = { probability, classWeight: { 1: 3 }, tol: 1e-9 };
    const held = await crossValidate(SVC, three.X, three.y, { folds, ...options });
    const rest = (list) => list.filter((_, row) => folds[row] !== 0);
    const model = await SVC.fit(rest(three.X), rest(three.y), options);
    expectClose(inFold(held.classScores, 0).flat(), model.classScores(inFold(three.X, 0)).flat());
    expect([held.classes, held.classScores.map(argmax)]).toEqual([[0, 1, 2], held.predictions]);
    if (probability)
      expectClose(inFold(held.probabilities, 0).flat(), model.predictProba(inFold(three.X, 0)).flat());
    else expect(held).not.toHaveProperty("probabilities");
  },
);

test("where a fold lacks a class, the area is that of all rows", async () => {
  const y = range(90).map((row) => Number(row === 0 || row === 6));
  const { score, scores, classScores } = await crossValidate(SVC, two.X, y, { folds, scoring: "roc-auc" });
  expect([scores[2], score]).toEqual([NaN, areaOf(y, classScores, 1)]);
});

test("a scoring that does not apply is refused", async () => {
  const attempt = (options) => () => gridSearch(SVC, three.X, three.y, { grid: { C: [1] }, ...options });
  await expectError(attempt({ scoring: "f1" }), { option: "scoring" }, /f1-macro/);
  await expectError(attempt({ scoring: "log-loss", probability: false }), { option: "probability" });
  await expectError(attempt({ scoring: async () => 1 }), { option: "scoring" }, /a promise/);
  await expectError(attempt({ scoring: () => NaN }), { option: "scoring" }, /NaN/);
});

test("with probabilities, each cell has the scores of a calibrated model", async () => {
  const y = two.y.map((label, row) => label * Number(row % 3 === 0));
  const options = { scoring: "balanced-accuracy", probability: true, tol: 1e-9 };
  const grid = { C: [100, 1], classWeight: [undefined, "balanced"] };
  const { results } = await gridSearch(SVC, two.X, y, { ...options, grid });
  for (const { params, scores } of results)
    expect(scores).toEqual((await crossValidate(SVC, two.X, y, { ...options, ...params })).scores);
  const byVotes = await gridSearch(SVC, two.X, y, { ...options, grid, probability: false });
  expect(byVotes.results.map(({ score }) => score)).not.toEqual(results.map(({ score }) => score));
});

test("a best cell that cannot be fitted on all rows gives way to the next", async () => {
  // Each fold alone can be separated, and the two together cannot.
  const [X, y] = [column(0, 1, 4, 5), [0, 1, 0, 1]];
  const options = { kernel: "linear", folds: [0, 0, 1, 1], scoring: () => 1, grid: { C: [Infinity, 1] } };
  const { best, results, model } = await gridSearch(SVC, X, y, options);
  expect(results[0]).toMatchObject({ score: NaN, scores: [1, 1], error: { code: "not-separable" } });
  expect([best, model.params.C]).toEqual([results[1], 1]);
});

describe("the default grid", () => {
  test("widens past an edge that holds the best cell, and fits no cell twice", async () => {
    const X = column(...range(400).map((row) => row / 400));
    const y = X.map(([x]) => Math.sin(70 * x));
    const [grids, heard, reports] = [[], [], []];
    const { best, results } = await gridSearch(SVR, X, y, {
      C: 10,
      onGrid: (grid) => grids.push(grid.gamma),
      onResult: (result) => heard.push(result),
      onProgress: ({ fraction }) => reports.push(fraction),
    });
    expect(best.params.gamma).toBeGreaterThan(grids[0].at(-1));
    expect(best.score).toBeGreaterThan(0.9);
    expect(results.map(({ params }) => params.gamma)).toEqual(grids.at(-1));
    expect(heard).toHaveLength(results.length);
    expect([reports, reports.indexOf(1) > reports.length - 4]).toEqual([
      reports.toSorted((a, b) => a - b),
      true,
    ]);
  });

  test("does not widen over a plateau", async () => {
    const { X, y } = clouds(40, { apart: 30 });
    expect((await gridSearch(SVC, X, y, { kernel: "linear" })).results).toHaveLength(8);
  });

  test.each([2 ** -20, 2 ** 20])("tunes a target in units of %d as it does in units of 1", async (unit) => {
    const search = (y) => gridSearch(SVR, two.X, y, { gamma: 0.5 });
    const scaled = await search(two.values.map((value) => value * unit));
    expectClose(scaled.best.score, (await search(two.values)).best.score, 0.01);
  });

  test.each([0.5, 0.1])("has a nu that can be fitted on pure noise, with a class of %d", async (share) => {
    for (const seed of range(5)) {
      const random = randomOf(seed);
      const { X } = clouds(200, { apart: 0, seed: seed + 50 });
      const { model } = await gridSearch(
        NuSVC,
        X,
        X.map(() => random() < share),
        { kernel: "linear" },
      );
      expect(model.summary.status).toBe("optimal");
    }
  });
});

describe("a default epsilon that swallows y", () => {
  const X = column(...range(200).map((row) => row / 30));

  test.each([0.02, 1e-5])("is refused at a size of %d, with values that will do", async (size) => {
    const y = X.map(([x]) => 1 + size * Math.sin(x));
    const { remedy } = await expectError(() => SVR.fit(X, y), { code: "invalid-option", option: "epsilon" });
    const suggested = Object.fromEntries(
      [...remedy.matchAll(/(\w+): ([\d.e-]*\d)/g)].map(([, name, value]) => [name, Number(value)]),
    );
    expect((await SVR.fit(X, y, suggested)).score(X, y)).toBeGreaterThan(0.95);
    await expectError(() => crossValidate(SVR, X, y), { option: "epsilon" });
    await expectError(() => gridSearch(SVR, X, y, { grid: { C: [1] } }), { option: "epsilon" });
  });

  test("is taken if it was chosen, or if y is constant", async () => {
    expect((await SVR.fit(column(0, 1), [0, 0.01], { epsilon: 0.1 })).support).toEqual([]);
    expectClose((await SVR.fit(column(0, 1), [3, 3])).predict([[5]]), [3]);
  });
});

test("the default axis of nu ends just under the largest that the most uneven pair allows", async () => {
  const y = range(100).map((row) => (row < 10 ? 0 : row < 40 ? 1 : 2));
  const { results } = await gridSearch(NuSVC, column(...range(100)), y, { kernel: "linear" });
  expect(Math.max(...results.map(({ params }) => params.nu))).toBeCloseTo((0.99 * 20) / 70, 3);
});

test("one outlier in y does not widen the default search's epsilon over all other rows", async () => {
  const X = range(100).map((row) => [row / 100]);
  const y = X.map(([x]) => 100 + 40 * x);
  const { model } = await gridSearch(SVR, X, y.with(50, 9999), { kernel: "linear" });
  expect(model.score(X, y)).toBeGreaterThan(0.9);
});

test("nor is a peak above a flat target taken for outliers", async () => {
  const X = range(200).map((row) => [row / 200]);
  const y = X.map((_, row) => (row > 185 ? 5 * (row - 185) : 0.3 + 1e-16 * (row % 2)));
  expect((await gridSearch(SVR, X, y, { scaling: "standard" })).model.score(X, y)).toBeGreaterThan(0.95);
});
