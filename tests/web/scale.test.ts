import { expect, test } from "vitest";
import { linearScale, logScale, powersOf } from "../../web/src/charts/scale.ts";

test("a linear scale maps both ways, and keeps to its edges", () => {
  const y = linearScale([0, 4], [200, 100]);
  expect([1, -1, Infinity, Number.NaN].map(y)).toEqual([175, 200, 100, Number.NaN]);
  expect([175, 0].map(y.invert)).toEqual([1, 4]);
  expect(y.ticks(2)).toEqual([0, 2, 4]);
});

test("a domain of one value is drawn in the middle", () => {
  expect([3, Number.NaN].map(linearScale([3, 3], [0, 100]))).toEqual([50, Number.NaN]);
});

test("a logarithmic scale runs between whole powers of ten", () => {
  const x = logScale([0.02, 70], [0, 400]);
  expect([1, 0, -1, Infinity, Number.NaN].map(x)).toEqual([200, 0, 0, 400, Number.NaN]);
  expect(powersOf(x, 2)).toEqual([0.01, 1, 100]);
  expect(logScale([1, 1], [0, 400]).domain).toEqual([1, 10]);
});
