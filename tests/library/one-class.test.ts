import { expect, test } from "vitest";
import { OneClassSVM } from "widemargin";
import { clouds, column, expectClose } from "./helpers.ts";

const { X } = clouds(400);

test.each([1e-6, 0.05, 0.3])(
  "leaves at most a share of %d outside, and has at least that as support",
  async (nu) => {
    const model = await OneClassSVM.fit(X, { nu });
    expect(model.predict(X).filter((label) => label === -1).length).toBeLessThanOrEqual(nu * X.length);
    expect(model.support.length).toBeGreaterThanOrEqual(nu * X.length);
    expect(model.predict([[40, 40]])).toEqual([-1]);
  },
);

test("counts points on the boundary as inside", async () => {
  const model = await OneClassSVM.fit(column(-1, 1), { gamma: 0.1 });
  expectClose(model.decisionFunction(column(-1, 1)), [0, 0], 1e-3);
  expect(model.predict(column(-1, 0, 1, 1.2))).toEqual([1, 1, 1, -1]);
  expect(model.score(column(0, 5), [1, 1])).toBe(0.5);
});

test("fits a single row, and nu = 1", async () => {
  expect((await OneClassSVM.fit([[3]], { gamma: 1 })).predict(column(3, 4))).toEqual([1, -1]);
  expectClose(
    (await OneClassSVM.fit(X, { nu: 1 })).dualCoef,
    X.map(() => 1),
    1e-12,
  );
});

test.each([
  ["standard", 0, 1],
  ["range", 0, 1e6],
  ["standard", 2024, 2025],
  ["standard", 1e-6, 2e-6],
])("under %s scaling, a column that stayed at %d is watched", async (scaling, constant, moved) => {
  const rows = X.map((x) => [...x, constant]);
  const model = await OneClassSVM.fit(rows, { nu: 0.05, scaling });
  expect(model.predict([constant, moved].map((value) => [0, 0, value]))).toEqual([1, -1]);
});
