import fc from "fast-check";
import { expect, test } from "vitest";
import { answersSetting, multipliersSetting, tidyEntry } from "../../web/src/settings/entries.ts";
import { parseTyped } from "../../web/src/text/decimal.ts";

test.each([
  ["0.25", 0.25],
  ["0,25", 0.25],
  [" 1 / 4 ", 0.25],
  ["¼", 0.25],
  ["−1/2", -0.5],
  [".5", 0.5],
  ["1e-2", 0.01],
  ["2 √2", 2 * Math.SQRT2],
  ["-sqrt(4)", -2],
  ["3 / 2*sqrt(4)", 3],
  ["3 / 2√4", Number.NaN],
  ["2/sqrt(1/4)", 4],
  ["2/√(0,6² + 0.8^2)", 2],
  ["1 1/4", 1.25],
  ["−1 1/4", -1.25],
  ["1½", 1.5],
  ["-2^2 - 1 - 1", -6],
  ["C", 3],
  ["1/4 + c/2", 1.75],
  ["2C", 6],
  ["3/√4", 1.5],
  ["", 0],
])("the entry %j is %d, also from a link", (typed, value) => {
  const [entry] = multipliersSetting.parse(multipliersSetting.format([tidyEntry(typed, "0")]));
  expect(parseTyped(entry, 3)).toBe(value);
});

test.each([
  "1/0",
  "1/",
  "/2",
  "1/2/3",
  "1 2",
  "1 1/2 3",
  "(1",
  "1)",
  "1/2C",
  "1+",
  "0x10",
  "1,2,3",
  "a",
  "Infinity",
  "√",
  "√-1",
  "*√2",
])("%j is unreadable", (typed) => expect(tidyEntry(typed, "0")).toBe("?"));

test("in an attribute a comma still parts two entries, and blank and unreadable ones keep their places", () => {
  expect(multipliersSetting.parse("0,25 ?")).toEqual(["0", "25", "?"]);
  expect(multipliersSetting.parse("0 half")).toBeUndefined();
  expect(answersSetting.parse("_ ? -2")).toEqual(["_", "?", "-2"]);
});

test("fractions come back from a link as they were typed", () => {
  const fraction = fc.tuple(fc.integer(), fc.integer({ min: 1 })).map((parts) => parts.join("/"));
  fc.assert(
    fc.property(fc.array(fraction, { minLength: 1, maxLength: 40 }), (typed) => {
      expect(multipliersSetting.parse(multipliersSetting.format(typed))).toEqual(typed);
    }),
    { seed: 1 },
  );
});
