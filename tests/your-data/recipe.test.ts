import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { loadModel } from "widemargin";
import { defaultSettings, recipeFor } from "../../web/data/common/recipe.ts";
import { open } from "../../web/data/worker/open.ts";
import { slice } from "../../web/data/worker/slice.ts";
import { divide } from "../../web/data/worker/split.ts";
import { refit } from "../../web/data/worker/tune.ts";
import { seeded } from "../../web/src/samples/random.ts";
import { fileOf, headOf, heldOutScore, predicted, select, tuned } from "./helpers.ts";

const table = (header, rows, row) =>
  fileOf("table.csv", [header, ...Array.from({ length: rows }, (_, index) => row(index))].join("\n"));

const noise = (seed, rows) => {
  const random = seeded(seed);
  return Array.from({ length: rows }, () =>
    [random.normal(), random.normal(), random.normal(), random.uniform() < 0.5].join(),
  );
};
const plain = await select(table("a,b,c,y", 20, (row) => noise(1, 20)[row]));

test("every size of table leaves rows for each part, and a large one is fitted within a budget", () => {
  const property = fc.property(
    fc.integer({ min: 10, max: 5e6 }),
    fc.constantFrom(0.1, 0.2, 0.3),
    (rows, testShare) => {
      const {
        sizes: { test, train, search },
        maxSupportVectors,
      } = recipeFor(plain, rows, { ...defaultSettings, testShare });
      expect(test + train).toBe(rows);
      expect(test >= 1 && search >= 5 && search <= train).toBe(true);
      expect(maxSupportVectors).toBe(train > 30_000 ? 500 : undefined);
    },
  );
  fc.assert(property, { seed: 1 });
});

describe("rows that repeat", () => {
  test("stay on one side, so that noise pasted twice is not learnt", async () => {
    const rows = noise(2, 150);
    const selection = await select(table("a,b,c,y", 300, (row) => rows[row % 150]));
    const result = await tuned(selection);
    expect(result).toMatchObject({ division: { twins: 150 }, sizes: { test: 60, train: 240, search: 120 } });
    const { test, train } = await divide(selection, result.division.asked);
    expect(test.X.filter(([a]) => train.X.some(([other]) => other === a))).toEqual([]);
    expect(heldOutScore(result)).toBeLessThan(0.7);
  });

  test("are split like any others where the features take few values", async () => {
    const result = await tuned(
      await select(table("a,b,y", 80, (i) => [i % 2, (i >> 1) % 2, (i + (i >> 1)) % 2].join())),
    );
    expect([result.division.twins, heldOutScore(result)]).toEqual([0, 1]);
  });
});

describe("free text", () => {
  let [text, selection, result] = [];
  beforeAll(async () => {
    text = await headOf("tickets.csv", 300);
    selection = await select(fileOf("tickets.csv", text));
    result = await tuned(selection);
  });

  test("is learnt by a linear machine, which lists each class's words", () => {
    expect(result.estimator).toBe("LinearSVC");
    expect(heldOutScore(result)).toBeGreaterThan(0.8);
    const { delivery } = Object.fromEntries(
      result.words.map(({ title, words }) => [title, words.map(({ name }) => name)]),
    );
    expect(delivery).toEqual(
      expect.arrayContaining([expect.stringMatching(/^(tracking|box|courier|driver)$/)]),
    );
  });

  test("predicts an amount too, beside a number with gaps, from a model that was saved", async () => {
    const word = (i) => ["superb", "fine", "awful"][i % 3];
    const file = table(
      "review,price,stars",
      90,
      (i) =>
        `room ${i % 20} was really ${word(i)} today,${i % 7 ? 1000 + ((i * i) % 31) : ""},${4.5 - 1.5 * (i % 3)}`,
    );
    const { estimator, words, card } = await tuned(await select(file));
    expect([estimator, words.map((list) => list.words[0].name)]).toEqual(["LinearSVR", ["awful", "superb"]]);
    const { model } = await open({ files: [card.compact], layout: {} });
    expect((await predicted(model, file)).score.r2).toBeGreaterThan(0.9);
  });

  test("has no word, and no word's weight, from the held-out rows", async () => {
    const { test: heldOut } = await divide(selection, result.division.asked);
    const spoilt = text
      .split("\n")
      .map((row, index) => (heldOut.lines.includes(index + 1) ? row.replace('"', '"Zebra parcel ') : row));
    const second = await tuned(await select(fileOf("tickets.csv", spoilt.join("\n"))));
    expect(await second.card.files[0].blob.text()).toBe(await result.card.files[0].blob.text());
  });
});

describe("tuning", () => {
  test("reports each cell once, and picks the best of them", async () => {
    const updates = [];
    const selection = await select(fileOf("loaves.csv", await headOf("loaves.csv", 200)));
    const { options } = await tuned(selection, {}, (update) => updates.push(update));
    const { grid } = updates.findLast(({ grid }) => grid);
    const cells = updates.flatMap(({ cell }) => cell ?? []);
    expect(cells.map(({ C, gamma }) => `${C} ${gamma}`).sort()).toEqual(
      grid.C.flatMap((C) => grid.gamma.map((gamma) => `${C} ${gamma}`)).sort(),
    );
    const chosen = cells.find(({ C, gamma }) => C === options.C && gamma === options.gamma);
    expect(chosen.score).toBe(Math.max(...cells.map(({ score }) => score)));
  });

  test("the held-out rows have no part in the model", async () => {
    const text = await headOf("loaves.csv", 120);
    const selection = await select(fileOf("loaves.csv", text));
    const first = await tuned(selection);
    const { test: heldOut } = await divide(selection, first.division.asked);
    const spoilt = text
      .split("\n")
      .map((row, index) =>
        heldOut.lines.includes(index + 1) ? row.replace(/,[^,]*/, ",9999.5").replace("rye", "spelt") : row,
      );
    const second = await tuned(await select(fileOf("loaves.csv", spoilt.join("\n"))));
    expect(await second.card.files[0].blob.text()).toBe(await first.card.files[0].blob.text());
    expect(heldOutScore(second)).toBeLessThan(heldOutScore(first));
  });

  test("shuffling finds the columns that the target was made from", async () => {
    const { importance } = await tuned(await select(fileOf("loaves.csv", await headOf("loaves.csv", 400))));
    const falls = Object.fromEntries(importance.columns.map(({ name, value }) => [name, value]));
    expect(Object.keys(falls)).toHaveLength(5);
    expect(Math.min(falls["temperature (°C)"], falls["proof (min)"])).toBeGreaterThan(0.1);
    expect(Math.abs(falls["salt (%)"])).toBeLessThan(0.04);
  });

  test("a long table is fitted on every training row, within the budget", async () => {
    const rows = noise(3, 40_000).map((row) => row.replace(/\w+$/, () => String(row.startsWith("-"))));
    const { sizes, card, report } = await tuned(
      await select(table("a,b,c,y", rows.length, (row) => rows[row])),
      { kernel: "linear" },
    );
    expect(sizes).toEqual({ test: 8000, train: 32_000, search: 3000 });
    expect(JSON.parse(await card.files[0].blob.text()).params.maxSupportVectors).toBe(500);
    expect(report.model.accuracy).toBeGreaterThan(0.99);
  });

  test("a refit has the tuned setting and every row", async () => {
    const result = await tuned(plain);
    const { files } = await refit({ selection: plain, ...result }, () => {});
    expect(JSON.parse(await files[0].blob.text())).toMatchObject({
      params: { C: result.options.C },
      training: { rows: 20 },
    });
  });

  test.each([1e-9, 1, 1e9])("a curve is learnt in units of %d", async (unit) => {
    const curve = table("x,y", 80, (i) => `${(i + 0.5) * unit},${(5 + Math.sin(i / 8)) * unit}`);
    const { report } = await tuned(await select(curve));
    expect(report.model.r2).toBeGreaterThan(0.98);
    expect(report.baseline.r2).toBeLessThanOrEqual(0);
  });

  test("the smallest table, with a class of one row, still gives a model", async () => {
    const tiny = table("x,y", 10, (i) => `${i + 0.5},${"aaaaabbbbc"[i]}`);
    const { report } = await tuned(await select(tiny));
    expect(report.classes).toEqual(["a", "b", "c"]);
    expect(report.model.confusion.flat().reduce((a, b) => a + b)).toBe(2);
  });

  test("the slice's boundary and margins lie where the model has them", async () => {
    const { card, scatter } = await tuned(
      await select(fileOf("loaves.csv", await headOf("loaves.csv", 200))),
    );
    const model = await loadModel(await card.files[0].blob.text());
    const x = { name: "temperature", column: 0, domain: [15, 35] };
    const y = { name: "proof", column: 1, domain: [60, 300] };
    const { regions } = await slice({ card, held: scatter.held, x, y });
    const rowAt = ([across, up]) => {
      const row = Array(card.columns).fill(0);
      for (const { column, value } of scatter.held) row[column] = value;
      return Object.assign(row, [15 + 20 * across, 60 + 240 * up]);
    };
    for (const [outline, level] of [
      [regions[1].ground, 0],
      [regions[1].beyond, 1],
      [regions[0].beyond, -1],
    ]) {
      const inside = outline.flat().filter((place) => place.every((share) => share > 0 && share < 1));
      expect(inside.length).toBeGreaterThan(20);
      for (const f of model.decisionFunction(inside.map(rowAt))) expect(f).toBeCloseTo(level, 2);
    }
  });
});

test("a gap is drawn where the model puts it, though the picture holds only some of the rows", async () => {
  const rows = noise(2, 700);
  const file = table("a,b,c,y", 700, (row) => (row % 10 ? rows[row] : rows[row].replace(/^[^,]+/, "")));
  const { card, scatter } = await tuned(await select(file), { kernel: "linear" });
  const { fill } = await loadModel(await card.files[0].blob.text());
  const place = scatter.features.findIndex(({ name }) => name === "a");
  expect(scatter.points.filter(({ values }) => values[place] === fill[0]).length).toBeGreaterThan(20);
});
