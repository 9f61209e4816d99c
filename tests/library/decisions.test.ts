import { describe, expect, test } from "vitest";
import {
  classificationReport,
  confusionMatrix,
  crossValidate,
  gridSearch,
  LinearSVC,
  LinearSVR,
  loadModel,
  NuSVC,
  NuSVR,
  OneClassSVM,
  SVC,
  SVR,
} from "widemargin";
import { loadModel as loadLight } from "widemargin/predict";
import { clouds, expectClose, expectError, randomOf, range, sum } from "./helpers.ts";
import { tickets } from "./texts.ts";

const mean = (values) => sum(values) / values.length;
const DRAWS = 30;

/** The mean of a rate over fresh training rows, each tried on fresh rows of its own. */
async function overDraws(rateOf) {
  const rates = [];
  for (const draw of range(DRAWS)) rates.push(await rateOf(2 * draw, 2 * draw + 1));
  return mean(rates);
}

/** One row in five is positive, in random order. */
function rare(rows, seed, apart = 1.2) {
  const random = randomOf(seed + 1000);
  const y = range(rows).map(() => random() < 0.2);
  return {
    X: clouds(rows, { columns: 3, apart: 0, seed }).X.map((x, row) => x.map((cell) => cell + apart * y[row])),
    y,
  };
}

const recallOf = (found, y) => mean(found.filter((_, row) => y[row]));
const precisionOf = (found, y) => mean(y.filter((_, row) => found[row]));

describe("each rate holds on new rows", () => {
  test.each([
    [SVC, {}],
    [NuSVC, {}],
    [LinearSVC, {}],
    [SVC, { probability: true }],
    [SVC, { maxSupportVectors: 10 }],
  ])("the recall of %o under %j", async (estimator, options) => {
    const recall = await overDraws(async (first, second) => {
      const [{ X, y }, later] = [rare(400, first), rare(1500, second)];
      return recallOf(
        (await estimator.fit(X, y, { ...options, threshold: { recall: 0.8 } })).predict(later.X),
        later.y,
      );
    });
    expectClose(recall, 0.815, 0.03);
  });

  test.each([SVC, LinearSVC])("the precision of %o", async (estimator) => {
    const precision = await overDraws(async (first, second) => {
      const [{ X, y }, later] = [rare(600, first, 1.6), rare(2000, second, 1.6)];
      return precisionOf(
        (await estimator.fit(X, y, { threshold: { precision: 0.75 } })).predict(later.X),
        later.y,
      );
    });
    expectClose(precision, 0.76, 0.03);
  });

  test.each([{}, { maxWeights: 60 }])("the recall of each tag of some texts, under %j", async (options) => {
    const recall = await overDraws(async (first, second) => {
      const [{ texts, tags }, later] = [first, second].map((seed) =>
        tickets(300, { seed, most: 2, noise: 0.6 }),
      );
      const found = (await LinearSVC.fit(texts, tags, { ...options, threshold: { recall: 0.8 } })).predict(
        later.texts,
      );
      return recallOf(
        found.map((own) => own.includes("login")),
        later.tags.map((own) => own.includes("login")),
      );
    });
    expectClose(recall, 0.81, 0.03);
  });

  test.each([
    [SVC, 2, false],
    [SVC, 4, false],
    [SVC, 4, true],
    [LinearSVC, 2, true],
    [LinearSVC, 4, false],
  ])(
    "the share that %o rejects of %i classes, with probability %s",
    async (estimator, classes, probability) => {
      const share = await overDraws(async (first, second) => {
        const [{ X, y }, later] = [
          clouds(300, { classes, seed: first }),
          clouds(1000, { classes, seed: second }),
        ];
        const model = await estimator.fit(X, y, { reject: 0.1, probability });
        const [found, tops] = [
          model.predict(later.X),
          model.classScores(later.X).map((row) => Math.max(...row)),
        ];
        expect(Math.max(...tops.filter((_, row) => found[row] === null))).toBeLessThan(
          Math.min(...tops.filter((_, row) => found[row] !== null)),
        );
        return mean(found.map((label) => label === null));
      });
      expectClose(share, 0.095, 0.02);
    },
  );

  test.each([
    {},
    { nu: 0.01 },
    { nu: 0.05, gamma: 1 },
    { nu: 0.2, gamma: 0.01 },
    { nu: 0.5, folds: { forward: 4 } },
  ])("the false alarms of one class under %j", async (options) => {
    const share = await overDraws(async (first, second) => {
      const [{ X }, later] = [
        clouds(400, { columns: 5, apart: 0, seed: first }),
        clouds(1500, { columns: 5, apart: 0, seed: second }),
      ];
      const model = await OneClassSVM.fit(X, { ...options, falseAlarms: 0.05 });
      expect(model.predict([Array(5).fill(30)])).toEqual([-1]);
      return mean(model.predict(later.X).map((label) => label < 0));
    });
    expectClose(share, 0.045, 0.015);
  });

  test.each([SVR, NuSVR, LinearSVR])("the coverage of %o", async (estimator) => {
    const coverage = await overDraws(async (first, second) => {
      const [{ X, values }, later] = [clouds(200, { seed: first }), clouds(1000, { seed: second })];
      const intervals = (await estimator.fit(X, values, { coverage: 0.9 })).predictInterval(later.X);
      return mean(intervals.map(([low, high], row) => low <= later.values[row] && later.values[row] <= high));
    });
    expectClose(coverage, 0.91, 0.02);
  });

  test("of new groups, where rows of a group are alike", async () => {
    const people = (count, seed) => {
      const { X, values } = clouds(count, { columns: 4, seed });
      const groups = range(5 * count).map((row) => row % count);
      return { groups, X: groups.map((group) => X[group]), values: groups.map((group) => values[group]) };
    };
    const coverageBy = (foldsOf) =>
      overDraws(async (first, second) => {
        const [{ X, values, groups }, later] = [people(60, first), people(200, second)];
        const intervals = (
          await SVR.fit(X, values, { C: 100, epsilon: 0.01, coverage: 0.9, folds: foldsOf(groups) })
        ).predictInterval(later.X);
        return mean(
          intervals.map(([low, high], row) => low <= later.values[row] && later.values[row] <= high),
        );
      });
    expectClose(await coverageBy((groups) => ({ groups })), 0.91, 0.035);
    expect(await coverageBy(() => 5)).toBeLessThan(0.3);
  });
});

describe.each([
  [SVC, { threshold: { recall: 0.9 } }],
  [LinearSVC, { threshold: "f1" }],
  [SVC, { reject: 0.2 }],
  [LinearSVC, { reject: 0.2, probability: true }],
])("%o under %j", (estimator, options) => {
  const [{ X, y }, later] = [rare(300, 1), rare(300, 2)];

  test("decides alike from each file and entry, and leaves f as it was", async () => {
    const model = await estimator.fit(X, y, options);
    const expected = model.predict(later.X);
    for (const other of [
      await loadModel(JSON.stringify(model)),
      await loadModel(model.toBytes()),
      await loadLight(model.toBytes()),
    ])
      expect([other.predict(later.X), other.params]).toEqual([expected, model.params]);
    expect(await model.predictAsync(later.X)).toEqual(expected);
    const plain = await estimator.fit(X, y, {
      probability: options.probability,
      classWeight: model.params.classWeight,
    });
    expect(model.decisionFunction(later.X)).toEqual(plain.decisionFunction(later.X));
    expect(plain.predict(later.X)).not.toEqual(expected);
    await expectError(
      () => (model.toLiblinear ? model.toLiblinear() : model.toLibsvm()),
      { code: "unsupported" },
      /cut-off/,
    );
  });

  test("is learnt inside each fold", async () => {
    const folds = X.map((_, row) => row % 3);
    const { predictions, scores } = await crossValidate(estimator, X, y, { ...options, folds });
    const [train, test] = [(_, row) => folds[row] !== 2, (_, row) => folds[row] === 2];
    const model = await estimator.fit(X.filter(train), y.filter(train), options);
    expect(predictions.filter(test)).toEqual(model.predict(X.filter(test)));
    expect(scores[2]).toBe(model.score(X.filter(test), y.filter(test)));
  });
});

test("false alarms and intervals are kept in each file", async () => {
  const { X, values } = clouds(200);
  const [detector, regressor] = [
    await OneClassSVM.fit(X, { falseAlarms: 0.05 }),
    await SVR.fit(X, values, { coverage: 0.8 }),
  ];
  expect(detector.predict(X)).toEqual(
    [...detector.decisionFunction(X)].map((f) => (f >= detector.cutoffs[0] ? 1 : -1)),
  );
  for (const reopen of [(model) => loadModel(JSON.stringify(model)), (model) => loadLight(model.toBytes())]) {
    expect((await reopen(detector)).predict(X)).toEqual(detector.predict(X));
    expect((await reopen(regressor)).predictInterval(X)).toEqual(regressor.predictInterval(X));
  }
  await expectError(() => detector.toLibsvm(), { code: "unsupported" });
  await expectError(
    async () => (await SVR.fit(X, values)).predictInterval(X),
    { code: "unsupported" },
    /coverage/,
  );
  await expectError(
    () => loadModel({ ...detector.toJSON(), cutoffs: [] }),
    { code: "invalid-model" },
    /cutoffs/,
  );
});

test("a threshold weighs the classes equally, unless it is told how", async () => {
  const { X, y } = rare(200, 1);
  expect((await SVC.fit(X, y, { threshold: "f1" })).params.classWeight).toBe("balanced");
  expect((await SVC.fit(X, y, { threshold: "f1", classWeight: { true: 2 } })).params.classWeight).toEqual({
    true: 2,
  });
});

test("a precision that cannot be reached names the best that can", async () => {
  const { X, y } = rare(800, 1, 0.3);
  const { limit } = await expectError(() => LinearSVC.fit(X, y, { threshold: { precision: 0.95 } }), {
    code: "invalid-option",
    option: "threshold",
  });
  expect(limit).toBeGreaterThan(0.2);
  await LinearSVC.fit(X, y, { threshold: { precision: limit } });
  await expectError(() => LinearSVC.fit(X, y, { threshold: { precision: limit + 2e-4 } }), { limit });
  const apart = rare(100, 1, 10);
  expect((await LinearSVC.fit(apart.X, apart.y, { threshold: { precision: 1 } })).predict(apart.X)).toEqual(
    apart.y,
  );
});

test("in a search, such a cell has the error, and the others go on", async () => {
  const { X, y } = rare(600, 1, 2);
  const { results, best } = await gridSearch(SVC, X, y, {
    threshold: { precision: 0.9 },
    grid: { gamma: [1e4, 0.1] },
  });
  expect([results[0].error.option, best.params]).toEqual(["threshold", { gamma: 0.1 }]);
});

test("too few rows for a rate are refused with the number that is needed", async () => {
  const tooFew = (limit) => ({ code: "invalid-data", limit });
  const { X, y, values } = clouds(99);
  await OneClassSVM.fit(X, { falseAlarms: 0.01 });
  await expectError(
    () => OneClassSVM.fit(X.slice(1), { falseAlarms: 0.01 }),
    tooFew(99),
    /at least 99 .* there are 98/,
  );
  await expectError(() => SVR.fit(X.slice(0, 8), values.slice(0, 8), { coverage: 0.9 }), tooFew(9));
  await expectError(() => SVC.fit(X.slice(0, 18), y.slice(0, 18), { reject: 0.05 }), tooFew(19));
  await expectError(
    () => SVC.fit(X, y, { threshold: { recall: 0.99 } }),
    tooFew(99),
    /rows of 1, and there are 49/,
  );
});

test.each([SVC, LinearSVC])(
  "%o rejects by probabilities where classes are tiny, or late",
  async (estimator) => {
    const random = randomOf(1);
    const near = (label) => range(20).map((column) => 0.2 * random() + Number(column === label));
    const tiny = range(60).map((row) => row % 20);
    const model = await estimator.fit(tiny.map(near), tiny, { reject: 0.1, probability: true });
    expect(model.predict([near(3), near(-1)])).toEqual([3, null]);
    const late = range(200).map((row) => (row > 170 ? 2 : row % 2));
    const timed = await estimator.fit(late.map(near), late, {
      reject: 0.1,
      probability: true,
      folds: { forward: 3 },
    });
    expect(timed.predict([near(1), near(-1)])).toEqual([1, null]);
  },
);

test("a rule that does not apply is refused", async () => {
  const { X, y, values } = clouds(60, { classes: 3 });
  await expectError(() => SVC.fit(X, y, { threshold: "f1" }), { option: "threshold" }, /two classes/);
  await expectError(() => SVC.fit(X, y, { threshold: "f1", reject: 0.1 }), { option: "reject" });
  for (const threshold of [0.5, {}, { recall: 80 }, { recall: 0.8, precision: 0.8 }, { accuracy: 0.8 }])
    await expectError(() => SVC.fit(X, y.map(Boolean), { threshold }), { option: "threshold" });
  for (const coverage of [0, 1, 90, NaN])
    await expectError(() => SVR.fit(X, values, { coverage }), { option: "coverage" });
  await expectError(() => SVC.fit(X, y, { coverage: 0.9 }), { option: "coverage" });
});

test("the metrics count null as wrong", () => {
  const [truth, found] = [
    ["a", "a", "b", "b"],
    ["a", null, "b", "a"],
  ];
  expect(confusionMatrix(truth, found)).toEqual([
    [1, 0],
    [1, 1],
  ]);
  expect(classificationReport(truth, found)).toMatchObject({
    accuracy: 0.5,
    classes: [{ recall: 0.5 }, { precision: 1 }],
  });
});

test("a kernel fit starts from a model of its first rows", async () => {
  const { X, y } = clouds(900, { classes: 3 });
  const warmStart = await SVC.fit(X.slice(0, 890), y.slice(0, 890), { C: 10, gamma: 1 });
  const [cold, warm] = [
    await SVC.fit(X, y, { C: 10, gamma: 1 }),
    await SVC.fit(X, y, { C: 10, gamma: 1, warmStart }),
  ];
  expect([warm.summary.status, warm.summary.iterations < cold.summary.iterations]).toEqual(["optimal", true]);
  expectClose(warm.pair(0, 1).decisionFunction(X), cold.pair(0, 1).decisionFunction(X), 0.02);
  await expectError(() => SVC.fit(X.slice(0, 800), y.slice(0, 800), { warmStart }), { option: "warmStart" });
});

test("with falseAlarms alone, faults just off a thin cloud are caught", async () => {
  const random = randomOf(1);
  const noise = () => random() + random() + random() - 1.5;
  const readings = (count, fault) =>
    range(count)
      .map(noise)
      .map((load) => [load, load + 0.25 * noise() + fault, noise()]);
  const [X, faults] = [readings(2000, 0), readings(500, 0.8)];
  const caught = async (options) =>
    mean((await OneClassSVM.fit(X, { falseAlarms: 0.01, ...options })).predict(faults).map((y) => y < 0));
  expect(await caught({})).toBeGreaterThan(0.9);
  expect(await caught({ nu: 0.5 })).toBeLessThan(0.5);
  expect((await OneClassSVM.fit(X, { falseAlarms: 0.2 })).params.nu).toBe(0.2);
});

test.each([3, 8])(
  "tags of %i texts that a budget leaves with no weight go to no other text",
  async (rare) => {
    const rows = range(400).map((i) => [`w${i % 4} v${i % 4}${i % 5} n${i % 37}`, [`t${i % 4}`]]);
    for (const tag of range(3))
      for (const i of range(rare)) rows.push([`w0 v0${i % 5} once${tag}${i}`, ["t0", `rare${tag}`]]);
    const [texts, tags] = [0, 1].map((part) => rows.map((row) => row[part]));
    for (const options of [{ threshold: "f1" }, { classWeight: "balanced" }]) {
      const model = await LinearSVC.fit(texts, tags, { maxWeights: 4, ...options });
      expect(
        model
          .predict(["", "w1 n3", "w2"])
          .flat()
          .filter((tag) => tag.startsWith("rare")),
      ).toEqual([]);
    }
  },
);

test("a recall holds under a small C, where f grows with the rows that a fold has", async () => {
  const recall = await overDraws(async (first, second) => {
    const [{ X, y }, fresh] = [rare(600, first), rare(1000, second)];
    const model = await SVC.fit(X, y, { C: 0.01, folds: { forward: 5 }, threshold: { recall: 0.95 } });
    return recallOf(model.predict(fresh.X), fresh.y);
  });
  expect(recall).toBeGreaterThan(0.935);
});

test("a search's model holds out together the rows that share a fold number", async () => {
  const people = rare(60, 1);
  const [X, y] = [people.X, people.y].map((list) => list.flatMap((one) => Array(5).fill(one)));
  const options = { folds: y.map((_, row) => Math.floor(row / 5) % 5), threshold: { recall: 0.9 } };
  const { model } = await gridSearch(SVC, X, y, { ...options, grid: { C: [10] } });
  expectClose(model.cutoffs, (await SVC.fit(X, y, { ...options, C: 10 })).cutoffs);
});

test("with two groups, a fold still calibrates on rows that it holds out", async () => {
  const { X, y } = rare(200, 1, 0);
  const options = { C: 100, gamma: 5, scoring: "log-loss", folds: { groups: y.map((_, row) => row < 100) } };
  const { score, baseline } = await crossValidate(SVC, X, y, options);
  expect(score).toBeLessThan(1.1 * baseline);
});

test("a gamma under which nothing could be flagged is refused", async () => {
  const { X } = clouds(300, { columns: 20, apart: 0 });
  const detectorAt = (gamma) => OneClassSVM.fit(X, { scaling: "standard", gamma, falseAlarms: 0.01 });
  await expectError(
    () => detectorAt(3),
    { code: "invalid-option", option: "gamma" },
    /nothing could be flagged/,
  );
  expect((await detectorAt(0.5)).predict([Array(20).fill(1e6)])).toEqual([-1]);
});

test("folds of one class raise no score of a model that flags nobody, and lower no baseline", async () => {
  const { X, y } = rare(40, 1, 0);
  const tryBy = (scoring) => crossValidate(SVC, X, y, { C: 1e-3, folds: 40, scoring });
  expect(await tryBy("balanced-accuracy")).toMatchObject({ score: 0.5, baseline: 0.5 });
  expect((await tryBy("f1-macro")).score).toBeLessThan(0.5);
  expect((await tryBy("roc-auc")).baseline).toBe(0.5);
});

test("a recall holds in every draw where many rows score alike", async () => {
  const flags = (rows, seed) => {
    const { X, y } = rare(rows, seed);
    return { X: X.map((x) => x.slice(0, 2).map((cell) => Number(cell > 0.6))), y };
  };
  const fresh = flags(4000, 999);
  for (const seed of range(20)) {
    const { X, y } = flags(1000, seed);
    const model = await LinearSVC.fit(X, y, { threshold: { recall: 0.85 } });
    expect(recallOf(model.predict(fresh.X), fresh.y)).toBeGreaterThan(0.85);
  }
});

test.each([
  ["a small C", { C: 1e-3, loss: "hinge" }],
  ["weights that sum to 1", { C: 1000, sampleWeight: Array(1000).fill(1e-3) }],
])("probabilities add up to the true share under %s", async (_, options) => {
  const { X, y } = rare(1000, 1);
  const model = await LinearSVC.fit(X, y, { ...options, probability: true });
  expect(Math.abs(mean(model.predictProba(X).map(([, chance]) => chance)) - mean(y))).toBeLessThan(0.02);
});
