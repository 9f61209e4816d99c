import { expect, test } from "vitest";
import { SVC } from "widemargin";
import { binary } from "../../wasm/generated/kernel.ts";
import { predictorsOf, preparePrediction } from "../../wasm/src/engine/predictors.ts";
import { column, expectError } from "./helpers.ts";

test("a fault of the library's own is internal, and the next call works", async () => {
  await preparePrediction("SVC", binary);
  const row = { rows: 1, columns: 1, values: Float64Array.of(2) };
  const specWith = (name) => () => ({
    kernel: { name, gamma: 1, degree: 3, coef0: 0 },
    supportVectors: row,
    classCount: 0,
    machines: [{ support: Int32Array.of(0), coef: Float64Array.of(1), intercept: 0 }],
  });
  const evaluate = (name) =>
    predictorsOf("SVC").withPredictor({}, specWith(name), (predictor) => predictor.decisionValues(row));
  expect(() => evaluate("laplacian")).toThrow(expect.objectContaining({ code: "internal" }));
  expect([...evaluate("linear")]).toEqual([4]);
});

test("an error gives its reason and its remedy apart", async () => {
  const { message, reason, remedy } = await expectError(() => SVC.fit(column(0, 1), [0, 0]), {
    code: "single-class",
  });
  expect([message, remedy]).toEqual([`${reason} ${remedy}`, "For one class, use OneClassSVM."]);
});
