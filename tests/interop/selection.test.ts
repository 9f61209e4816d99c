// Thresholds, folds and the weights of terms, beside scikit-learn's.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { classificationReport, crossValidate, LinearSVR, SVC } from "widemargin";
import { readRecords } from "widemargin/data";
import { clouds, expectClose, randomOf, range, root, sum } from "../library/helpers.ts";
import { tickets } from "../library/texts.ts";
import { lacksPeers, workshop } from "./peers.ts";

function rare(rows, seed) {
  const random = randomOf(seed + 9);
  const groups = range(rows).map(() => Math.floor(60 * random() ** 2));
  const y = groups.map((group) => Number(random() < (group % 3 ? 0.03 : 0.35)));
  return {
    X: clouds(rows, { columns: 3, apart: 0, seed }).X.map((x, row) => x.map((cell) => cell + y[row])),
    y,
    groups,
  };
}

describe.skipIf(lacksPeers())("as in scikit-learn", () => {
  const [{ X, y, groups }, later, { texts }] = [rare(3000, 1), rare(10_000, 2), tickets(100)];
  const shop = workshop();
  let theirs = {};
  beforeAll(() => {
    shop.write("given.json", JSON.stringify({ X, y, groups, texts, laterX: later.X, laterY: later.y }));
    theirs = JSON.parse(shop.run(`python -B ${join(root, "tests/interop/selection_cases.py")}`));
  });

  async function achieved(threshold) {
    const { classes } = classificationReport(later.y, (await SVC.fit(X, y, { threshold })).predict(later.X));
    return { ...classes[1], falseAlarms: 1 - classes[0].recall };
  }

  test("a threshold achieves what TunedThresholdClassifierCV does", async () => {
    expectClose((await achieved("f1")).f1, theirs.f1.f1, 0.015);
    const { recall, falseAlarms } = await achieved({ recall: 0.8 });
    expectClose(recall, 0.8, 0.03);
    // Its recall must hold in every fold, and so comes out higher.
    expectClose(recall, theirs.recall.recall, 0.08);
    expect(falseAlarms).toBeLessThanOrEqual(theirs.recall.falseAlarms);
  });

  test("groups are as evenly spread as by StratifiedGroupKFold", async () => {
    const ours = [];
    const scoring = (truth) => ours.push(truth);
    await crossValidate(SVC, X, y, { folds: { groups }, scoring });
    const unevenness = (folds) =>
      Math.max(
        ...[0, 1].flatMap((label) =>
          folds.map((labels) =>
            Math.abs(
              labels.filter((own) => own === label).length / y.filter((own) => own === label).length - 0.2,
            ),
          ),
        ),
      );
    expect(sum(ours.slice(0, 5).map(({ length }) => length))).toBe(y.length);
    expect(unevenness(ours.slice(0, 5))).toBeLessThanOrEqual(
      unevenness(theirs.groups.map((rows) => rows.map((row) => y[row]))) + 0.01,
    );
  });

  test("forward folds are those of TimeSeriesSplit", async () => {
    const by = (folds) => crossValidate(LinearSVR, X.slice(0, 203), range(203), { folds });
    expect(await by({ forward: 4, gap: 7 })).toEqual(
      await by(theirs.forward.map(([train, test]) => ({ train, test }))),
    );
  });

  test("average precision is average_precision_score", async () => {
    const folds = [{ train: range(1000), test: range(3000).slice(1000) }];
    expectClose(
      (await crossValidate(SVC, X, y, { folds, tol: 1e-6, scoring: "average-precision" })).score,
      theirs.averagePrecision,
      1e-4,
    );
  });

  test("terms weigh what TfidfVectorizer gives them with sublinear_tf", () => {
    const { X, schema } = readRecords(
      texts.map((text) => ({ text })),
      { target: null, text: { words: [1, 2], minCount: 2 } },
    );
    expect(schema.features[0].terms).toEqual(theirs.terms);
    expectClose(X.data, theirs.weights, 1e-4);
  });
});
