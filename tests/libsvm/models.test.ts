import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadLibsvmModel, loadModel, OneClassSVM, SVC, SVR } from "widemargin";
import { column, expectClose, expectError } from "../library/helpers.ts";
import { LINE, RANGE, THREE_CLASSES } from "./files.ts";
import { inOwnUnits, sample } from "./helpers.ts";

describe("reading", () => {
  test.each([
    ["as svm-train writes it", THREE_CLASSES],
    ["with a BOM, CRLF and empty lines", `\uFEFF${THREE_CLASSES.replaceAll("\n", "\r\n\r\n")}`],
  ])("sorts labels that came in order of first appearance, %s", async (_, text) => {
    const model = await loadLibsvmModel(text);
    expect(model.classes).toEqual([3, 5, 7]);
    expect(model.predict(column(0, 2, 6))).toEqual([7, 3, 5]);
    expectClose(model.pair(3, 7).decisionFunction(column(0, 2)), [1, -1], 1e-12);
    expectClose(model.pair(3, 5).decisionFunction(column(2, 6)), [-1, 1], 1e-12);
  });

  test("subtracts rho, and takes rows of any width", async () => {
    const model = await loadLibsvmModel(LINE);
    expect([[[2]], [[2, 1]], [[2, 1, 9]]].flatMap((X) => [...model.predict(X)])).toEqual([3, 6, 6]);
  });

  test("applies a range file, and undoes its scaling of the target", async () => {
    const model = await loadLibsvmModel(LINE, { range: RANGE });
    // (10, 3) scales to (1, 0.5), where f is 2.5, and −1 … 1 stands for 100 … 200.
    expectClose(model.predict([[10, 3]]), [275], 1e-9);
  });

  test("renames class numbers, and sorts the new names", async () => {
    const labels = Object.assign([], { 3: "z", 5: "m", 7: "a" });
    const model = await loadLibsvmModel(THREE_CLASSES, { labels });
    expect(model.classes).toEqual(["a", "m", "z"]);
    expect(model.predict(column(0, 2, 6))).toEqual(["a", "z", "m"]);
  });

  test("never guesses that columns count from 0", async () => {
    const text = LINE.replace("1:1 2:1.5", "0:1 1:1.5");
    await expect(loadLibsvmModel(text)).rejects.toThrow("zeroBased");
    expect([...(await loadLibsvmModel(text, { zeroBased: true })).predict([[2, 1]])]).toEqual([6]);
  });

  test("asks for the line for index 0 that svm-scale leaves out of a range file", async () => {
    const text = LINE.replace("1:1 2:1.5", "0:1 1:1.5");
    const predict = async (lines, row) =>
      (await loadLibsvmModel(text, { zeroBased: true, range: `x\n-1 1\n${lines}` })).predict([row]);
    const refusal = {
      code: "invalid-option",
      option: "range",
      message: expect.stringContaining("0 MIN MAX"),
    };
    await expect(predict("1 0 10\n", [2, 10])).rejects.toMatchObject(refusal);
    // Each row scales to (2, 1).
    expectClose(await predict("1 0 10\n0 -1 1\n", [2, 10]), [6], 1e-12);
    expectClose(await predict("0 10 30\n1 0 10\n", [40, 10]), [6], 1e-12);
    await expect(predict("0 10 30\n2 0 10\n", [2, 10])).rejects.toThrow("another model's");
  });

  test("gives a model with no record of training, which JSON keeps whole", async () => {
    const model = await loadLibsvmModel(LINE, { range: RANGE });
    expect(() => model.summary).toThrow(expect.objectContaining({ code: "unsupported" }));
    expect((await loadModel(JSON.stringify(model))).predict([[1, 2, 3]])).toEqual(model.predict([[1, 2, 3]]));
  });

  test.each([
    ["an unknown formulation", "c_svc", "d_svc", 1],
    ["an unknown header line", "nr_class", "colour 3\nnr_class", 3],
    ["a missing gamma", "linear", "rbf", 8],
    ["a negative gamma", "linear", "rbf\ngamma -1", 9],
    ["too few rho", "rho -1 -1 -2", "rho -1 -1", 8],
    ["counts that do not add up", "nr_sv 1 1 1", "nr_sv 1 1 2", 8],
    ["a decimal comma", "0.125 1:2", "0,125 1:2", 10],
    ["indices that fall", "1:2", "2:1 1:2", 10],
    ["a file cut short", /-0.055.*\n$/, "", 10],
    ["a line too many", /$/, "1 1 1:1\n", 12],
  ])("names the line of %s", async (_, from, to, line) => {
    await expect(loadLibsvmModel(THREE_CLASSES.replace(from, to))).rejects.toMatchObject({
      code: "invalid-model",
      line,
    });
  });

  test.each([
    [THREE_CLASSES, { labels: ["a", "b", "c"] }, { code: "invalid-option", option: "labels" }],
    [LINE, { ranges: RANGE }, { code: "invalid-option", option: "ranges" }],
    [LINE, { range: "x\n-1 1\n1 0 10\n" }, { code: "invalid-option", option: "range" }],
    [LINE, { range: "x\n-1 1\n1 0\n" }, { code: "invalid-model", line: 3 }],
    [LINE, { range: "x\n1 1\n1 0 10\n" }, { code: "invalid-model", line: 3 }],
    [LINE.replace("1:1", "1:1e308"), { range: RANGE }, { code: "invalid-model" }],
    [LINE.replace("2:1.5", "999999999:1"), {}, { code: "too-large" }],
    [Buffer.from(LINE), {}, { code: "invalid-model" }],
  ])("refuses what does not fit: %#", async (text, options, error) => {
    await expect(loadLibsvmModel(text, options)).rejects.toMatchObject(error);
  });
});

describe("writing", () => {
  test("gives the model of a problem solved by hand", async () => {
    const model = await SVC.fit(
      [
        [0, 0],
        [2, 0],
      ],
      ["no", "yes"],
      { kernel: "linear" },
    );
    expect(model.toLibsvm()).toEqual({
      model:
        "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 1\nlabel 1 0\nnr_sv 1 1\nSV\n0.5 1:2\n-0.5\n",
      labels: ["no", "yes"],
    });
  });

  test("refuses a kernel function", async () => {
    const model = await SVC.fit(column(0, 1), [0, 1], { kernel: (a, b) => a[0] * b[0] });
    expect(() => model.toLibsvm()).toThrow(expect.objectContaining({ code: "unsupported" }));
  });

  test("refuses class weights that decide with probabilities, but not either alone, or fills", async () => {
    const { X, y } = sample(60, [0, 1]);
    const classWeight = { 1: 5 };
    const weighted = await SVC.fit(X, y, { classWeight, probability: true });
    await expectError(
      () => weighted.toLibsvm(),
      { code: "unsupported" },
      /class weights.*without probability/,
    );
    const equal = { classWeight: "balanced", probability: true };
    for (const options of [{ classWeight }, { probability: true }, equal, { missing: "fill" }]) {
      const model = await SVC.fit(X, y, options);
      expect((await loadLibsvmModel(model.toLibsvm().model)).predict(X)).toEqual(model.predict(X));
    }
  });

  test("keeps a regression with no support vectors", async () => {
    const { model } = (await SVR.fit(column(0, 1), [5, 5])).toLibsvm();
    expectClose((await loadLibsvmModel(model)).predict(column(3)), [5], 1e-12);
  });

  test("keeps the rows on a one-class boundary inside", async () => {
    const { X } = sample(60);
    const model = await OneClassSVM.fit(X, { nu: 0.1 });
    expect((await loadLibsvmModel(model.toLibsvm().model)).predict(X)).toEqual(model.predict(X));
  });

  test("and reading back keep the labels, each pair's f and the probabilities", async () => {
    const labelSets = [
      [1, -1],
      [0.5, 2 ** 31, 3],
      [true, false],
      ["b", "a c", "é", "D"],
      [9, 2, 4, -7, 0],
    ];
    const options = fc.record({
      kernel: fc.constantFrom("linear", "poly", "rbf"),
      scaling: fc.constantFrom(undefined, "standard", "range"),
      probability: fc.boolean(),
    });
    const holds = async (labels, given, seed) => {
      const plain = sample(40, labels, seed);
      const { X, y } = given.scaling ? inOwnUnits(plain) : plain;
      const model = await SVC.fit(X, y, { ...given, tol: 1e-7 });
      const { model: text, ...files } = model.toLibsvm();
      const loaded = await loadLibsvmModel(text, files);
      expect(loaded.classes).toEqual(model.classes);
      for (const [i, a] of labels.entries())
        for (const b of labels.slice(i + 1))
          expectClose(loaded.pair(a, b).decisionFunction(X), model.pair(a, b).decisionFunction(X), 1e-6);
      if (given.probability) expectClose(loaded.predictProba(X).flat(), model.predictProba(X).flat(), 1e-5);
    };
    await fc.assert(fc.asyncProperty(fc.constantFrom(...labelSets), options, fc.nat(), holds), {
      seed: 5,
      numRuns: 60,
    });
  });
});
