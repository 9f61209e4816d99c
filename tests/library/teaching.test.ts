import { describe, expect, test } from "vitest";
import { checkDual, inspect, NuSVC, SVC, SVR } from "widemargin";
import { clouds, column, dot, expectClose, expectError, linear, range } from "./helpers.ts";

async function stepsOf(...problem) {
  const steps = [];
  for await (const step of SVC.trace(...problem)) steps.push(step);
  return steps;
}

describe("inspect", () => {
  const [X, y] = [column(-5, -2, 2, 1, 0.5), ["a", "a", "b", "b", "a"]];

  test("gives each row its multiplier, margin, slack and role", async () => {
    const rows = inspect(await SVC.fit(X, y, linear(0.25)), X, y);
    expect(rows.map((row) => row.role)).toEqual([
      "outside",
      "on-margin",
      "on-margin",
      "inside",
      "misclassified",
    ]);
    expectClose(
      rows.map((row) => row.alpha),
      [0, 3 / 32, 3 / 32, 0.25, 0.25],
      1e-9,
    );
    expectClose(
      rows.map((row) => row.functionalMargin),
      [2.5, 1, 1, 0.5, -0.25],
    );
    expectClose(
      rows.map((row) => row.slack),
      [0, 0, 0, 0.5, 1.25],
    );
  });

  test("passes over the other classes for a pair", async () => {
    const { X, y } = clouds(30, { classes: 3 });
    const pair = (await NuSVC.fit(X, y)).pair(0, 2);
    const rows = inspect(pair, X, y);
    expect(rows.map(({ row }) => row)).toEqual(range(30).filter((row) => y[row] !== 1));
    expect(rows.filter(({ alpha }) => alpha).map(({ row }) => row)).toEqual(pair.support);
  });

  test("refuses other rows, and other models", async () => {
    const model = await SVC.fit(X, y);
    await expectError(() => inspect(model, X.slice(1), y.slice(1)), { code: "invalid-data" });
    await expectError(
      () =>
        inspect(
          model,
          X,
          y.map(() => "a"),
        ),
      { code: "invalid-data", row: 2 },
    );
    await expectError(async () => inspect(await SVR.fit(X, range(5)), X, y), { code: "unsupported" });
  });
});

describe("checkDual", () => {
  // The corners of a square: the same margin has many sets of multipliers.
  const [X, y] = [
    [
      [0, 0],
      [0, 2],
      [2, 0],
      [2, 2],
    ],
    [0, 0, 1, 1],
  ];
  const mark = (alpha, C = Infinity) => checkDual(X, y, alpha, linear(C));

  test.each([[[0.5, 0, 0.5, 0]], [[0, 0.5, 0, 0.5]], [[0.1, 0.4, 0.1, 0.4]]])("passes %j", async (alpha) => {
    const check = await mark(alpha);
    expect([check.feasible, check.optimal]).toEqual([true, true]);
    expectClose(
      [...check.coef, check.intercept, check.dualObjective, check.primalObjective],
      [1, 0, -1, 0.5, 0.5],
    );
    expectClose(check.violations, [0, 0, 0, 0]);
    expectClose(check.decisionFunction([[3, 9]]), [2]);
  });

  test("tells feasible from optimal", async () => {
    const check = await mark([0.25, 0, 0, 0.25]);
    expect([check.feasible, check.optimal]).toEqual([true, false]);
    expectClose([check.balance, check.dualObjective], [0, 0.25]);
    expect(Math.max(...check.violations)).toBeGreaterThan(0.4);
  });

  test("finds multipliers unbalanced, negative or above C", async () => {
    const checks = [
      await mark([0, 0, 0.5, 0]),
      await mark([0.6, -0.1, 0.6, -0.1]),
      await mark([0.5, 0, 0.5, 0], 0.3),
    ];
    expect(checks.map(({ feasible, optimal }) => feasible || optimal)).toEqual([false, false, false]);
    expectClose(checks[0].balance, 0.5);
  });

  test.each([{ gamma: 1 }, { kernel: "linear", scaling: "range" }, { kernel: dot, scaling: "standard" }])(
    "passes the solver's own answer, with %j",
    async (options) => {
      const { X, y } = clouds(40);
      const model = await SVC.fit(X, y, options);
      const check = await checkDual(
        X,
        y,
        inspect(model, X, y).map(({ alpha }) => alpha),
        options,
      );
      expect(check.optimal).toBe(true);
      expectClose([check.intercept, check.dualObjective], [model.intercept, model.summary.dualObjective]);
      expectClose(check.decisionFunction(X), model.decisionFunction(X), 1e-3);
    },
  );

  test("refuses the wrong number of multipliers, or of classes", async () => {
    await expectError(() => mark([1]), { code: "invalid-data" }, /alpha/);
    await expectError(() => checkDual(X, [0, 1, 2, 2], [0, 0, 0, 0]), { code: "unsupported" });
  });
});

describe("SVC.trace", () => {
  const { X, y } = clouds(30);

  test.each([
    { gamma: 1 },
    { kernel: "linear", scaling: "standard" },
    { kernel: dot },
    { gamma: 20, C: Infinity },
  ])("climbs by pairs to the fit, with %j", async (options) => {
    const steps = await stepsOf(X, y, options);
    let before = { alpha: X.map(() => 0), dualObjective: 0 };
    for (const step of steps) {
      const moved = range(30).filter((row) => step.alpha[row] !== before.alpha[row]);
      expect(new Set(moved)).toEqual(new Set([step.i, step.j]));
      expectClose(
        dot(
          y.map((label) => 2 * label - 1),
          step.alpha,
        ),
        0,
        1e-5,
      );
      expect(step.dualObjective).toBeGreaterThan(before.dualObjective - 1e-9);
      before = step;
    }
    const [last, model] = [steps.at(-1), await SVC.fit(X, y, options)];
    expect(last.violation).toBeLessThanOrEqual(1e-3);
    expectClose(last.dualObjective / model.summary.dualObjective, 1, 1e-4);
    expectClose(
      [last.intercept, ...last.decisionFunction(X)],
      [model.intercept, ...model.decisionFunction(X)],
      0.01,
    );
  });

  test("stops at maxIterations, and on abort", async () => {
    expect(await stepsOf(X, y, { maxIterations: 3 })).toHaveLength(3);
    const controller = new AbortController();
    const steps = SVC.trace(X, y, { signal: controller.signal });
    await steps.next();
    controller.abort("enough");
    await expect(steps.next()).rejects.toBe("enough");
  });

  test("does not climb for ever where there is no hard margin", () =>
    expectError(() => stepsOf(column(0, 1, 2), [0, 1, 0], linear(Infinity)), { code: "not-separable" }));

  test("throws bad input from its first step", () =>
    expectError(() => stepsOf(X, y.slice(1)), { code: "invalid-data" }));
});

describe("the other optima of a check", () => {
  const square = [
    [0, 0],
    [0, 3],
    [3, 0],
    [3, 3],
    [9, 1],
  ];
  const checkSquare = () => checkDual(square, [0, 0, 1, 1, 1], [2 / 9, 0, 2 / 9, 0, 0], linear(Infinity));

  test("one lies near rounded multipliers, though they are far from the first", async () => {
    const wanted = [0.056, 0.167, 0.055, 0.166, 0.0005];
    const near = (await checkSquare()).optimumNear(wanted, 1e-3);
    expectClose(near, wanted, 1.001e-3);
    expectClose([near[0] + near[1], near[0] - near[2], near[1] - near[3], near[4]], [2 / 9, 0, 0, 0], 1e-8);
  });

  test.each([
    ["another w", [0.222, 0, 0, 0.222, 0]],
    ["a row beyond the margin", [0.222, 0, 0.222, 0, 0.002]],
    ["negative multipliers", [0.232, -0.01, 0.232, -0.01, 0]],
  ])("none lies near %s", async (_, wanted) => {
    expect((await checkSquare()).optimumNear(wanted, 1e-3)).toBeUndefined();
  });

  test("bad input is refused", async () => {
    const { optimumNear } = await checkSquare();
    await expectError(() => optimumNear([0], 1), { code: "invalid-data" });
    await expectError(() => optimumNear([0, 0, 0, 0, 0], NaN), { option: "allowance" });
  });

  test("b has a range, in the caller's units, only when no multiplier is free", async () => {
    expectClose((await checkSquare()).interceptRange, [-1, -1], 1e-12);
    expectClose((await checkDual(column(5, 6), [0, 1], [1, 1], linear(1))).interceptRange, [-6, -5], 1e-12);
  });
});
