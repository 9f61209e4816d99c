import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { LinearSVC, LinearSVR, loadLiblinearModel, loadModel } from "widemargin";
import { writeLibsvm } from "widemargin/data";
import { loadModel as loadLightly } from "widemargin/predict";
import { liblinearPath } from "../../scripts/browsers.mjs";
import { lacks } from "../../scripts/optional.mjs";
import { clouds, expectClose, expectError } from "../library/helpers.ts";
import { workshop } from "./peers.ts";

const { folder, read, write } = workshop();
const run = (command) => {
  const [program, ...args] = command.split(" ");
  execFileSync(`liblinear-${program}`, args, { cwd: folder, stdio: "pipe" });
};
const lines = (name) =>
  read(name)
    .trim()
    .split("\n")
    .map((line) => line.trim().split(" ").map(Number));

/** Writes the file "data". The first label to appear is neither the least nor the greatest. */
function stage(labels) {
  const { X, y, values } = clouds(150, { columns: 4, classes: labels?.length ?? 2, apart: 1 });
  const targets = labels ? y.map((number) => labels[number]) : values;
  write("data", writeLibsvm(X, targets));
  return { X, y: targets };
}

/** The labels that the file "model" gives. */
function predictThere(X) {
  write("rows", writeLibsvm(X, Array(X.length).fill(0)));
  run("predict rows model out");
  return lines("out").flat();
}

const CLASSES = [
  [-1, 1],
  [5, 2],
  [7, -3, 12, 5],
];

describe.skipIf(lacks(liblinearPath, "liblinear-train"))("LIBLINEAR", () => {
  test.each([0, 1, 2, 3, 4, 5, 6, 7])("the classifier of -s %i predicts here as there", async (solver) => {
    const isLogistic = [0, 6, 7].includes(solver);
    for (const [number, labels] of CLASSES.entries()) {
      const { X } = stage(labels);
      run(`train -s ${solver} -B ${[-1, 1, 2.5][(number + solver) % 3]} data model`);
      run(`predict -b ${Number(isLogistic)} data model out`);
      const model = await loadModel(JSON.stringify(await loadLiblinearModel(read("model"))));
      const out = lines("out");
      const order = isLogistic && out.shift().slice(1);
      expect(model.predict(X)).toEqual(out.map(([label]) => label));
      expect(model.predict(X.map((x) => [...x, 9]))).toEqual(model.predict(X));
      if (order)
        expectClose(
          model.predictProba(X).flat(),
          out.flatMap((row) => model.classes.map((label) => row[1 + order.indexOf(label)])),
          1e-5,
        );
    }
  });

  test.each([4, 5, 6].flatMap((solver) => [...CLASSES, [0, 1], [1, 0]].map((labels) => [solver, labels])))(
    "-s %i on %j breaks ties here as there, however it is saved",
    async (solver, labels) => {
      const { X: rows } = stage(labels);
      run(`train -s ${solver} data model`);
      // With no bias, every f is 0 in an empty row. Far out, several sigmoids round to 1.
      const X = [[0, 0, 0, 0], ...rows.map((row) => row.map((value) => 1e4 * value))];
      const theirs = predictThere(X);
      const model = await loadLiblinearModel(read("model"));
      const saved = [JSON.stringify(model), model.toBytes()];
      for (const copy of [
        model,
        ...(await Promise.all([...saved.map(loadModel), ...saved.map(loadLightly)])),
      ])
        expect(copy.predict(X)).toEqual(theirs);
      expect(await model.predictAsync(X)).toEqual(theirs);
      const [scores] = model.classScores(X);
      expect(scores[model.classes.indexOf(theirs[0])]).toBe(Math.max(...scores));
      write("model", model.toLiblinear().model);
      expect(predictThere(X)).toEqual(theirs);
    },
  );

  test.each(CLASSES.map((labels) => [labels]))(
    "our model of %j breaks ties there as here",
    async (labels) => {
      const { X, y } = stage(labels);
      const model = await LinearSVC.fit(X, y, { penalty: "l1", C: 1e-6 });
      expect([...model.weightsOf(labels[0]).coef, model.weightsOf(labels[0]).intercept]).toEqual([
        0, 0, 0, 0, 0,
      ]);
      write("model", model.toLiblinear().model);
      expect(predictThere(X)).toEqual(model.predict(X));
    },
  );

  test.each(CLASSES.map((labels) => [labels]))(
    "our probabilities for %j decide there too",
    async (labels) => {
      const { X, y } = stage(labels);
      const sampleWeight = y.map((label) => (label === labels[0] ? 0.2 : 1));
      const [model, plain] = await Promise.all(
        [true, false].map((probability) => LinearSVC.fit(X, y, { C: 0.001, sampleWeight, probability })),
      );
      expect(model.predict(X)).not.toEqual(plain.predict(X));
      write("model", model.toLiblinear().model);
      expect(predictThere(X)).toEqual(model.predict(X));
      run("predict -b 1 data model out");
      const [[, ...order], ...out] = lines("out");
      const theirs = out.flatMap((row) => model.classes.map((label) => row[1 + order.indexOf(label)]));
      expectClose(model.predictProba(X).flat(), theirs, 1e-5);
    },
  );

  test.each([11, 12, 13])("the regressor of -s %i predicts here as there", async (solver) => {
    const { X } = stage();
    run(`train -s ${solver} -B 1 data model`);
    run("predict data model out");
    expectClose((await loadLiblinearModel(read("model"))).predict(X), lines("out").flat(), 1e-5);
  });

  test.each([...CLASSES, undefined].map((labels) => [labels]))(
    "a model of %j predicts there as here",
    async (labels) => {
      const { X, y } = stage(labels);
      for (const options of [{ scaling: "standard" }, { penalty: "l1" }]) {
        const model = await (labels ? LinearSVC : LinearSVR).fit(X, y, options);
        write("model", model.toLiblinear().model);
        run("predict data model out");
        expectClose(model.predict(X), lines("out").flat(), 1e-5);
      }
    },
  );

  test.each([
    ["-s 2 -w7 3", { classWeight: { 7: 3 } }],
    ["-s 3", { loss: "hinge" }],
    ["-s 5", { penalty: "l1" }],
    ["-s 12 -p 0.2", { loss: "squared-epsilon-insensitive", epsilon: 0.2 }],
    ["-s 13 -p 0.2", { epsilon: 0.2 }],
  ])("train %s solves the same problem as fit", async (flags, options) => {
    const classifies = !options.epsilon;
    const { X, y } = stage(classifies ? CLASSES[2] : undefined);
    run(`train ${flags} -c 0.05 -B 1 -e 1e-8 data model`);
    const models = [
      await loadLiblinearModel(read("model")),
      await (classifies ? LinearSVC : LinearSVR).fit(X, y, { ...options, C: 0.05, tol: 1e-10 }),
    ];
    expectClose(
      ...models.map((model) => (classifies ? model.classScores(X).flat() : model.predict(X))),
      1e-3,
    );
  });
});

test("labels that are not integers travel beside the file", async () => {
  const { X, y } = clouds(60, { classes: 3 });
  const model = await LinearSVC.fit(
    X,
    y.map((number) => ["b", "c", "a"][number]),
  );
  const { model: text, labels } = model.toLiblinear();
  const loaded = await loadLiblinearModel(text, { labels });
  expect(loaded.classScores(X)).toEqual(model.classScores(X));
  expect(loaded.toLiblinear()).toEqual({ model: text, labels: ["a", "b", "c"] });
});

test("class weights that decide with probabilities are refused, and fills are not", async () => {
  const { X, y } = clouds(60);
  const train = (options) => LinearSVC.fit(X, y, { classWeight: { 1: 5 }, missing: "fill", ...options });
  const [weighted, plain] = [await train({ probability: true }), await train()];
  await expectError(
    () => weighted.toLiblinear(),
    { code: "unsupported" },
    /class weights.*without probability/,
  );
  expect((await loadLiblinearModel(plain.toLiblinear().model)).predict(X)).toEqual(plain.predict(X));
});

test("a model that was saved with no tieOrder gives a tie to the smallest label, and a wrong one is refused", async () => {
  const text = "solver_type L1R_LR\nnr_class 3\nlabel 2 0 1\nnr_feature 1\nbias -1\nw\n1 -1 0.5";
  const { tieOrder, ...saved } = (await loadLiblinearModel(text)).toJSON();
  expect(tieOrder).toEqual([2, 0, 1]);
  expect((await loadModel(saved)).predict([[0]])).toEqual([0]);
  for (const wrong of [[], [1, 0], [2, 0, 0], [3, 0, 1], [2, 0, 1, 1]])
    await expectError(() => loadModel({ ...saved, tieOrder: wrong }), { code: "invalid-model" }, /tieOrder/);
});

test.each([
  ["a LIBSVM model", /solver_type.*/, "svm_type c_svc", /Line 1 of the LIBLINEAR model file/],
  ["a one-class model", /L2R\w+/, "ONECLASS_SVM", /a classifier or a regressor/],
  ["a repeated label", "label 1 0", "label 1 1", /distinct labels/],
  ["a missing line", "bias 1\n", "", /bias above/],
  ["too few weights", "nr_feature 2", "nr_feature 3", /1 numbers/],
  ["too many weights", "nr_feature 2", "nr_feature 1", /no more weights/],
  ["a huge header", "nr_feature 2", "nr_feature 9000000", /9000000 lines of weights/],
  ["a weight that is no number", /\S+\n$/, "nan\n", /a number/],
])("%s is refused", async (_, from, to, message) => {
  const { X, y } = clouds(20);
  const text = (await LinearSVC.fit(X, y)).toLiblinear().model.replace(from, to);
  await expectError(() => loadLiblinearModel(text), { code: "invalid-model" }, message);
});
