import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  crossValidate,
  gridSearch,
  LinearSVC,
  LinearSVR,
  OneClassSVM,
  SVC,
  SVR,
  trainTestSplit,
} from "widemargin";
import { clouds, expectClose, expectError, randomOf, range, sum } from "./helpers.ts";

/** The rows that each fold tests, seen through a y that is the row's number. */
async function testsOf(rows, options) {
  const tests = [];
  const scoring = (truth) => tests.push(truth);
  const { scores } = await crossValidate(
    LinearSVR,
    range(rows).map((row) => [row % 3]),
    range(rows),
    { ...options, scoring },
  );
  return tests.slice(0, scores.length);
}

describe.each([SVR, LinearSVR])("%o", (estimator) => {
  const { X, values } = clouds(103);
  const fitOn = (rows) =>
    estimator.fit(
      rows.map((row) => X[row]),
      rows.map((row) => values[row]),
      { tol: 1e-7, scaling: "standard" },
    );
  const options = { tol: 1e-7, scaling: "standard" };

  test("is tried on each run of rows by a model of those before the gap", async () => {
    const { predictions, scores } = await crossValidate(estimator, X, values, {
      ...options,
      folds: { forward: 4, gap: 3 },
    });
    expect([scores.length, predictions.slice(0, 23)]).toEqual([4, Array(23).fill(null)]);
    for (const start of [23, 43, 63, 83])
      expectClose(
        predictions.slice(start, start + 20),
        (await fitOn(range(start - 3))).predict(X.slice(start, start + 20)),
        1e-2,
      );
  });

  test("follows a list of folds, in which a row may be trained on twice", async () => {
    const folds = [
      { train: [...range(40), ...range(10)], test: [90, 50, 70] },
      { train: Int32Array.from(range(60)), test: [70, 71] },
    ];
    const { predictions } = await crossValidate(estimator, X, values, { ...options, folds });
    expect(range(103).filter((row) => predictions[row] !== null)).toEqual([50, 70, 71, 90]);
    expectClose(
      [predictions[50], predictions[90]],
      (await fitOn(folds[0].train)).predict([X[50], X[90]]),
      1e-2,
    );
    expectClose(predictions.slice(70, 72), (await fitOn(range(60))).predict(X.slice(70, 72)), 1e-2);
  });
});

test("every row is tested once, with all of its group, and no fold is empty", async () => {
  const holds = async (groups, count, seed) => {
    fc.pre(new Set(groups).size > 1);
    const tests = await testsOf(groups.length, { folds: { groups, count }, seed });
    expect([tests.length, tests.flat().sort((a, b) => a - b)]).toEqual([
      Math.min(count, new Set(groups).size),
      range(groups.length),
    ]);
    expect(sum(tests.map((rows) => new Set(rows.map((row) => groups[row])).size))).toBe(new Set(groups).size);
  };
  const groups = fc.array(fc.constantFrom(..."aaabbcdefghij"), { minLength: 4, maxLength: 60, size: "max" });
  await fc.assert(fc.asyncProperty(groups, fc.integer({ min: 2, max: 6 }), fc.nat(), holds), {
    seed: 1,
    numRuns: 60,
  });
});

test("a split by groups keeps each class's share, and each seed gives another", () => {
  const random = randomOf(1);
  const groups = range(3000).map(() => Math.floor(150 * random() ** 2));
  const y = groups.map((group) => (group % 10 === 3 && random() < 0.6 ? "rare" : ["a", "b"][group % 2]));
  const splits = range(20).map((seed) =>
    trainTestSplit(
      groups.map((group) => [group]),
      y,
      { groups, seed },
    ),
  );
  for (const { train, test } of splits) {
    expect(train.X.flat().filter((group) => test.X.flat().includes(group))).toEqual([]);
    for (const label of ["a", "b", "rare"])
      expectClose(
        test.y.filter((own) => own === label).length / y.filter((own) => own === label).length,
        0.25,
        0.03,
      );
  }
  expect(new Set(splits.map(({ test }) => `${test.rows}`)).size).toBe(20);
});

test("two groups of a rare class go one to each side", () => {
  const [groups, y] = [range(200).map((row) => row % 20), range(200).map((row) => row % 20 < 2)];
  for (const seed of range(30)) {
    const { train, test } = trainTestSplit(
      groups.map((group) => [group]),
      y,
      { groups, seed, testSize: 0.2 },
    );
    expect([train.y.includes(true), test.y.includes(true), test.y.length]).toEqual([true, true, 40]);
  }
});

test("many small classes do not upset the sizes of the parts", async () => {
  const X = range(200).map((row) => [row]);
  for (const [classRows, groupRows] of [
    [4, 4],
    [2, 1],
    [8, 4],
  ]) {
    const [y, groups] = [classRows, groupRows].map((size) => X.map(([row]) => `k${Math.floor(row / size)}`));
    expectClose(trainTestSplit(X, y, { groups, testSize: 0.2 }).test.rows.length, 40, groupRows);
    const { scores } = await crossValidate(LinearSVC, X, y, {
      folds: { groups },
      scoring: ({ length }) => length,
    });
    expectClose(scores, Array(5).fill(40), groupRows);
  }
});

test("without shuffling, the last rows are tested", async () => {
  const { X, y } = clouds(10);
  expect(trainTestSplit(X, y, { shuffle: false, testSize: 0.3 }).test.rows).toEqual([7, 8, 9]);
  await expectError(() => trainTestSplit(X, y, { shuffle: false, stratify: true }), { option: "shuffle" });
});

test("a fit inside a search keeps time and groups apart too", async () => {
  const { X, y } = clouds(240);
  const { probabilities, predictions } = await crossValidate(SVC, X, y, {
    probability: true,
    folds: { forward: 3 },
  });
  const model = await SVC.fit(X.slice(0, 180), y.slice(0, 180), { probability: true, folds: { forward: 3 } });
  expectClose(probabilities.slice(180).flat(), model.predictProba(X.slice(180)).flat(), 1e-3);
  expect([predictions[0], probabilities[0]]).toEqual([null, [NaN, NaN]]);

  // Each group's label is chance, and its rows are twins.
  const [random, groups] = [randomOf(1), range(240).map((row) => row % 60)];
  const labels = range(60).map(() => random() < 0.5);
  const options = { C: 100, gamma: 30, probability: true, scoring: "log-loss", folds: { groups } };
  const { score, baseline } = await crossValidate(
    SVC,
    groups.map((group) => X[group]),
    groups.map((group) => labels[group]),
    options,
  );
  expectClose(score, baseline, 0.2);
});

test("folds that cannot be followed are refused", async () => {
  const { X, y } = clouds(12);
  const bad = [
    { forward: 0 },
    { forward: 12 },
    { forward: 3, gap: 3 },
    { forward: 2, groups: y },
    { groups: Array(12).fill(1) },
    {},
    [],
    [{ train: [0, 1] }],
    [{ train: [0, 1], test: [1] }],
    [{ train: [0, 1], test: [12] }],
  ];
  for (const folds of bad) {
    await expectError(() => crossValidate(SVC, X, y, { folds }), { code: "invalid-option", option: "folds" });
    await expectError(() => SVC.fit(X, y, { folds, probability: true }), {
      code: "invalid-option",
      option: "folds",
    });
  }
  await expectError(
    () => crossValidate(SVC, X, y, { folds: { groups: [1, 2] } }),
    { code: "invalid-data" },
    /groups has length 2/,
  );
});

describe("the baseline", () => {
  const { X, values } = clouds(200);
  const y = X.map((_, row) => row % 10 === 0);

  test.each([
    ["accuracy", 0.9],
    ["balanced-accuracy", 0.5],
    ["f1", 2 / 11],
    ["roc-auc", 0.5],
    ["average-precision", 0.1],
    ["log-loss", -0.1 * Math.log(0.1) - 0.9 * Math.log(0.9)],
  ])("under %s is %f", async (scoring, expected) =>
    expectClose((await crossValidate(LinearSVC, X, y, { scoring })).baseline, expected),
  );

  test("of a quantity comes from each fold's own training rows", async () => {
    const folds = [{ train: [0, 1, 2], test: [3, 4] }];
    const baselineBy = async (scoring) =>
      (await crossValidate(SVR, X.slice(0, 5), [0, 1, 8, 5, 7], { folds, scoring })).baseline;
    expect([await baselineBy("mse"), await baselineBy("mae"), await baselineBy("r2")]).toEqual([10, 5, -9]);
    expect((await gridSearch(SVR, X, values, { grid: { C: [1] } })).baseline).toBeLessThan(0);
  });
});

describe("a default search that cannot beat it", () => {
  const random = randomOf(1);
  const y = range(600).map(() => random() < 0.08);
  const X = clouds(600, { apart: 0 }).X.map((x, row) => x.map((cell) => cell + 0.8 * y[row]));

  test.each([SVC, LinearSVC])("is made again with balanced weights by %o", async (estimator) => {
    const fractions = [];
    const { rebalanced, baseline, best, results, model } = await gridSearch(estimator, X, y, {
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    expect([rebalanced, baseline, best.params.classWeight, fractions.at(-1)]).toEqual([
      true,
      0.5,
      "balanced",
      1,
    ]);
    expect(results.every(({ params }) => params.classWeight)).toBe(true);
    expectClose(
      best.score,
      (await crossValidate(estimator, X, y, { ...best.params, scoring: "balanced-accuracy" })).score,
      0.015,
    );
    expect(sum(model.predict(X.filter((_, row) => y[row]))) / sum(y)).toBeGreaterThan(0.5);
  });

  test.each([{ scoring: "accuracy" }, { grid: { C: [1] } }, { classWeight: { true: 1 } }])(
    "is left alone under %j",
    async (options) => expect((await gridSearch(LinearSVC, X, y, options)).rebalanced).toBe(false),
  );

  test("is not one that does", async () => {
    const easy = clouds(200);
    expect(await gridSearch(LinearSVC, easy.X, easy.y)).toMatchObject({ rebalanced: false, baseline: 0.5 });
  });
});

describe("one class", () => {
  const { X: ordinary } = clouds(300, { apart: 0 });
  const anomalies = range(20).map((at) => [4 * Math.sin(at), 4 * Math.cos(at)]);
  const [X, y] = [
    [...anomalies, ...ordinary],
    [...anomalies.map(() => -1), ...ordinary.map(() => 1)],
  ];

  test.each([{ nu: 0.1 }, { falseAlarms: 0.05 }])(
    "is fitted on each fold's ordinary rows under %j",
    async (options) => {
      const folds = X.map((_, row) => row % 2);
      const { predictions, classes } = await crossValidate(OneClassSVM, X, y, { ...options, folds });
      const model = await OneClassSVM.fit(
        X.filter((_, row) => folds[row] && y[row] > 0),
        options,
      );
      expect([classes, predictions.filter((_, row) => !folds[row])]).toEqual([
        [-1, 1],
        model.predict(X.filter((_, row) => !folds[row])),
      ]);
    },
  );

  test("is tuned to tell its anomalies", async () => {
    const { best, baseline, model } = await gridSearch(OneClassSVM, X, y);
    expect([baseline, best.score > 0.97, model.support.every((row) => y[row] > 0)]).toEqual([
      0.5,
      true,
      true,
    ]);
    expect(model.predict(anomalies)).toEqual(anomalies.map(() => -1));
    expect((await crossValidate(OneClassSVM, X, y, { scoring: "roc-auc" })).score).toBeGreaterThan(0.99);
    await expectError(() => gridSearch(OneClassSVM, ordinary, y.slice(20)), { code: "single-class" });
  });
});
