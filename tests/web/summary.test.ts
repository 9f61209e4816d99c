import fc from "fast-check";
import { expect, test } from "vitest";
import { train } from "../../web/src/fit/fit.ts";
import { isFree } from "../../web/src/fit/readings.ts";
import { samplePoints } from "../../web/src/samples/index.ts";
import { resolve } from "../../web/src/settings/table.ts";

const { signal } = new AbortController();
const fitOf = (settings, points = samplePoints(settings)) => train(settings, points, undefined, signal);

const problems = fc
  .record({
    sample: fc.constantFrom("separable", "overlapping", "xor", "moons", "spiral", "unbalanced"),
    kernel: fc.constantFrom("linear", "poly", "rbf", "sigmoid"),
    count: fc.constantFrom(24, 120, 300),
    gamma: fc.constantFrom(0.01, 1, 10, 100),
    degree: fc.constantFrom(2, 3),
    c: fc.constantFrom(0.001, 1, 30, 1000),
    seed: fc.integer({ min: 1, max: 30 }),
  })
  .filter(({ kernel, gamma }) => kernel !== "poly" || gamma < 100)
  .map(resolve);

test("the terms add up to the primal, which is the dual, and every free support vector is on its margin", async () => {
  const property = fc.asyncProperty(problems, async (settings) => {
    const { summary, rows } = await fitOf(settings);
    expect(summary.primal).toBe(summary.dual);
    expect((summary.narrowness + settings.c * summary.slack) / summary.dual).toBeCloseTo(1, 4);
    expect(rows.filter((row) => isFree(row, settings.c) && row.role !== "on-margin")).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
}, 60_000);

test("the support vectors alone give the same f", async () => {
  const convex = problems.filter(({ kernel }) => kernel !== "sigmoid");
  const property = fc.asyncProperty(convex, async (settings) => {
    const { model, points, rows, X } = await fitOf(settings);
    fc.pre(rows.some((row) => isFree(row, settings.c)));
    const kept = await fitOf(
      settings,
      points.filter((_, index) => rows[index].alpha > 0),
    );
    const f = kept.model.decisionFunction(X);
    const moves = model.decisionFunction(X).map((value, k) => Math.abs(value - f[k]) / (1 + Math.abs(value)));
    expect(Math.max(...moves)).toBeLessThan(1e-4);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
}, 60_000);

test("only a drag among many points is fitted loosely", async () => {
  const tolerances = async (count) => {
    const first = await fitOf(resolve({ sample: "moons", count }));
    const dragged = await train(first.settings, first.points, first, signal);
    return [first, dragged].map(({ model }) => model.params.tol);
  };
  expect(await tolerances(500)).toEqual([1e-8, 1e-8]);
  expect(await tolerances(2000)).toEqual([1e-8, 1e-3]);
});
