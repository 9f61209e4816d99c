// A budget must be worth more than as many rows taken at random.
import { expect, test } from "vitest";
import { loadLibsvmModel, SVC } from "widemargin";
import { argmax, clouds, dot, expectClose, randomOf, range, sum } from "./helpers.ts";

const [TRAINED, TESTED, BASES] = [600, 1000, 5];

/** Three words of a row's own class, among seventeen that follow Zipf's law. */
function wordCounts(classes, random) {
  const y = range(TRAINED + TESTED).map(() => Math.floor(classes * random()));
  const word = (label, place) => (place < 3 ? 300 + 15 * (label + random()) : 3000 ** random() - 1);
  const rows = y.map((label) => range(20).map((place) => Math.floor(word(label, place))));
  const matrixOf = (some) => ({
    indptr: range(some.length + 1).map((row) => 20 * row),
    indices: some.flat(),
    data: some.flat().map(() => 1),
    columns: 3000,
  });
  return { rows, y, matrixOf };
}

/** The accuracy of a machine for each class against the rest, in the span of the rows from `first` on. */
async function scoreOnBasis(model, { rows, y, matrixOf }, first, size) {
  const values = model.kernelMatrix(matrixOf(rows), matrixOf(rows.slice(first, first + size)));
  const features = rows.map(() => []);
  for (const j of range(size)) {
    const pivot = [...features[first + j]];
    const rest = values[(first + j) * size + j] - dot(pivot, pivot);
    if (rest < 1e-6) continue;
    for (const [row, x] of features.entries())
      x.push((values[row * size + j] - dot(x, pivot)) / Math.sqrt(rest));
  }
  const f = [];
  for (const label of model.classes) {
    const isOwn = y.slice(0, TRAINED).map((other) => other === label);
    const machine = await SVC.fit(features.slice(0, TRAINED), isOwn, { kernel: "linear", workers: 0 });
    f.push(machine.decisionFunction(features.slice(TRAINED)));
  }
  return sum(y.slice(TRAINED).map((label, row) => argmax(f.map((own) => own[row])) === label)) / TESTED;
}

// The last three are word counts under a nearly diagonal kernel.
test.each([...range(60), 66, 123, 186])(
  "a budget is no worse than a random basis of its size: seed %d",
  async (seed) => {
    const random = randomOf(seed);
    const pick = (...choices) => choices[Math.floor(random() * choices.length)];
    const [classes, size, columns] = [pick(2, 3, 5, 8), pick(25, 50), pick(4, 10)];
    const isText = seed % 3 === 0;
    const { X, y } = clouds(TRAINED + TESTED, { classes, columns, seed });
    const data = isText ? wordCounts(classes, random) : { rows: X, y, matrixOf: (some) => some };
    const kernel = pick("rbf", "rbf", "rbf", "poly", "linear");
    const gamma = kernel === "rbf" ? pick(0.3, 1, 3, 10) / (isText ? 100 : columns) : "scale";
    const part = (from, to) => [data.matrixOf(data.rows.slice(from, to)), data.y.slice(from, to)];
    const model = await SVC.fit(...part(0, TRAINED), { kernel, gamma, coef0: 1, maxSupportVectors: size });
    let atRandom = 0;
    for (const basis of range(BASES))
      atRandom += (await scoreOnBasis(model, data, basis * size, size)) / BASES;
    expect(model.support.length).toBeLessThanOrEqual(size);
    expect(model.score(...part(TRAINED))).toBeGreaterThan(atRandom - 0.02);
  },
);

test("mended pairs are the same on any workers, and in LIBSVM's file", async () => {
  const { rows, y, matrixOf } = wordCounts(6, randomOf(1));
  const [X, options] = [matrixOf(rows), { maxSupportVectors: 100 }];
  const model = await SVC.fit(X, y, options);
  expect(model.score(X, y)).toBeGreaterThan(0.7);
  expect((await SVC.fit(X, y, { ...options, workers: 0 })).toJSON()).toEqual(model.toJSON());
  const imported = await loadLibsvmModel(model.toLibsvm().model);
  expectClose(imported.pair(1, 4).decisionFunction(X), model.pair(1, 4).decisionFunction(X), 1e-3);
});
