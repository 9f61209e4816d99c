import fc from "fast-check";
import { expect, test } from "vitest";
import { initialState } from "../../web/src/figure/state.ts";
import { train } from "../../web/src/fit/fit.ts";
import { keyOf } from "../../web/src/homework/key.ts";
import { mark } from "../../web/src/homework/marks.ts";
import { verdictOn } from "../../web/src/homework/verdict.ts";
import { fromAttributes } from "../../web/src/settings/attributes.ts";
import { symbolsOf } from "../../web/src/text/notation.ts";

async function marked(attributes) {
  const { given, notices } = fromAttributes({ homework: "", ...attributes });
  expect(notices).toEqual([]);
  const { settings, points } = initialState(given);
  const marks = await mark(await train(settings, points), settings);
  return {
    ...marks,
    verdict: verdictOn(marks, symbolsOf(settings)),
    each: marks.steps.map((step) => step.mark),
  };
}

const FOUR = { points: "1,1,-1; 0,1,-1; 3,3,1; 4,2,1", c: "Infinity" };
const SQUARE = { points: "0,0,-1; 0,3,-1; 3,0,1; 3,3,1", c: "Infinity" };

test("a solution to three decimals passes under any kernel, and one entry off in the second does not", async () => {
  const problems = fc.record({
    sample: fc.constantFrom("exercise", "overlapping", "moons", "xor"),
    count: fc.integer({ min: 6, max: 40 }).map(String),
    seed: fc.nat().map(String),
    c: fc.constantFrom("0.3", "1", "10"),
    kernel: fc.constantFrom("linear", "rbf", "poly"),
  });
  const property = fc.asyncProperty(problems, fc.nat(), async (problem, place) => {
    const { fit } = await marked(problem);
    const { alpha, w = [0, 0], b, width = 0, decimals } = await keyOf(fit);
    const rounded = (values) => values.map((value) => value.toFixed(decimals)).join(" ");
    const right = { ...problem, multipliers: rounded(alpha), answers: rounded([...w, b[0], width]) };
    expect(await marked(right)).toMatchObject({ solved: true, score: 1 });
    const slipped = alpha.with(place % alpha.length, alpha[place % alpha.length] + 0.03);
    expect((await marked({ ...right, multipliers: rounded(slipped) })).each[0]).toBe("wrong");
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ["1/9 1/9 1/9 1/9", "right"],
  ["0.222 0 0.222 0", "right"],
  ["0.167 0.056 0.167 0.056", "right"],
  ["0.166 0.055 0.166 0.055", "right"],
  ["0.222 0 0 0.222", "wrong"],
  ["0.22 0 0.22 0", "wrong"],
  ["2/9 ? 2/9 0", "unreadable"],
  ["0", "blank"],
])("where the optimum is not unique, %s is %s", async (multipliers, expected) => {
  expect((await marked({ ...SQUARE, multipliers })).each[0]).toBe(expected);
});

test("the multipliers that the default figure prints are right", async () => {
  const { key } = await marked({});
  const printed = key.alpha.map((value) => value.toFixed(3));
  expect(printed.filter(Number).sort()).toEqual(["0.266", "0.379", "0.644"]);
  expect((await marked({ multipliers: printed.join(" ") })).each[0]).toBe("right");
});

test("small answers need more decimals, so that zeros do not pass", async () => {
  const wide = { points: "0,0,-1; 100,0,1", c: "Infinity" };
  expect(await marked({ ...wide, multipliers: "0.0001 0.0001" })).toMatchObject({
    key: { decimals: 5 },
    score: 0,
  });
  expect((await marked({ ...wide, multipliers: "0.0002 0.0002" })).each[0]).toBe("right");
});

test("with no free support vector, any b in its interval is right", async () => {
  const problem = { points: "0,0,-1; 1,0,1", c: "1" };
  const marks = await Promise.all(
    [-1.1, -1, -0.3, 0, 0.1].map((b) => marked({ ...problem, answers: `_ _ ${b}` })),
  );
  expect(marks.map(({ each }) => each[2])).toEqual(["wrong", "right", "right", "right", "wrong"]);
});

test("a step may carry the rounding of the one before", async () => {
  const problem = { points: "4,4,-1; 7,7,1", c: "Infinity", multipliers: "0.111 0.111" };
  expect((await marked({ ...problem, answers: "0.333 0.333 -3.664 4.247" })).solved).toBe(true);
  expect((await marked({ ...problem, answers: "_ _ -3.66 4.247" })).each).toEqual([
    "right",
    "blank",
    "wrong",
    "wrong",
  ]);
});

test.each([
  ["", 0.4, /Now find w/],
  ["-1/2 -1/2 -2 2√2", 0.8, /points the wrong way/],
  ["1 1", 0.4, /right direction/],
  ["1/2 1/2 2 1", 0.6, /b has the wrong sign/],
  ["1/2 1/2 -2 √2", 0.8, /That is the margin/],
  ["1/2 1/2 ? 2.828", 0.8, /b cannot be read/],
  ["1/2 1/2 -2 2.828", 1, /Solved/],
])("the answers %j score %d, with a hint at the first wrong step", async (answers, score, hint) => {
  const marks = await marked({ ...FOUR, multipliers: "1/4 0 1/4", answers });
  expect(marks).toMatchObject({ score, solved: score === 1, verdict: expect.stringMatching(hint) });
});

test("a kernel's homework does not ask for w, and practice asks only for multipliers", async () => {
  expect((await marked({ ...FOUR, kernel: "rbf" })).steps.map(({ name }) => name)).toEqual([
    "multipliers",
    "b",
    "width",
  ]);
  expect(await marked({ ...FOUR, homework: "false", multipliers: "1/4 0 1/4" })).toMatchObject({
    solved: true,
  });
});

test("rounded multipliers pass where the key's own meet their conditions only roughly", async () => {
  const problem = { c: "10", kernel: "poly", points: "0,1,-1; 5,2,1; 1,2,-1; 2,0,1; 2,0,-1; 2,0,1; 2,2,-1" };
  expect((await marked({ ...problem, multipliers: "0.030 0 0 0.034 10 9.999 0.003" })).each[0]).toBe("right");
});
