import { describe, test } from "vitest";
import { SVC } from "widemargin";
import { certify } from "./certificate.ts";
import {
  clouds,
  column,
  dot,
  expectClose,
  expectError,
  KINDS,
  randomOf,
  range,
  sparse,
  targetsOf,
  train,
} from "./helpers.ts";

const data = clouds(150, { columns: 3 });
const { X } = data;
const mapCells = (change) => X.map((row) => row.map(change));

describe.each(KINDS)("%s", (kind) => {
  const y = targetsOf(kind, data);
  const fOn = async (rows, options) =>
    (await train(kind, rows, y, { tol: 1e-5, ...options })).decisionFunction(rows);

  test("has a default gamma that ignores units and origin", async () => {
    const expected = await fOn(X);
    for (const change of [(v) => v * 1e6, (v) => v * 1e-9, (v) => v + 1e9])
      expectClose(await fOn(mapCells(change)), expected, 2e-3);
  });

  // The one-class problem measures from the origin, so under the linear kernel a shift changes it.
  test.each(kind === "OneClassSVM" ? ["rbf"] : ["rbf", "linear"])(
    "is unmoved by a time stamp's offset, with %s",
    async (kernel) => {
      const stamped = mapCells((value, c) => (c ? value : value + 1.7e9));
      const expected = await fOn(X, { kernel, gamma: 0.3 });
      for (const input of [stamped, sparse(stamped)])
        expectClose(await fOn(input, { kernel, gamma: 0.3 }), expected, 2e-3);
    },
  );

  test("keeps its promise on columns of very different sizes", async () => {
    const unscaled = mapCells((value, c) => (value + 3) * [1000, 1, 0.01][c]);
    for (const options of [{ kernel: "linear" }, { gamma: 1e-4 }])
      certify(await train(kind, unscaled, y, options), unscaled, y, options);
  });

  test.each(["standard", "range"])(
    "under %s scaling ignores each column's units, and a constant column",
    async (scaling) => {
      const changed = mapCells((value, c) => value * [1e5, 1, 1e-5][c] + c).map((row) => [...row, 0.1]);
      const model = await train(kind, changed, y, { scaling, gamma: 0.4, tol: 1e-5 });
      // To one class, a change there is a novelty.
      const probes = changed.map((row) => [...row.slice(0, 3), kind === "OneClassSVM" ? 0.1 : 77]);
      expectClose(model.decisionFunction(probes), await fOn(X, { scaling, gamma: 0.4 }), 2e-3);
    },
  );

  test("gives coef and intercept in the caller's units", async () => {
    const rows = mapCells((value, c) => 50 * value + 300 * c);
    const model = await train(kind, rows, y, { kernel: "linear", scaling: "range" });
    expectClose(
      rows.map((row) => dot(row, model.coef) + model.intercept),
      model.decisionFunction(rows),
      1e-3,
    );
  });

  test("reports an overflow in training", () =>
    expectError(
      () =>
        train(
          kind,
          mapCells((v) => v * 1e90),
          y,
          { kernel: "poly", gamma: 1 },
        ),
      { code: "numerical" },
    ));

  test("reports an overflow in prediction, with its row", async () => {
    const model = await train(kind, X, y, { kernel: "poly" });
    await expectError(() => model.predict([X[0], [1e200, 1e200, 1e200]]), { code: "numerical", row: 1 });
  });
});

test("a polynomial kernel is exact on unscaled data", async () => {
  const rows = column(2, 5).map((row) => [...row, 50_000]);
  const model = await SVC.fit(rows, [0, 1], { kernel: "poly", degree: 2, gamma: 1 });
  expectClose(model.decisionFunction(rows), [-1, 1], 2e-3);
});

test.each([
  ["SVC", 1e6],
  ["SVR", 1e4],
  ["NuSVR", 1e4],
])("%s keeps its promise at C = %d", async (kind, C) => {
  const y = targetsOf(kind, data);
  for (const kernel of ["linear", "rbf"])
    certify(await train(kind, X, y, { kernel, C }), X, y, { kernel, C });
});

test("a tol below double precision is refused, not claimed", () =>
  expectError(() => SVC.fit(X, data.y, { C: 1e6, tol: 1e-18 }), { code: "numerical" }, /tol/));

test.each([
  ["SVC", { kernel: "linear" }, /pass scaling: "standard", or lower C, or raise tol/],
  ["SVR", { scaling: "range" }, /mend it, lower C, or give y in larger units, or raise tol/],
  ["OneClassSVM", { kernel: "poly", scaling: "range" }, /mend it, lower gamma or degree, or raise tol/],
])("a refusal by %s names only remedies that apply", (kind, options, remedies) =>
  expectError(
    () => train(kind, X, targetsOf(kind, data), { tol: 1e-20, ...options }),
    { code: "numerical" },
    remedies,
  ),
);

describe("multipliers that were once far larger leave no rounding behind", () => {
  test.each([
    [1, 5],
    [1e4, 3],
  ])("after a start from a sample, at C = %d and degree %d", async (C, degree) => {
    const random = randomOf(5);
    const rows = range(20_000).map(() => [Number(random() < 0.3)]);
    const y = rows.map(([x]) => Number(!x && random() < 0.7));
    const model = await SVC.fit(rows, y, { kernel: "poly", degree, C });
    expectClose(model.decisionFunction(column(0, 1)), [1, -1], 3e-3);
  });

  test.each(["linear", "poly", "rbf"])("after a warm start from noisy labels, with %s", async (kernel) => {
    const { X, y } = clouds(1000, { apart: 6 });
    const options = { kernel, C: 1e4, coef0: 1 };
    const noisy = y.map((label, row) => (row % 5 ? label : 1 - label));
    const warmStart = await SVC.fit(X, noisy, options);
    certify(await SVC.fit(X, y, { ...options, warmStart }), X, y, options);
  });
});
