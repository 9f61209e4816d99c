import { expect, test } from "vitest";
import { crossValidate, loadLibsvmModel, loadModel, NuSVC, SVC, SVR } from "widemargin";
import { clouds, dot, expectClose, range } from "./helpers.ts";
import { businessTable } from "./tables.ts";

test("a model that was solved in w keeps its f in every file", async () => {
  const { X, values } = businessTable(300, 1);
  const model = await SVR.fit(X, values, { kernel: "linear", C: 1000 });
  const f = model.predict(X);
  expect(model.toJSON().machines[0].weights).toHaveLength(model.columns);
  const { coef, intercept } = model;
  expectClose(
    X.map((x) => dot(x, coef) + intercept),
    f,
    1e-3,
  );
  for (const file of [JSON.stringify(model), model.toBytes()])
    expect((await loadModel(file)).predict(X)).toEqual(f);
  expectClose((await loadLibsvmModel(model.toLibsvm().model)).predict(X), f, 1e-3);
});

test("pairs that were solved in w stand beside pairs that were not", async () => {
  const { X, y } = businessTable(300, 1);
  // A third class lies far off, so its multipliers are tiny and their sum does not cancel.
  const rows = [
    ...X,
    ...X.slice(0, 50).map(([income, time, flag, turnover]) => [income, time + 1e8, flag, turnover]),
  ];
  const labels = [...y, ...range(50).map(() => 2)];
  const model = await SVC.fit(rows, labels, { kernel: "linear" });
  expect(model.toJSON().machines.map(({ weights }) => Boolean(weights))).toEqual([true, false, false]);
  const scores = model.classScores(rows);
  for (const file of [JSON.stringify(model), model.toBytes()])
    expect((await loadModel(file)).classScores(rows)).toEqual(scores);
  expect((await loadLibsvmModel(model.toLibsvm().model)).predict(rows)).toEqual(model.predict(rows));
  expect((await crossValidate(SVC, rows, labels, { kernel: "linear" })).score).toBeGreaterThan(0.75);
});

test.each(["rbf", "linear"])("a nu too small for the overlap names one that works: %s", async (kernel) => {
  const { X, y } = clouds(400, { apart: 0.7 });
  const error = await NuSVC.fit(X, y, { kernel, gamma: 0.1, nu: 0.05 }).catch((thrown) => thrown);
  expect(error.code).toBe("not-separable");
  expect(error.remedy).toContain(`Raise nu to about ${error.limit}`);
  expect((await NuSVC.fit(X, y, { kernel, gamma: 0.1, nu: error.limit })).summary.status).toBe("optimal");
});

test.each(range(12))("whether nu is refused depends on the margin alone: seed %d", async (seed) => {
  const { X, y } = clouds(seed % 2 ? 90 : 300, { classes: 2 + (seed % 3), columns: 3, apart: 0.8, seed });
  const attempt = (nu, order, options?) =>
    NuSVC.fit(order(X), order(y), { nu, gamma: 0.3, ...options }).catch((error) => error);
  const asGiven = (rows) => rows;
  for (const nu of [0.02, 0.2, 0.4]) {
    const end = await attempt(nu, asGiven);
    expect((await attempt(nu, (rows) => rows.toReversed(), { tol: 1e-5 })).code).toBe(end.code);
    if (!end.code) continue;
    expect(end.distance).toBeLessThanOrEqual(1e-4);
    expect(Number(/thinner than (.*)\.$/.exec(end.reason)?.[1])).toBeGreaterThanOrEqual(end.distance);
    expect((await attempt(end.limit, asGiven)).summary.status).toBe("optimal");
  }
});

test("a thin margin above the threshold is solved, however long it takes", async () => {
  const { X, y } = clouds(1500, { columns: 4, apart: 0.5 });
  const svc = await SVC.fit(X, y, { C: 10_000 });
  const mass = svc.dualCoef.reduce((total, coef) => total + Math.abs(coef), 0);
  // The hulls of the same machine are 2‖w‖ / Σa apart.
  expect(4 / svc.width / mass).toBeLessThan(1e-3);
  const { params } = await NuSVC.fit(X, y, { nu: mass / 10_000 / X.length });
  expectClose(params.C / 10_000, 1, 0.05);
});

test("the width is right when w is tiny beside the kernel's values, also after saving", async () => {
  const { X } = clouds(200, { apart: 0 });
  const y = X.map(([a, b], row) => Math.hypot(a, b) > 1 === row % 9 > 0);
  const fitted = (gamma) => SVC.fit(X, y, { kernel: "poly", degree: 2, gamma, C: 1000 });
  const [plain, scaled] = [await fitted(1), await fitted(100)];
  expectClose(scaled.width / plain.width, 100, 0.5);
  expect((await loadModel(JSON.stringify(scaled))).width).toBe(scaled.width);
});
