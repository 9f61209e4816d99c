import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import {
  checkDual,
  crossValidate,
  gridSearch,
  LinearSVC,
  limits,
  NuSVC,
  OneClassSVM,
  SVC,
  SVR,
} from "widemargin";
import {
  CLASSIFIERS,
  clouds,
  column,
  dot,
  ESTIMATORS,
  expectClose,
  expectError,
  flat,
  KINDS,
  linear,
  REGRESSORS,
  range,
  sparse,
  train,
} from "./helpers.ts";

const [X, y] = [column(0, 1, 2, 3), [0, 0, 1, 1]];
const invalidData = (fields?) => ({ code: "invalid-data", ...fields });
const invalidOption = (option) => ({ code: "invalid-option", option });

describe.each(KINDS)("%s", (kind) => {
  test("names a bad cell in every form of X, in training and in prediction", async () => {
    const model = await train(
      kind,
      [
        [0, 0],
        [1, 1],
      ],
      [0, 1],
    );
    const at = invalidData({ row: 1, column: 0 });
    for (const cell of [NaN, -Infinity, null, undefined, "3", true, 3n, [3]]) {
      const inputs = [
        [
          [0, 0],
          [cell, 1],
        ],
        { data: [0, 0, cell, 1], columns: 2 },
        { indptr: [0, 0, 2], indices: [1, 0], data: [1, cell], columns: 2 },
      ];
      if (typeof cell === "number") inputs.push([[0, 0], Float32Array.of(cell, 1)], flat(inputs[0]));
      if (typeof cell === "bigint") inputs.push([[0, 0], BigInt64Array.of(cell, 1n)]);
      for (const input of inputs) {
        await expectError(() => train(kind, input, [0, 1]), at, /row 1, column 0/);
        await expectError(() => model.predict(input), at);
      }
    }
  });

  test.each([
    ["no rows", [], /no rows/],
    ["no columns", [[], []], /no columns/],
    ["ragged rows", [[0, 0], [1]], /Row 1 of X has length 1, but row 0 has length 2/],
    ["a list of numbers", [0, 1], /\[\[1\], \[2\]\]/],
    ["records", [{ a: 0 }, { a: 1 }], /Row 0 of X is an object/],
    ["text", "0,1", /array of rows/],
    ["a promise", Promise.resolve(), /await/],
    ["nothing", undefined, /undefined/],
    ["a part of a row", { data: [1, 2, 3], columns: 2 }, /whole number of rows/],
    ["no width", { data: [1, 2] }, /X.columns/],
    ["a falling indptr", { indptr: [0, 2, 1], indices: [0], data: [1], columns: 1 }, /indptr/],
    ["an empty indptr", { indptr: [], indices: [], data: [], columns: 1 }, /indptr/],
    ["no indices", { indptr: [0, 1, 1], data: [1], columns: 1 }, /indices/],
    ["an index too large", { indptr: [0, 0, 1], indices: [1], data: [1], columns: 1 }, /index 1/],
    ["a negative index", { indptr: [0, 0, 1], indices: [-1], data: [1], columns: 1 }, /index -1/],
    [
      "repeats that overflow",
      { indptr: [0, 0, 2], indices: [0, 0], data: [1e308, 1e308], columns: 1 },
      /Infinity/,
    ],
  ])("refuses an X with %s", (_, input, message) =>
    expectError(() => train(kind, input, [0, 1]), invalidData(), message),
  );

  test("predicts nothing for no rows, and refuses the wrong width", async () => {
    const model = await train(kind, X, y);
    expect(model.predict([])).toEqual([]);
    await expectError(() => model.predict([[1, 2]]), invalidData(), /2 columns, but the model takes 1/);
    await expectError(() => model.score([], []), invalidData());
    await expectError(() => model.score(X, [1]), invalidData(), /length 1/);
  });

  test.each([
    ["kernel", "gaussian"],
    ["gamma", 0],
    ["gamma", "1"],
    ["degree", 2.5],
    ["coef0", NaN],
    ["tol", 0],
    ["scaling", true],
    ["seed", 0.5],
    ["signal", new AbortController()],
    ["onProgress", true],
    ["maxIterations", -1],
    ["timeLimitMs", 0],
    ["cacheSizeMb", 0],
    ["workers", -1],
    ["schema", {}],
    ["warmStart", {}],
    ["sampleWeight", [1]],
    ["sampleWeight", [1, 1, -1, 1]],
    ["sampleWeight", [0, 0, 0, 0]],
    ["C", 0],
    ["C", NaN],
    ["nu", 0],
    ["nu", 1.1],
    ["epsilon", -1],
    ["probability", 1],
    ["shrinking", true],
    ["classWeight", { 2: 1 }],
    ["classWeight", { 1: -1 }],
    ["classWeight", new Map([["1", 2]])],
    ["constructor", 1],
  ])("refuses %s: %s", (option, value) =>
    expectError(() => train(kind, X, y, { [option]: value }), invalidOption(option), option),
  );

  test("takes undefined for the default, and the parameters of other kernels", async () => {
    const model = await train(kind, X, y, {
      C: undefined,
      nu: undefined,
      gamma: undefined,
      degree: 5,
      coef0: 2,
    });
    expect(model.decisionFunction(X)).toEqual((await train(kind, X, y)).decisionFunction(X));
  });

  test("copies its input before fit returns, and never changes it", async () => {
    const data = clouds(30);
    const given = {
      rows: flat(data.X),
      y: Float64Array.from(data.y),
      sampleWeight: new Float64Array(30).fill(2),
    };
    const before = structuredClone(given);
    const run = () =>
      train(kind, given.rows, given.y, { sampleWeight: given.sampleWeight, scaling: "range" });
    const expected = await run();
    expect(given).toEqual(before);
    const pending = run();
    for (const array of [given.rows.data, given.y, given.sampleWeight]) array.fill(NaN);
    expect((await pending).toJSON()).toEqual(expected.toJSON());
  });

  test("keeps the caller's row numbers past rows of no weight", async () => {
    const model = await train(kind, column(50, 0, 60, 2), [0, 0, 1, 1], { sampleWeight: [0, 1, 0, 1] });
    expect(model.support).toEqual([1, 3]);
    expect(model.supportVectors).toEqual(column(0, 2));
  });

  test("has no unfitted model", () =>
    expectError(() => new ESTIMATORS[kind](), { code: "unsupported" }, /fit/));
});

test.each(CLASSIFIERS)("%s refuses bad labels, and a single class", async (kind) => {
  for (const label of [NaN, null, undefined, "1", [1]])
    await expectError(() => train(kind, X, [0, 0, label, 1]), invalidData({ row: 2 }));
  await expectError(() => train(kind, X, [0, 1]), invalidData(), /length 2.*4 rows/);
  await expectError(() => train(kind, X), invalidData(), /y is undefined/);
  await expectError(() => train(kind, X, [7, 7, 7, 7]), { code: "single-class" }, /only 7/);
  await expectError(() => train(kind, X, y, { sampleWeight: y }), { code: "single-class" }, /weight/);
  await expectError(async () => (await train(kind, X, y)).score(X, y.map(String)), invalidData({ row: 0 }));
});

test.each(REGRESSORS)("%s refuses a y that is not finite numbers, and an infinite C", async (kind) => {
  for (const value of [NaN, "1", true])
    await expectError(() => train(kind, X, [0, value, 1, 1]), invalidData({ row: 1 }));
  await expectError(() => train(kind, X, y, { C: Infinity }), invalidOption("C"));
});

test("an option of another estimator is refused", async () => {
  const foreign = { SVC: "nu", NuSVC: "C", SVR: "classWeight", NuSVR: "epsilon", OneClassSVM: "probability" };
  for (const [kind, option] of Object.entries(foreign))
    await expectError(
      () => train(kind, X, y, { [option]: 0.5 }),
      invalidOption(option),
      `${kind} has no option`,
    );
  await expectError(() => ESTIMATORS.OneClassSVM.fit(X, y), invalidOption("options"));
});

test.each([
  ["maxIter", "maxIterations"],
  ["max_iter", "maxIterations"],
  ["cost", "C"],
  ["c", "C"],
  ["class_weight", "classWeight"],
  ["cv", "folds"],
  ["n_jobs", "workers"],
])("%s suggests %s", (theirs, ours) =>
  expectError(
    () => crossValidate(SVC, X, y, { [theirs]: 3 }),
    invalidOption(theirs),
    `Did you mean "${ours}"`,
  ),
);

test("a warm start must be of the same estimator and as many rows", async () => {
  const warmStart = await SVC.fit(X, y);
  await expectError(() => NuSVC.fit(X, y, { warmStart }), invalidOption("warmStart"), /SVC fitted on 4/);
  await expectError(() => SVC.fit(X.slice(1), y.slice(1), { warmStart }), invalidOption("warmStart"));
});

test("sparse entries may come in any order, and repeats are summed", async () => {
  const input = { indptr: [0, 2, 5], indices: [1, 1, 2, 0, 2], data: [7, -7, 1, 3, 3], columns: 3 };
  const model = await SVC.fit(input, [0, 1], linear(10));
  expectClose([...model.coef, model.intercept], [6 / 25, 0, 8 / 25, -1]);
});

test("wide sparse rows stay sparse, under scaling too", async () => {
  // As dense doubles these would take 16 GB.
  const [rows, columns] = [2000, 1_000_000];
  const labels = range(rows).map((row) => row % 2);
  const indices = labels.flatMap((label, row) => [label, 2 + 499 * row]);
  const input = {
    indptr: range(rows + 1).map((row) => 2 * row),
    indices,
    data: indices.map(() => 1),
    columns,
  };
  for (const options of [{ kernel: "linear" }, { scaling: "range", gamma: 0.1 }])
    expect((await SVC.fit(input, labels, options)).score(input, labels)).toBe(1);
});

describe("a kernel of one's own", () => {
  const gram = X.map((a) => X.map((b) => dot(a, b)));
  const kernel = "precomputed";

  test("may be a sparse matrix, and predicts from a value for each training row", async () => {
    const model = await SVC.fit(sparse(gram), y, { kernel, C: 10 });
    expectClose(model.decisionFunction([X.map(([x]) => 4 * x)]), [5]);
    await expectError(() => model.predict([[1]]), invalidData(), /each training row/);
  });

  test("must be square and symmetric, and takes no scaling", async () => {
    await expectError(() => SVC.fit(X, y, { kernel }), invalidData(), /square/);
    await expectError(
      () =>
        SVC.fit(
          [
            [1, 0],
            [1, 1],
          ],
          [0, 1],
          { kernel },
        ),
      invalidData({ row: 1, column: 0 }),
    );
    await expectError(() => SVC.fit(gram, y, { kernel, scaling: "range" }), invalidOption("scaling"));
  });

  test("must, as a function, be symmetric and finite", async () => {
    await expectError(() => SVC.fit(X, y, { kernel: (a) => a[0] }), invalidOption("kernel"), /symmetric/);
    await expectError(() => SVC.fit(X, y, { kernel: () => NaN }), invalidOption("kernel"), /NaN/);
  });

  test("passes on what the function throws", async () => {
    const fault = new Error("mine");
    const throwing = () => {
      throw fault;
    };
    await expect(SVC.fit(X, y, { kernel: throwing })).rejects.toBe(fault);
  });
});

describe("past a limit, the answer is too-large", () => {
  const emptyRows = (rows, columns = 1) => ({
    indptr: new Int32Array(rows + 1),
    indices: [],
    data: [],
    columns,
  });
  const alternating = (rows) => new Uint8Array(rows).map((_, row) => row % 2);
  const tooMany = (limit) => [emptyRows(limit + 1), alternating(limit + 1)];
  const attempts = {
    rows: (limit) => SVR.fit(emptyRows(limit + 1), []),
    columns: (limit) => SVC.fit(emptyRows(2, limit + 1), [0, 1]),
    values: (limit) => SVC.fit(new Array(limit / 1000 + 1).fill(new Float64Array(1000)), []),
    classes: (limit) => SVC.fit(emptyRows(limit + 1), range(limit + 1)),
    characters: (limit) =>
      LinearSVC.fit(Array(limit / 1e6 + 1).fill("a".repeat(1e6)), alternating(limit / 1e6 + 1)),
    textLength: (limit) => LinearSVC.fit(["a".repeat(limit + 1), "b"], [0, 1]),
    kernelMatrixRows: (limit) => SVC.fit(...tooMany(limit), { kernel: dot }),
    kernelValues: async (limit) => (await SVC.fit(X, y)).kernelMatrix(emptyRows(Math.sqrt(limit) + 1)),
    traceRows: (limit) => SVC.trace(...tooMany(limit)).next(),
    gridCells: (limit) =>
      gridSearch(SVC, X, y, { folds: 2, grid: { C: range(limit + 1).map((i) => i + 1) } }),
  };

  // bytes.test.ts builds a model that passes the limit on JSON.
  const { jsonCharacters: _, ...onInput } = limits;
  test.each(Object.entries(onInput))("for %s", (name, limit) =>
    expectError(() => attempts[name](limit), { code: "too-large", limit }),
  );

  test("for checkDual, and for probabilities", async () => {
    await expectError(() => checkDual(...tooMany(limits.kernelMatrixRows), []), { code: "too-large" });
    const labels = new Int32Array(200_000).map((_, row) => row % 1000);
    await expectError(() => SVC.fit(emptyRows(200_000), labels, { probability: true }), {
      code: "too-large",
    });
  });
});

test("a quantity is not taken for classes, but a few fractions are", async () => {
  const { X, values } = clouds(60);
  await expectError(() => SVC.fit(X, values), { code: "invalid-data" }, /use SVR/);
  const grades = range(60).map((row) => (row % 30) / 2);
  expect((await SVC.fit(X, grades)).classes).toHaveLength(30);
});

test("options after a y that one-class does not take are not passed over", () =>
  expectError(
    () => OneClassSVM.fit(column(0, 1), undefined, { nu: 0.1 }),
    { code: "invalid-option" },
    /no y/,
  ));

test("a Map of class weights may come from another realm", async () => {
  const classWeight = runInNewContext("new Map([[0, 2]])");
  expect((await SVC.fit(column(0, 1), [0, 1], { classWeight })).params.classWeight).toEqual({ 0: 2 });
});

test.each([Float32Array, Float64Array])("a bad cell in a %o is named", async (Cells) => {
  const rows = [Cells.of(1, 2), Cells.of(3, NaN)];
  for (const X of [rows, { data: Cells.of(1, 2, 3, Infinity), columns: 2 }])
    await expectError(() => SVC.fit(X, [0, 1]), { code: "invalid-data", row: 1, column: 1 });
});

test("big integers are refused, not converted", () =>
  expectError(
    () => SVC.fit({ data: BigInt64Array.of(1n, 2n), columns: 1 }, [0, 1]),
    { code: "invalid-data", row: 0 },
    /Convert/,
  ));
