import { expect, test } from "vitest";
import { loadModel, SVC } from "widemargin";
import { readCsv } from "widemargin/data";
import { seeded } from "../../web/src/samples/random.ts";
import { errorOf, fileOf, firstColumn, times } from "./helpers.ts";

const day = (count) => new Date(Date.UTC(2024, 0, 1 + count)).toJSON().slice(0, 10);
const later = (first, cells) => readCsv(fileOf(cells), { schema: readCsv(fileOf(first)).schema });

test("a model of the first quarter predicts July, also from its files", async () => {
  const random = seeded(1);
  const row = (date, [a, b] = times(2, () => random.uniform(-2, 2))) => [date, a, b, a * a + b * b > 2.5];
  const table = (rows, from) =>
    ["day,a,b,fails", ...times(rows, (i) => row(day(from + (i % 90))))].join("\n");
  const { X, y, schema } = readCsv(table(600, 0));
  const fitted = await SVC.fit(X, y, { schema, scaling: "range", C: 100, gamma: 0.5 });
  for (const saved of [JSON.stringify(fitted), fitted.toBytes()]) {
    const model = await loadModel(saved);
    expect(model.schema).toEqual(schema);
    const july = readCsv(table(300, 182), { schema: model.schema });
    expect(model.score(july.X, july.y)).toBeGreaterThan(0.9);
  }
});

test("the count of days is held to its range, with a note, and the weekday is the date's own", () => {
  const { X, notes } = later(times(30, day), [day(-100), day(10), day(200)]);
  expect(X).toEqual([
    [19723, 5],
    [19733, 3],
    [19752, 4],
  ]);
  expect(notes).toEqual([expect.stringMatching(/^In 2 rows, "x" is outside the dates of training/)]);
});

test("the range is that of the rows that are learnt from", () => {
  expect(readCsv(fileOf([1, 2, 9]), { heldOut: [2] }).schema.features[0].range).toEqual([1, 2]);
});

test.each([
  [["5%", "40%"], ["10"], true],
  [[5, 40], ["10%"], true],
  [[0, 40], ["10%"], true],
  [[150, 190], [1.7], true],
  [[2000, 90000], [45], true],
  [["5%", "40%"], [0.1], false],
  [[0.05, 0.4], ["10%"], false],
  [[150, 190], [140, 205, ""], false],
])("after %j, whether %j is noted as far outside: %s", (first, cells, isFar) => {
  expect(later(first, cells).notes.some((note) => note.includes('"x" is far from'))).toBe(isFar);
});

test("a unit may be left out or written another way, but not changed or added", () => {
  expect(firstColumn(later(["1.5 kg", "9 kg"], ["4", "5kg"]))).toEqual([4, 5]);
  expect(firstColumn(later(["€1.50", "€9"], ["4 EUR"]))).toEqual([4]);
  expect(firstColumn(later([1.5, 9], ["$4"]))).toEqual([4]);
  for (const [first, cell] of [
    ["1.5 kg", "4 lb"],
    ["€1.50", "$4"],
    ["1.5", "4k"],
  ])
    expect(errorOf(() => later([first, first], [cell]))).toMatchObject({ line: 2, column: 0 });
});

test("each column keeps its own grammar", () => {
  const { schema } = readCsv(
    "p;q;from;to;sum;kind\n1.5;1,5;13/01/2024;01/13/2024;(5);a\n2.5;2,5;14/04/2024;04/14/2024;7;b\n",
  );
  const { X } = readCsv("p;q;from;to;sum\n1.250;1.250;02/03/2024;02/03/2024;-\n", { schema });
  expect(X).toEqual([[1.25, 1250, 19784, 5, 19756, 5, 0]]);
});

test("a later file's own marks outweigh the schema's", () => {
  const { schema } = readCsv("p\tq\tkind\n1,5\t1,5\ta\n2,5\t2,5\tb\n");
  expect(readCsv("p\tq\n1.5\t1.250\n", { schema }).X).toEqual([[1.5, 1.25]]);
});

test.each([{ grammar: { decimal: ";" } }, { grammar: { gaps: 3 } }, { range: [2, 1] }, { range: [1] }])(
  "a model with %j is damaged",
  async (damage) => {
    const { X, y, schema } = readCsv(fileOf([1, 2]));
    const saved = (await SVC.fit(X, y, { schema })).toJSON();
    const damaged = { ...saved, schema: { ...schema, features: [{ name: "x", ...damage }] } };
    await expect(loadModel(damaged)).rejects.toMatchObject({ code: "invalid-model" });
  },
);

test("among numbers, booleans are 1 and 0", () => {
  expect(firstColumn(later([0, 1], ["True", "false"]))).toEqual([1, 0]);
});

test("a last row with no category is no total, though one of its numbers is a sum", () => {
  const { schema } = readCsv("visits,spend,plan,y\n1,10,free,a\n4,25,pro,b\n2,7,free,a\n0,40,pro,b");
  const { X } = readCsv("visits,spend,plan\n1,10,free\n2,20,free\n1,15,pro\n0,5,pro\n4,33,", { schema });
  expect(X).toHaveLength(5);
});

test("a list of texts is one column, whatever its spaces and code fences", () => {
  const texts = ["My parcel is late yet again today", "Please refund my last payment right now"];
  const { schema } = readCsv(["text,team", ...texts.map((text, row) => `${text},${"ab"[row]}`)].join("\n"), {
    freeText: ["text"],
  });
  const read = (lines) => readCsv(lines.join("\n"), { schema, header: false });
  for (const lines of [texts, ["late parcel", "refund please"]])
    expect(read(lines).X).toEqual(readCsv(["text", ...lines].join("\n"), { schema }).X);
  expect(readCsv('text\n"```js\nlate()\n```"\nrefund', { schema }).lines).toEqual([2, 5]);
});

test("rows with no category are no subtotals of the one row above them", () => {
  const { schema } = readCsv("club,goals,cards,y\nHull,1,0,a\nLeeds,3,2,b\n,0,1,a\n");
  expect(readCsv("club,goals,cards\nHull,1,0\n,1,0\nHull,2,1\nLeeds,0,1\n,2,2\n", { schema }).X).toHaveLength(
    5,
  );
});

test.each([
  ["2,,3,1", [2, NaN, 3]],
  ["2,,3", [2, NaN, 3]],
  ["2,3,,", [2, 3, NaN]],
  [",2,3,1", [NaN, 2, 3]],
])("with no header, the gaps of %j hold their places", (line, row) => {
  const { schema } = readCsv("a,b,c,y\n1,2,3,0\n3,4,1,1\n5,1,2,0\n");
  expect(readCsv(line, { schema }).X).toEqual([row]);
});

test("a first row with a known category is no header", () => {
  const { schema, X } = readCsv("town,kind,y\nHull,x,0\nYork,z,1\nHull,x,0\n");
  expect(readCsv("Hull,x\nYork,z\n", { schema }).X).toEqual(X.slice(0, 2));
});

test.each(["AREA,# OF ROOMS", "area,of rooms"])("a name with a # is found as %j", (names) => {
  const { schema } = readCsv("area,# of rooms,kind\n50,2,a\n70,3,b\n");
  expect(readCsv(`${names}\n60,4\n`, { schema }).X).toEqual([[60, 4]]);
});
