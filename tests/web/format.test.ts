import { expect, test } from "vitest";
import { cleanWeights, withoutNoise } from "../../web/src/fit/noise.ts";
import { formatFixed, formatNumber } from "../../web/src/text/format.ts";
import { isLight } from "../../web/src/theme/theme.ts";

test.each([
  [0, "0"],
  [-0, "0"],
  [-1.2345, "−1.23"],
  [12345.6, "12346"],
  [1e-7, "1e−7"],
  [2.5e10, "2.5e10"],
  [Infinity, "∞"],
])("formats %d as %s", (value, text) => expect(formatNumber(value)).toBe(text));

test("a value that rounds to zero has no sign", () => expect(formatFixed(-0.001)).toBe("0.00"));

test.each([
  ["rgb(255, 255, 255)", true],
  ["rgba(226, 228, 233, 0.82)", true],
  ["rgba(0, 0, 0, 0.87)", false],
  ["oklch(0.92 0.004 286)", true],
  ["lab(20 5 -10)", false],
  ["color(display-p3 0.1 0.1 0.1)", false],
])("%s is light: %s", (color, light) => expect(isLight(color)).toBe(light));

test("rounding noise is taken out, and a small true value is kept", () => {
  expect([withoutNoise(-2.2e-16), withoutNoise(0.12499999999999997), withoutNoise(3e-9)]).toEqual([
    0, 0.125, 3e-9,
  ]);
  expect(cleanWeights([1, 5e-17], { X: [[3, 4]] })).toEqual([1, 0]);
  expect(cleanWeights([2e-15, 1e-31], { X: [[3e15, 4e15]] })).toEqual([2e-15, 0]);
});
