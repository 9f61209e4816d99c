import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { overview } from "../../web/data/worker/dataset.ts";
import { problemOf } from "../../web/data/worker/problem.ts";
import { fileOf, sampleText, select } from "./helpers.ts";

const table = (header, row, rows = 60) =>
  fileOf("table.csv", [header, ...Array.from({ length: rows }, (_, index) => row(index))].join("\n"));
const noise = (row) => (((row * 37) % 101) / 7).toFixed(2);
const problemWith = (promise) => promise.then(() => undefined, problemOf);

describe("the first suggestion", () => {
  test.each([
    ["loaves.csv", "result", "classification", ["loaf"]],
    ["wine.csv", "cultivar", "classification", []],
    ["tickets.csv", "team", "classification", ["ticket"]],
    ["flats.csv", "price", "regression", ["listing"]],
  ])("for %s is %s by %s", async (name, target, task, ignored) => {
    const { table, choices } = await select(fileOf(name, await sampleText(name)));
    const nameOf = (index) => table.columns[index].name;
    expect([nameOf(choices.target), choices.task, choices.ignore.map(nameOf)]).toEqual([
      target,
      task,
      ignored,
    ]);
  });

  test("finds a target by its name, and unticks what is no use", async () => {
    const ticket = (i) => (i % 4 ? 1000 + (i % 17) : `PC ${i}`);
    const row = (i) => [i + 1, i % 2, `Person ${i}`, noise(i), i % 9 ? "" : "B5", "same", ticket(i)].join();
    const { choices } = await select(table("PassengerId,Survived,Name,Fare,Cabin,Ship,Ticket", row));
    expect(choices).toMatchObject({ target: 1, task: "classification", ignore: [0, 2, 4, 5, 6] });
  });

  test.each([
    ["2026-03-D", true],
    ["D.03.2026", true],
    ["3/D/26 09:30", true],
    ["2026-03-DT09:30:00Z", true],
    ["1.2.D", false],
    ["10-D", false],
  ])("takes %s for dates, to be a feature and not the target: %s", async (pattern, dates) => {
    const row = (i) => `${noise(i)},${i % 2},${pattern.replace("D", 10 + (i % 7))}`;
    const { choices } = await select(table("x,y,when", row));
    expect(choices).toMatchObject(dates ? { target: 1, ignore: [] } : { target: 2, ignore: [] });
  });

  test("ticks the amounts that a file is sorted by, numbers with a unit, and a bank's entries", async () => {
    const shop = (i) => `${["CORNER SHOP", "CITY RAIL", "GAS DIRECT"][i % 3]} ${4400 + 7 * i} LEEDS`;
    const { choices } = await select(
      table("revenue,weight,entry,y", (i) => `${900 + i ** 3},${noise(i)} kg,${shop(i)},${i % 2}`),
    );
    expect(choices).toMatchObject({ ignore: [], freeText: [2] });
  });

  test("keeps a count when it is the only feature", async () => {
    expect((await select(table("day,height", (i) => `${i + 1},${noise(i)}`))).choices.ignore).toEqual([]);
  });

  test.each([
    ["a few whole numbers", (i) => 3 + (i % 5), "classification"],
    ["two fractions", (i) => 0.5 + (i % 2), "classification"],
    ["many whole numbers", (i) => (i * 7) % 40, "regression"],
    ["codes with zeros", (i) => `0${10 + (i % 15)}`, "classification"],
    ["a few fractions", (i) => 0.25 * (i % 5), "regression"],
  ])("infers the task from %s", async (_, target, task) => {
    expect((await select(table("x,y", (i) => `${noise(i)},${target(i)}`))).choices.task).toBe(task);
  });
});

describe("a file that could never be tuned is refused", () => {
  test.each([
    ["empty", fileOf("a.csv", ""), /empty/],
    ["one column", table("notes", (i) => `remark-${i}`), /one column/],
    ["too short", table("x,y", (i) => `${noise(i)},${i % 2}`, 9), /at least 10 rows, and this has 9/],
    ["a picture", fileOf("a.png", Uint8Array.of(0x89, 0x50, 0x4e, 0x47)), /a picture/],
    ["a damaged model", fileOf("a.json", '{"format": "widemargin", "vers'), /damaged or cut short/],
    [
      "a model that lacks a part",
      fileOf("a.json", '{"format": "widemargin", "version": 2}'),
      /^a.json is damaged[^:]*$/,
    ],
    ["a later release's model", fileOf("a.json", '{"format": "widemargin", "version": 9}'), /later release/],
    [
      "a damaged workbook",
      fileOf("a.xlsx", zipSync({ "xl/workbook.xml": Uint8Array.of(1) })),
      /workbook is damaged/,
    ],
    ["another kind of workbook", fileOf("a.ods", zipSync({ mimetype: Uint8Array.of(1) })), /not .xlsx/],
    ["a damaged archive", fileOf("a.zip", "PK\x03\x04"), /archive/],
  ])("%s", async (_, file, message) => {
    expect((await problemWith(select(file))).message).toMatch(message);
  });
});

test("another encoding is asked about, never read with its accents lost", async () => {
  const text = await table("x,y", (i) => `${noise(i)},${i % 2 ? "pêche" : "pèche"}`).blob.text();
  const file = fileOf("a.csv", Buffer.from(text, "latin1"));
  expect(await problemWith(select(file))).toMatchObject({ option: "encoding" });
  const { classes } = await overview(await select(file, {}, { encoding: "windows-1252" }));
  expect(classes.map(({ label }) => label)).toEqual(["pèche", "pêche"]);
});

describe("a fault in the cells is told without the library's options", () => {
  const spoilt = (cells) =>
    table("size,site,y", (i) => `${i === 4 ? cells : `${noise(i)},${i % 3 ? "north" : "south"}`},${i % 2}`);

  test("with every other that there is", async () => {
    const file = table("size,day,y", (i) => `${i === 4 ? "1.O" : noise(i)},0${1 + (i % 9)}/02/2024,${i % 2}`);
    const problem = await problemWith(overview(await select(file)));
    expect(problem).toMatchObject({ option: "dateOrder", more: [{ option: "dropIncomplete", column: 0 }] });
    expect(problem.more[0].message).toBe('Line 6, column "size": "1.O" is not a number like the others.');
  });

  test("leaving the row out says which", async () => {
    const { rows, dropped } = await overview(await select(spoilt("1.O,north"), { typos: "drop" }));
    expect({ rows, dropped }).toEqual({ rows: 59, dropped: { count: 1, first: [6] } });
  });
});

test.each([
  [{ ignore: [0, 1, 2] }, /at least one feature/],
  [{ target: 2 }, /two classes with at least 3 rows each, and “rare”/],
  [{ target: 0, task: "classification" }, /60 different values, too many for classes/],
  [{ target: 1 }, /same in every row/],
])("the choice %j is refused with its reason", async (choices, reason) => {
  const selection = await select(
    table("x,ship,rare,y", (i) => `${noise(i)},same,${i < 2},${i % 2}`),
    choices,
  );
  await expect(overview(selection)).rejects.toThrow(reason);
});
