import { describe, expect, test } from "vitest";
import { loadLibsvmModel } from "widemargin";
import { writeLibsvm } from "widemargin/data";
import { expectClose, train as trainAs } from "../library/helpers.ts";
import { expectSameLabels, inOwnUnits, sample } from "../libsvm/helpers.ts";
import { lacksPeers, workshop } from "./peers.ts";

const { read, run, write } = workshop();

const FORMULATIONS = [
  ["SVC", "-s 0", [-1, 1]],
  ["SVC", "-s 0", [2, 5]],
  ["SVC", "-s 0", [7, -3, 12, 5]],
  ["NuSVC", "-s 1", [3, 1, 2]],
  ["OneClassSVM", "-s 2", undefined],
  ["SVR", "-s 3", undefined],
  ["NuSVR", "-s 4", undefined],
].map(([kind, flag, labels]) => ({ kind, flag, labels }));
const CLASSIFIERS = FORMULATIONS.filter(({ labels }) => labels);
const KERNELS = [
  ["-t 0", { kernel: "linear" }],
  ["-t 1 -d 2 -g 0.5 -r 1", { kernel: "poly", degree: 2, gamma: 0.5, coef0: 1 }],
  ["-t 2 -g 0.5", { kernel: "rbf", gamma: 0.5 }],
  ["-t 3 -g 0.0625 -r -0.25", { kernel: "sigmoid", gamma: 0.0625, coef0: -0.25 }],
];
/** Away from the origin, which a one-class model with a linear kernel separates its rows from. */
const offCentre = ({ X, y }) => ({ X: X.map(([a, ...others]) => [a + 2, ...others]), y });

/** Writes the files "train" and "test". */
function stage(labels, change = offCentre) {
  const [train, { X, y }] = [sample(120, labels), sample(100, labels, 2)].map(change);
  write("train", writeLibsvm(train.X, train.y));
  write("test", writeLibsvm(X, y));
  return { train, X };
}

const fitted = (kind, { X, y }, options) => trainAs(kind, X, y, options);

function svmPredict(flags, file) {
  run(`svm-predict ${flags} ${file} model out`);
  return read("out")
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" ").map(Number));
}

/** Expects `svm-predict`, with the file "model", to answer as `model` does. */
function expectAgreement(model, X, within, file = "test") {
  const theirs = svmPredict("", file).flat();
  if (model.kind.endsWith("SVR")) expectClose(model.predict(X), theirs, within);
  else expectSameLabels(model, X, theirs, within);
}

function expectSameProbabilities(model, X) {
  const [[, ...order], ...rows] = svmPredict("-b 1", "test");
  const theirs = rows.map(([, ...row]) => model.classes.map((label) => row[order.indexOf(label)]));
  // LIBSVM couples three or more classes only to 0.005 / classes.
  expectClose(model.predictProba(X).flat(), theirs.flat(), order.length > 2 ? 5e-3 : 1e-4);
  expectSameLabels(
    model,
    X,
    rows.map(([label]) => label),
    0,
  );
}

const gram = (rows, others) => rows.map((x) => others.map((z) => (1 + x[0] * z[0] + x[1] * z[1]) ** 2));

/** Writes "train" and "test" as kernel values, each row after its serial number. */
function stagePrecomputed(labels) {
  const [train, test] = [sample(60, labels), sample(100, labels, 2)];
  const line = (y) => (row, i) =>
    `${y[i]} ${[i + 1, ...row].map((value, at) => `${at}:${value}`).join(" ")}\n`;
  for (const [name, { X, y }] of Object.entries({ train, test }))
    write(name, gram(X, train.X).map(line(y)).join(""));
  return { train: { X: gram(train.X, train.X), y: train.y }, X: gram(test.X, train.X) };
}

describe.skipIf(lacksPeers()).each(FORMULATIONS)("$kind $labels", ({ kind, flag, labels }) => {
  test.each(KERNELS)("svm-train %s predicts the same here", async (flags) => {
    const { X } = stage(labels);
    run(`svm-train ${flag} ${flags} train model`);
    const model = await loadLibsvmModel(read("model"));
    expect(model.kind).toBe(kind);
    expectAgreement(model, X, 1e-9);
  });

  test.each(KERNELS)("our fit like %s predicts the same in svm-predict", async (_, options) => {
    const { train, X } = stage(labels);
    const model = await fitted(kind, train, options);
    write("model", model.toLibsvm().model);
    expectAgreement(model, X, 1e-3);
  });

  test("the same parameters give the same answers as svm-train", async () => {
    const { train, X } = stage(labels);
    run(`svm-train ${flag} -e 1e-6 train model`);
    expectAgreement(await fitted(kind, train, { gamma: "auto", tol: 1e-6 }), X, 1e-3);
  });

  test.each(["", "-l 0 -u 1"])(
    "with the range file of svm-scale %s, it takes unscaled rows",
    async (flags) => {
      const { X } = stage(labels, inOwnUnits);
      write("scaled", run(`svm-scale ${flags} -s range train`));
      run(`svm-train ${flag} scaled model`);
      write("scaled", run("svm-scale -r range test"));
      // svm-scale writes six digits.
      expectAgreement(await loadLibsvmModel(read("model"), { range: read("range") }), X, 1e-4, "scaled");
    },
  );

  test.each([
    ["range", "rbf"],
    ["standard", "rbf"],
    // Scaled rows surround the origin, from which a linear one-class model would have to separate them.
    ["range", kind === "OneClassSVM" ? "poly" : "linear"],
    ["standard", "poly"],
  ])("svm-scale applies our %s scaling, with the %s kernel", async (scaling, kernel) => {
    const { train, X } = stage(labels, inOwnUnits);
    const model = await fitted(kind, train, { scaling, kernel, coef0: 1 });
    const files = model.toLibsvm();
    write("model", files.model);
    write("range", files.range);
    write("scaled", run("svm-scale -r range test"));
    expectAgreement(model, X, 1e-3, "scaled");
  });

  test("a precomputed kernel goes both ways", async () => {
    const { train, X } = stagePrecomputed(labels);
    run(`svm-train ${flag} -t 4 train model`);
    expectAgreement(await loadLibsvmModel(read("model")), X, 1e-9);
    const model = await fitted(kind, train, { kernel: "precomputed" });
    write("model", model.toLibsvm().model);
    expectAgreement(model, X, 1e-3);
  });
});

describe.skipIf(lacksPeers())("probabilities", () => {
  test.each(CLASSIFIERS)("of $kind $labels go both ways", async ({ kind, flag, labels }) => {
    const { train, X } = stage(labels);
    run(`svm-train ${flag} -b 1 train model`);
    expectSameProbabilities(await loadLibsvmModel(read("model")), X);
    const model = await fitted(kind, train, { probability: true });
    write("model", model.toLibsvm().model);
    expectSameProbabilities(model, X);
  });

  test.each(["-s 2", "-s 3"])("do not stop a model of svm-train %s from loading", async (flag) => {
    const { X } = stage();
    run(`svm-train ${flag} -b 1 train model`);
    expectAgreement(await loadLibsvmModel(read("model")), X, 1e-9);
  });
});

describe.skipIf(lacksPeers()).each([
  [0, 1],
  [1, 0],
])("with the labels %i and %i", (...labels) => {
  test.each([
    ["-t 0", 1],
    ["-t 2", 1000],
  ])("f = 0 under %s gets svm-predict's label, and does when it is written again", async (flag, tied) => {
    const X = [[0], [2], [tied]];
    write("train", writeLibsvm(X.slice(0, 2), labels));
    write("test", writeLibsvm(X, [0, 0, 0]));
    run(`svm-train ${flag} train model`);
    const expected = [...labels, labels[1]];
    expect(svmPredict("", "test").flat()).toEqual(expected);
    const model = await loadLibsvmModel(read("model"));
    expect(model.predict(X)).toEqual(expected);
    write("model", model.toLibsvm().model);
    expect(svmPredict("", "test").flat()).toEqual(expected);
  });
});

describe.skipIf(lacksPeers())("units", () => {
  test("a zero-based model takes unscaled rows once its range file has the line that the error names", async () => {
    const { train } = stage(undefined, inOwnUnits);
    write(
      "train",
      read("train").replace(/ (\d+):/g, (_, index) => ` ${index - 1}:`),
    );
    write("scaled", run("svm-scale -s range train"));
    run("svm-train -s 3 scaled model");
    const load = (range) => loadLibsvmModel(read("model"), { range, zeroBased: true });
    await expect(load(read("range"))).rejects.toThrow('"0 MIN MAX"');
    const first = train.X.map(([value]) => value);
    const model = await load(`${read("range")}0 ${Math.min(...first)} ${Math.max(...first)}\n`);
    expectAgreement(model, train.X, 1e-4, "scaled");
  });

  test("after svm-scale -y, a regression answers in the target's own", async () => {
    const { train, X } = stage(undefined, inOwnUnits);
    write("scaled", run("svm-scale -y 0 1 -s range train"));
    run("svm-train -s 3 scaled model");
    write("scaled", run("svm-scale -r range test"));
    const [low, high] = [Math.min(...train.y), Math.max(...train.y)];
    const theirs = svmPredict("", "scaled").map(([value]) => low + value * (high - low));
    expectClose((await loadLibsvmModel(read("model"), { range: read("range") })).predict(X), theirs, 1e-4);
  });

  test.each(["linear", "rbf"])("rows far from zero keep their answers with the %s kernel", async (kernel) => {
    const shift = ({ X, y }) => ({ X: X.map(([a, ...others]) => [a + 1e4, ...others]), y });
    const { train, X } = stage(undefined, shift);
    const model = await fitted("SVR", train, { kernel, gamma: 0.5 });
    write("model", model.toLibsvm().model);
    expectAgreement(model, X, 1e-3);
  });

  test("columns that training never saw count as they do in svm-predict", async () => {
    const { X } = stage();
    run("svm-train -s 3 train model");
    const model = await loadLibsvmModel(read("model"));
    for (const rows of [X.map((row) => [...row, 0, 0.5]), X.map((row) => row.slice(0, 2))]) {
      write(
        "test",
        writeLibsvm(
          rows,
          rows.map(() => 0),
        ),
      );
      expectAgreement(model, rows, 1e-9);
    }
  });
});
