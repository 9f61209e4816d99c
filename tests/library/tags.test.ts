import { expect, test } from "vitest";
import { crossValidate, gridSearch, LinearSVC, loadModel, SVC, trainTestSplit } from "widemargin";
import { loadModel as loadLight } from "widemargin/predict";
import { clouds, expectClose, expectError, range, sum } from "./helpers.ts";
import { tickets } from "./texts.ts";

/** Five tags of falling frequency, each of which follows one column. Some rows have none. */
function tagged(rows, columns, seed = 1) {
  const { X } = clouds(rows, { columns, apart: 0, seed });
  return {
    X,
    y: X.map((x) => [4, 3, 2, 1, 0].filter((tag) => x[tag] + 0.5 * Math.sin(1e3 * x[5]) > tag / 4)),
  };
}

test.each([
  [6, {}],
  [80, {}],
  [80, { loss: "hinge", classWeight: "balanced" }],
  [6, { penalty: "l1", scaling: "standard" }],
])("each tag's machine is its own two-class fit, on %i columns under %j", async (columns, own) => {
  const [{ X, y }, options] = [tagged(200, columns), { ...own, tol: 1e-7 }];
  const model = await LinearSVC.fit(X, y, options);
  const scores = model.classScores(X);
  for (const tag of model.classes) {
    const alone = await LinearSVC.fit(
      X,
      y.map((tags) => tags.includes(tag)),
      options,
    );
    expectClose(
      scores.map((row) => row[tag]),
      alone.decisionFunction(X),
      0.02,
    );
  }
  expect(model.predict(X)).toEqual(scores.map((row) => range(5).filter((tag) => row[tag] > 0)));
});

test.each([
  {},
  { probability: true },
  { probability: true, classWeight: { 4: 5 } },
  { threshold: "f1" },
  { maxWeights: 8 },
])("a model under %j tags alike from every file, entry and number of workers", async (options) => {
  const [{ X, y }, later] = [tagged(3000, 60), tagged(500, 60, 2)];
  const model = await LinearSVC.fit(X, y, options);
  const expected = model.predict(later.X);
  expect(model.score(later.X, later.y)).toBeGreaterThan(0.75);
  for (const other of [
    await loadModel(JSON.stringify(model)),
    await loadLight(model.toBytes()),
    await LinearSVC.fit(X, y, { ...options, workers: 0 }),
  ])
    expect(other.predict(later.X)).toEqual(expected);
  expect(await model.predictAsync(later.X)).toEqual(expected);
});

test("each tag has a probability of its own, and a class weight moves only the decision", async () => {
  const [{ X, y }, later] = [tagged(3000, 6), tagged(3000, 6, 2)];
  const model = await LinearSVC.fit(X, y, { probability: true, classWeight: { 4: 4 } });
  const [chances, found] = [model.predictProba(later.X), model.predict(later.X)];
  for (const tag of range(5))
    expectClose(
      sum(chances.map((row) => row[tag])) / 3000,
      later.y.filter((tags) => tags.includes(tag)).length / 3000,
      0.02,
    );
  expect(found).toEqual(chances.map((row) => range(5).filter((tag) => row[tag] > (tag === 4 ? 0.2 : 0.5))));
});

test("one tag or two still give arrays, and repeats count once", async () => {
  const X = range(20).map((row) => [row - 9.5]);
  const one = await LinearSVC.fit(
    X,
    X.map(([x]) => (x > 0 ? ["big", "big"] : [])),
  );
  expect((await loadLight(one.toBytes())).predict([[-5], [5]])).toEqual([[], ["big"]]);
  const two = await LinearSVC.fit(
    X,
    X.map(([x]) => (x > 0 ? ["z", "a"] : ["a"])),
  );
  expect((await loadModel(two.toBytes())).predict([[-5], [5]])).toEqual([["a"], ["a", "z"]]);
  for (const member of [
    () => one.decisionFunction(X),
    () => two.pair("a", "z"),
    () => two.toLiblinear(),
    () => one.toLibsvm(),
  ])
    await expectError(member, { code: "unsupported" });
});

test("a search scores tags by their micro-averaged F1, of the models of its folds", async () => {
  const { texts, tags } = tickets(300, { most: 3, noise: 0.3 });
  const folds = texts.map((_, row) => row % 2);
  const { scores, predictions, baseline } = await crossValidate(LinearSVC, texts, tags, { folds, tol: 1e-8 });
  const [train, test] = [(_, row) => folds[row], (_, row) => !folds[row]];
  const model = await LinearSVC.fit(texts.filter(train), tags.filter(train), { tol: 1e-8 });
  expect(predictions.filter(test)).toEqual(model.predict(texts.filter(test)));
  const hits = sum(
    tags.map((own, row) => (folds[row] ? 0 : own.filter((tag) => predictions[row].includes(tag)).length)),
  );
  expectClose(
    [scores[0], model.score(texts.filter(test), tags.filter(test))],
    Array(2).fill((2 * hits) / (tags.filter(test).flat().length + predictions.filter(test).flat().length)),
  );
  expect(baseline).toBeLessThan(scores[0]);

  const split = trainTestSplit(texts, tags);
  expect(split.test.y).toEqual(split.test.rows.map((row) => tags[row]));
  const search = await gridSearch(LinearSVC, split.train.X, split.train.y, {
    probability: true,
    grid: { C: [0.01, 4] },
  });
  expect(search.model.score(split.test.X, split.test.y)).toBeGreaterThan(0.85);
});

test("tags that do not fit are refused with the cause", async () => {
  const X = [[0], [1], [2]];
  await expectError(() => SVC.fit(X, [["a"], ["b"], []]), { code: "invalid-data" }, /Use LinearSVC/);
  await expectError(() => LinearSVC.fit(X, [["a"], "b", []]), { code: "invalid-data", row: 1 });
  await expectError(() => LinearSVC.fit(X, [[], ["a"], [1]]), { code: "invalid-data", row: 2 });
  await expectError(() => LinearSVC.fit(X, [[], [], []]), { code: "single-class" });
  await expectError(() => LinearSVC.fit(X, [["a"], ["b"], []], { reject: 0.1 }), { option: "reject" });
  await expectError(() => crossValidate(LinearSVC, X, [["a"], ["b"], []], { folds: 3, scoring: "f1" }), {
    option: "scoring",
  });
});
