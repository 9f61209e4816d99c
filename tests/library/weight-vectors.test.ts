import { expect, test } from "vitest";
import { inspect, loadModel, SVC } from "widemargin";
import { clouds, expectClose, expectError, sparse } from "./helpers.ts";

const head = {
  format: "widemargin",
  version: 2,
  kind: "SVC",
  columns: 2,
  params: { kernel: "linear", gamma: 1 },
};
const line = {
  ...head,
  classes: ["no", "yes"],
  scaling: { center: [1, 0], factor: [2, 1] },
  machines: [{ weights: [3, 4], intercept: -1 }],
};
const againstRest = {
  ...head,
  classes: ["a", "b", "c"],
  oneVsRest: true,
  machines: [
    [1, 0],
    [0, 1],
    [-1, -1],
  ].map((weights) => ({ weights, intercept: 0 })),
};

test("a machine can be weights on the scaled row", async () => {
  const model = await loadModel(line);
  for (const X of [[[2, 0]], sparse([[2, 0]])]) expect([...model.decisionFunction(X)]).toEqual([5]);
  expect([[...model.coef], model.intercept, model.width]).toEqual([[6, 4], -7, 0.4]);
  expect((await loadModel(JSON.stringify(model))).toJSON()).toEqual(model.toJSON());
  for (const member of [
    () => model.supportVectors,
    () => model.dualCoef,
    () => inspect(model, [[0, 0]], ["no"]),
  ])
    await expectError(member, { code: "unsupported" }, /only its weights/);
});

test("one against the rest, the largest f decides", async () => {
  const model = await loadModel(againstRest);
  expect(model.classScores([[1, 2]])).toEqual([[1, 2, -3]]);
  expect(
    model.predict([
      [2, 1],
      [1, 2],
      [-1, -1],
    ]),
  ).toEqual(["a", "b", "c"]);
  await expectError(() => model.pair("a", "b"), { code: "unsupported" });
});

test("one against the rest, probabilities are the sigmoids over their sum", async () => {
  const sigmoids = [-1, 0, -1, 0, -1, 0];
  const model = await loadModel({ ...againstRest, sigmoids, classWeights: [1, 1, 6] });
  const X = [[Math.log(3), 0]];
  expectClose(model.predictProba(X)[0], [1 / 2, 1 / 3, 1 / 6], 1e-12);
  expectClose(model.classScores(X)[0], [3 / 11, 2 / 11, 6 / 11], 1e-12);
  expect(model.predict(X)).toEqual(["c"]);
});

test.each([
  { machines: [{ weights: [3], intercept: 0 }] },
  { machines: [{ intercept: 0 }] },
  { params: { kernel: "rbf", gamma: 1 } },
  { oneVsRest: true },
  { fill: [1] },
  { classWeights: [1, 2] },
  { sigmoids: [-1, 0], classWeights: [1, 0] },
  { ...againstRest, machines: againstRest.machines.with(1, { support: [], coef: [], intercept: 0 }) },
])("a file whose parts do not fit is refused (%#)", async (damage) => {
  await expectError(() => loadModel({ ...line, ...damage }), { code: "invalid-model" });
});

test.each([
  ["with an origin", (x) => x + 1000, {}],
  ["scaled, with no origin", (x) => (x > 0.5 ? x : 0), { scaling: "standard" }],
  ["under a budget", (x) => x, { maxSupportVectors: 5 }],
])(
  "the w that a fit hands over predicts as the w that a loaded model sums: %s",
  async (_, change, options) => {
    const { X: plain, y } = clouds(300, { columns: 6, classes: 3, apart: 0.3 });
    const X = plain.map((row) => row.map(change));
    const bitsOf = (model) => [model.classScores(X), model.pair(0, 2).coef, model.toBytes()];
    for (const rows of [X, sparse(X)]) {
      const model = await SVC.fit(rows, y, { kernel: "linear", ...options });
      expect(model.toJSON().machines.filter(({ weights }) => weights)).toEqual([]);
      expect(bitsOf(model)).toEqual(bitsOf(await loadModel(JSON.stringify(model))));
    }
  },
);
