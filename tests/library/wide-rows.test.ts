// A long dot product of a few distinct values rounds the same way again and again.
import { expect, test } from "vitest";
import { OneClassSVM, SVC } from "widemargin";
import { loadModel } from "widemargin/predict";
import { dot, expectClose, randomOf, range, sparse, train } from "./helpers.ts";

const LEVELS = { ratings: [1, 2, 3, 4, 5], flags: [0, 0, 0, 1], thirds: [0, 1 / 3, 0.7] };

function rowsOf(levels, rows, columns, random) {
  return range(rows).map(() => range(columns).map(() => levels[Math.floor(levels.length * random())]));
}

test.each(range(18))("f is within tol on wide rows of a few values: seed %d", async (seed) => {
  const random = randomOf(seed);
  const kind = ["SVR", "SVC", "OneClassSVM"][seed % 3];
  const columns = [1000, 4096][Math.floor(seed / 9)];
  const X = rowsOf(Object.values(LEVELS)[Math.floor(seed / 3) % 3], 400, columns, random);
  const w = range(columns).map(() => random() - 0.5);
  const sums = X.map((x) => dot(x, w));
  const values = sums.map((value) => (15 * (value - sums[0])) / Math.sqrt(columns));
  const y = kind === "SVC" ? values.map((value) => value > 0) : values;
  const model = await train(kind, X, y, { kernel: "poly", ...(kind !== "OneClassSVM" && { C: 10 }) });
  const { dualCoef, support, intercept, params } = model;
  const some = X.slice(0, 10);
  const exact = some.map((x) =>
    support.reduce((f, row, s) => f + dualCoef[s] * (params.gamma * dot(X[row], x)) ** 3, intercept),
  );
  expectClose(model.decisionFunction(some), exact, params.tol);
});

test.each(range(4))("a row at the boundary has one label, wherever it is asked: seed %d", async (seed) => {
  const X = rowsOf(LEVELS.flags, 30, 3000, randomOf(seed));
  const y = range(30).map((row) => row < 3);
  const model = await SVC.fit(X, y, { C: 1000 });
  const near = range(3).flatMap((k) => {
    let [low, high] = [0, 3000];
    return range(26).map(() => {
      const at = (low + high) / 2;
      const row = X[k].map((from, c) => from + (X[15 + k][c] - from) * Math.min(1, Math.max(0, at - c)));
      [low, high] = model.decisionFunction([row])[0] > 0 ? [at, high] : [low, at];
      return row;
    });
  });
  const alone = near.map((row) => model.decisionFunction([row])[0] > 0);
  expect(new Set(alone).size).toBe(2);
  expect(model.predict(near)).toEqual(alone);
  expect(await model.predictAsync(sparse(near))).toEqual(alone);
  expect((await loadModel(model.toBytes())).predict(near)).toEqual(alone);
});

test.each([
  ["linear", 10, 100_000],
  ["linear", 400, 300],
  ["poly", 120, 300],
  ["poly", 400, 300],
  ["poly", 40, 2],
  ["rbf", 400, 300],
])("one class keeps every row inside when none may be out: %s, %d × %d", async (kernel, rows, columns) => {
  for (const [seed, levels] of Object.values(LEVELS).entries()) {
    const X = rowsOf(levels, rows, columns, randomOf(seed));
    for (const scaling of [undefined, "standard"]) {
      const model = await OneClassSVM.fit(X, { kernel, scaling, gamma: "auto", nu: 0.9 / rows });
      expect(model.predict(X)).not.toContain(-1);
    }
  }
});
