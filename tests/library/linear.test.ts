import { describe, expect, test } from "vitest";
import { crossValidate, gridSearch, LinearSVC, LinearSVR, loadModel, SVC } from "widemargin";
import {
  argmax,
  clouds,
  column,
  dot,
  expectClose,
  expectError,
  flat,
  range,
  sparse,
  sum,
} from "./helpers.ts";

/** Few columns take Newton's method, and many take coordinate descent, on dense rows or sparse ones. */
function table(shape, classes = 2, rows = 240) {
  const made = clouds(rows, { columns: shape === "narrow" ? 5 : 80, classes, apart: 1 });
  const keeps = (row, c) => shape !== "sparse" || (row * 7 + c * c) % 9 === 0;
  return {
    ...made,
    X: made.X.map((x, row) => x.map((value, c) => (keeps(row, c) ? Math.fround(value / 6) : 0))),
  };
}

const SHAPES = ["narrow", "dense", "sparse"];
const LOSSES = ["squared-hinge", "hinge", "epsilon-insensitive", "squared-epsilon-insensitive"];
const saved = (model) => JSON.stringify(model);

function objective({ coef, intercept }, { X, y, values }, { C, loss, penalty, epsilon = 0 }) {
  const losses = X.map((x, row) => {
    const f = dot(x, coef) + intercept;
    const excess = Math.max(
      0,
      loss.includes("hinge") ? 1 - (2 * y[row] - 1) * f : Math.abs(values[row] - f) - epsilon,
    );
    return loss.startsWith("squared") ? excess ** 2 : excess;
  });
  return (
    sum([...coef, intercept].map((w) => (penalty === "l1" ? Math.abs(w) : (w * w) / 2))) + C * sum(losses)
  );
}

test("the intercept is penalised", async () => {
  // The minimum of (w² + b²)/2 + (1 + b)² + (1 − 2w − b)².
  const model = await LinearSVC.fit(column(0, 2), ["no", "yes"]);
  expectClose([...model.coef, model.intercept], [20 / 29, -16 / 29]);
  expect(model.params).toMatchObject({ C: 1, loss: "squared-hinge", penalty: "l2" });
  // The minimum of (w² + b²)/2 + |1 − b| + |4 − w − b|.
  const line = await LinearSVR.fit(column(0, 1), [1, 4], { tol: 1e-9 });
  expectClose([...line.coef, line.intercept], [1, 1]);
  expect(line.params).toMatchObject({ loss: "epsilon-insensitive", epsilon: 0 });
});

describe.each(SHAPES)("%s rows", (shape) => {
  test.each(
    LOSSES.flatMap((loss) => [
      [loss, "l2"],
      [loss, "l1"],
    ]),
  )("%s with %s keeps the promise", async (loss, penalty) => {
    const data = table(shape);
    const [estimator, y, own] = loss.includes("hinge")
      ? [LinearSVC, data.y]
      : [LinearSVR, data.values, { epsilon: 0.2 }];
    const options = { C: 2, loss, penalty, ...own };
    const model = await estimator.fit(data.X, y, options);
    const { status, primalObjective, dualObjective, violation } = model.summary;
    const least = objective(await estimator.fit(data.X, y, { ...options, tol: 1e-9 }), data, options);
    expect(status).toBe("optimal");
    expect(violation).toBeLessThanOrEqual(1e-3);
    expectClose(primalObjective / objective(model, data, options), 1, 1e-5);
    expect(primalObjective - dualObjective).toBeLessThanOrEqual(1e-3 * primalObjective);
    expect(dualObjective).toBeLessThanOrEqual(least * (1 + 1e-9));
  });

  test.each([undefined, "standard", "range"])(
    "every form gives the same bits, with scaling %s",
    async (scaling) => {
      const { X, y } = table(shape, 6);
      const model = await LinearSVC.fit(X, y, { scaling, C: 0.1 });
      const singles = { data: Float32Array.from(X.flat()), columns: X[0].length };
      const { indptr, indices, data, columns } = sparse(X);
      const typed = { indptr, indices: Int32Array.from(indices), data: Float32Array.from(data), columns };
      for (const form of [flat(X), singles, sparse(X), typed]) {
        expect(saved(await LinearSVC.fit(form, y, { scaling, C: 0.1 }))).toBe(saved(model));
        expect(model.classScores(form)).toEqual(model.classScores(X));
      }
    },
  );

  test("each class's machine is the fit of that class against the rest", async () => {
    const { X, y } = table(shape, 5);
    const model = await LinearSVC.fit(X, y, { scaling: "standard", C: 0.01 });
    const scores = model.classScores(X);
    expect(model.predict(X)).toEqual(scores.map(argmax));
    for (const label of model.classes) {
      const alone = await LinearSVC.fit(
        X,
        y.map((own) => own === label),
        { scaling: "standard", C: 0.01 },
      );
      const { coef, intercept } = model.weightsOf(label);
      expect(coef).toEqual(alone.coef);
      expect(alone.weightsOf(false).intercept).toBe(-intercept);
      expectClose(
        scores.map((row) => row[label]),
        X.map((x) => dot(x, coef) + intercept),
        1e-9,
      );
    }
  });

  test("a weight of 0 is the row left out, and 2 the row twice", async () => {
    const { X, y } = table(shape);
    const without = await LinearSVC.fit(X.slice(40), y.slice(40));
    expect((await LinearSVC.fit(X, y, { sampleWeight: y.map((_, row) => Number(row >= 40)) })).coef).toEqual(
      without.coef,
    );
    const twice = await LinearSVC.fit([...X, ...X.slice(0, 40)], [...y, ...y.slice(0, 40)], { tol: 1e-12 });
    const weighted = await LinearSVC.fit(X, y, {
      tol: 1e-12,
      sampleWeight: y.map((_, row) => (row < 40 ? 2 : 1)),
    });
    expectClose(weighted.coef, twice.coef, 1e-4);
  });

  test("a warm start may come from fewer rows, and saves passes", async () => {
    const { X, y } = table(shape, 2, 1500);
    const earlier = await LinearSVC.fit(X.slice(2), y.slice(2), { tol: 1e-5 });
    const [cold, warm] = await Promise.all(
      [undefined, earlier].map((warmStart) => LinearSVC.fit(X, y, { warmStart })),
    );
    expect(warm.summary.iterations).toBeLessThan(cold.summary.iterations);
    expectClose(warm.summary.primalObjective / cold.summary.primalObjective, 1, 1e-3);
  });

  test.each([2, 5])(
    "cross-validation over %i classes predicts as each fold's model does",
    async (classes) => {
      const { X, y } = table(shape, classes);
      const folds = y.map((_, row) => row % 3);
      const { predictions, classScores } = await crossValidate(LinearSVC, X, y, {
        folds,
        scaling: "standard",
        C: 0.01,
      });
      const [kept, held] = [(_, row) => folds[row] !== 1, (_, row) => folds[row] === 1];
      const model = await LinearSVC.fit(X.filter(kept), y.filter(kept), { scaling: "standard", C: 0.01 });
      expect(predictions.filter(held)).toEqual(model.predict(X.filter(held)));
      expectClose(classScores.filter(held).flat(), model.classScores(X.filter(held)).flat(), 1e-9);
    },
  );

  test("a search along C scores as separate fits do", async () => {
    const { X, y } = table(shape, 3);
    const grid = { C: [10, 0.01, 0.3], loss: ["hinge", "squared-hinge"] };
    for (const { params, score } of (await gridSearch(LinearSVC, X, y, { grid })).results)
      expectClose(score, (await crossValidate(LinearSVC, X, y, params)).score, 0.02);
  });

  test("a saved model predicts the same bits, and holds no row", async () => {
    const { X, y } = table(shape, 3);
    const model = await LinearSVC.fit(X, y, { probability: true });
    expect(model.toJSON()).toMatchObject({ version: 3, supportVectors: [] });
    expect(saved(await loadModel(saved(model)))).toBe(saved(model));
    for (const file of [saved(model), model.toBytes()])
      expect((await LinearSVC.load(file)).predictProba(X)).toEqual(model.predictProba(X));
  });
});

test("workers share the classes, and change no bit", async () => {
  const { X, y } = table("dense", 11, 24_000);
  const [alone, shared] = await Promise.all(
    [0, 3].map((workers) => LinearSVC.fit(flat(X), y, { workers, C: 0.1 })),
  );
  expect(saved(shared)).toBe(saved(alone));
});

test("a class weight bears on the class's own machine, and with two classes on both sides", async () => {
  const { X, y } = table("narrow", 3);
  const weighted = await LinearSVC.fit(X, y, { classWeight: { 1: 5 } });
  const sampleWeight = y.map((label) => (label === 1 ? 5 : 1));
  expectClose(weighted.weightsOf(1).coef, (await LinearSVC.fit(X, y, { sampleWeight })).weightsOf(1).coef);
  expect(weighted.weightsOf(0)).toEqual((await LinearSVC.fit(X, y)).weightsOf(0));
  const others = y.map((label) => Number(label !== 1));
  expectClose(
    (await LinearSVC.fit(X, others, { classWeight: { 0: 5 } })).coef,
    (await LinearSVC.fit(X, others, { sampleWeight })).coef,
  );
});

test("a class that a fold lacks is never predicted there", async () => {
  const { X, y } = table("narrow", 3, 90);
  const folds = y.map((label, row) => (label === 2 ? 0 : row % 2));
  const { predictions } = await crossValidate(LinearSVC, X, y, { folds });
  expect(new Set(predictions.filter((_, row) => folds[row] === 0))).toEqual(new Set([0, 1]));
});

test("the default search finds a fit in any units", async () => {
  const { X } = table("narrow");
  for (const loss of LOSSES.slice(2))
    for (const unit of [1e-4, 1e6]) {
      const y = X.map((x) => unit * (3 + x[0] - x[1]));
      expect((await gridSearch(LinearSVR, X, y, { loss })).best.score).toBeGreaterThan(0.97);
    }
});

test("a linear SVC with too many weights to pack predicts from its support vectors", async () => {
  const X = {
    indptr: range(81),
    indices: range(80).map((row) => row % 40),
    data: range(80).fill(1),
    columns: 1e5,
  };
  const y = X.indices;
  expect((await SVC.fit(X, y, { kernel: "linear", C: 10 })).predict(X)).toEqual(y);
}, 60_000);

test("limits and aborts end a fit, and progress never falls", async () => {
  const { X, y } = table("dense", 9, 12_000);
  const stopped = await LinearSVC.fit(X, y, { maxIterations: 2, workers: 0 });
  expect(stopped.summary).toMatchObject({ status: "iteration-limit", iterations: 18 });
  const late = await LinearSVC.fit(X, y, { timeLimitMs: 1e-3, workers: 0 });
  expect(late.summary.status).toBe("time-limit");
  expect(late.score(X, y)).toBeGreaterThan(0.8 * stopped.score(X, y));
  const fractions = [];
  await LinearSVC.fit(X, y, { workers: 0, onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(fractions).toEqual([...fractions].sort((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
  await expect(LinearSVC.fit(X, y, { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
});

test("what does not apply is refused by name", async () => {
  const { X, y } = table("narrow", 3);
  const option = (name) => ({ code: "invalid-option", option: name });
  for (const options of [
    { kernel: "rbf" },
    { loss: "squared_hinge" },
    { penalty: "l0" },
    { C: Infinity },
    { epsilon: 1 },
  ])
    await expectError(() => LinearSVC.fit(X, y, options), option(Object.keys(options)[0]));
  await expectError(() => LinearSVR.fit(X, y, { loss: "hinge" }), option("loss"));
  const model = await LinearSVC.fit(X, y);
  for (const warmStart of [await SVC.fit(X, y), await LinearSVC.fit(column(0, 1), [0, 1])])
    await expectError(() => LinearSVC.fit(X, y, { warmStart }), option("warmStart"));
  await expectError(() => model.coef, { code: "unsupported" }, /weightsOf/);
  await expectError(() => model.weightsOf(7), { code: "invalid-data" }, /0, 1, 2/);
  await expectError(() => model.support, { code: "unsupported" }, /only its weights/);
  await expectError(() => model.toLibsvm(), { code: "unsupported" }, /toLiblinear/);
  const wide = { indptr: range(101), indices: range(100), data: range(100), columns: 2e6 };
  await expectError(() => LinearSVC.fit(wide, range(100)), { code: "too-large" }, /class and column/);
});

test.each([1, 60])("%i columns that overflow are a numerical error", async (columns) => {
  const X = [1e200, -1e200, 3e200].map((value) => range(columns).map(() => value));
  await expectError(() => LinearSVC.fit(X, [0, 1, 1]), { code: "numerical" });
});
