import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { officePath } from "../../scripts/browsers.mjs";
import { lacks } from "../../scripts/optional.mjs";
import { datasetOf } from "../../web/data/worker/dataset.ts";
import { problemOf } from "../../web/data/worker/problem.ts";
import { times } from "../data/helpers.ts";
import { fileOf, heldOutScore, predicted, select, tuned } from "./helpers.ts";
import { formatted, workbookOf } from "./workbook.ts";

const bookOf = (...given) => fileOf("book.xlsx", workbookOf(...given));
const sheetOf = (cell) => [["x", "kind"], ...times(12, (i) => [cell(i), "ab"[i % 2]])];
const firstCell = async (file, layout?) => (await select(file, {}, layout)).table.preview.rows[0][0];

test.each([
  [1067, "00000", "01067"],
  [45376, "yyyymmdd", "20240325"],
  [45324, "m/d/yy", "2024-02-02"],
  [13953.75, "dd.mm.yy hh:mm", "1938-03-14 18:00"],
  [45376.75, "dd/mm/yyyy", "2024-03-25"],
  [45108, "mmm-yy", "Jul-23"],
  [0.375, "h:mm", "9:00"],
  [1.5, "[h]:mm:ss", "36:00:00"],
  [90.5 / 86400, "mm:ss.0", "01:30.5"],
  [0.153, "0.0%", "15.3%"],
  [-1250.5, '"$"#,##0.00_);("$"#,##0.00)', "($1,250.50)"],
  [12.5, '0.0" kg"', "12.5 kg"],
  [0.1 + 0.2, "General", "0.3"],
  [0, '_(* #,##0_);_(* (#,##0);_(* "-"_)', "0"],
])("%d under %s is %s", async (value, format, text) => {
  expect(await firstCell(bookOf({ Data: sheetOf(() => formatted(value, format)) }))).toBe(text);
});

test.each([
  [0.0034, "0.00", ["A2 holds 0.0034, and shows 0.00"]],
  [1_234_567, '#,##0,"k"', ["A2 holds 1234567, and shows 1,235k"]],
  [1.5, "h:mm", ["A2 holds 1.5, and shows 12:00"]],
  [0.0625, "mm:ss", ["A2 holds 0.0625, and shows 30:00"]],
  [1.5, "[h]:mm", []],
  [0.153, "0.0%", []],
  [-1250.5, "#,##0.00;(#,##0.00)", []],
  [0, '0.00;-0.00;"-"', []],
  [0.1 + 0.2, "0.00", []],
  [1 / 3, "General", []],
])("what %d loses under %s is noted", async (value, format, examples) => {
  const { table } = await select(bookOf({ Data: sheetOf(() => formatted(value, format)) }));
  expect(table.notes).toEqual(examples.map((example) => expect.stringContaining(`column A: ${example}.`)));
});

test("counting from 1904 moves dates, and no times", async () => {
  const under = (format) =>
    firstCell(bookOf({ Data: sheetOf(() => formatted(1.5, format)) }, { date1904: true }));
  expect([await under("d/m/yy"), await under("[h]:mm")]).toEqual(["1904-01-02", "36:00"]);
  expect(await under("[mm]:ss")).toBe("2160:00");
});

test("a number has no decimal mark to doubt, and one that was typed as text has its own", async () => {
  const valuesOf = async (cell, layout?) =>
    (await datasetOf(await select(bookOf({ Data: sheetOf(cell) }), {}, layout))).X.slice(0, 2).flat();
  expect(await valuesOf((i) => (i % 2 ? 1.151 : 596))).toEqual([596, 1.151]);
  expect(await valuesOf((i) => formatted(1151 + i, "#,##0"))).toEqual([1151, 1152]);
  expect(await valuesOf((i) => `${i},5`)).toEqual([0.5, 1.5]);
  await expect(valuesOf((i) => (i % 2 ? "1.151" : 596))).rejects.toMatchObject({ option: "decimal" });
  expect(await valuesOf((i) => (i % 2 ? "1.151" : 2.125), { decimal: "," })).toEqual([2.125, 1151]);
});

test("merged cells fill their range, but for a title and a footer", async () => {
  const rows = times(12, (i) => [{ 0: "north", 6: "south" }[i], (i * 7) % 5, 3 + (i % 4)]);
  const Data = [["Survey"], ["site", "x", "y"], ...rows, [], ["Made in May"]];
  const { table } = await select(bookOf({ Data }, { merged: ["A1:C1", "A3:A8", "A9:A14", "A16:C16"] }));
  expect(table).toMatchObject({ rows: 12, columns: [{ name: "site", distinct: 2, missing: 0 }, {}, {}] });
});

test("the longest sheet that is not hidden opens, and another can be chosen, also after a refusal", async () => {
  const Data = sheetOf((i) => i % 5);
  const sheets = { Cover: [["Read me"]], Data, Lookup: [...Data, ...Data.slice(1)] };
  const file = bookOf(sheets, { hidden: ["Lookup"] });
  expect((await select(file)).table).toMatchObject({ sheet: "Data", sheets: Object.keys(sheets), rows: 12 });
  expect((await select(file, {}, { sheet: "Lookup" })).table.rows).toBe(24);
  const problem = await select(bookOf({ Data, List: times(40, (i) => [`item-${i}`]) })).catch(problemOf);
  expect(problem).toMatchObject({ sheet: "List", sheets: ["Data", "List"] });
});

test("a sheet can be chosen for prediction, and its times come back as times", async () => {
  const at = (i) => formatted((8 + i / 4) / 24, "h:mm");
  const text = [
    "x,kind",
    ...times(40, (i) => `${8 + (i >> 2)}:${["00", 15, 30, 45][i % 4]},${i < 20 ? "early" : "late"}`),
  ];
  const { card } = await tuned(await select(fileOf("a.csv", text.join("\n"))));
  const file = bookOf({ Other: [["p", "q"], ...times(9, (i) => [i, 1])], New: [["x"], [at(4)], [at(36)]] });
  expect(await predicted(card, file).catch(problemOf)).toMatchObject({ sheets: ["Other", "New"] });
  const predictions = await predicted(card, file, {}, { sheet: "New" });
  expect(await predictions.file.blob.text()).toBe("x,predicted kind\r\n9:00,early\r\n17:00,late\r\n");
});

test.skipIf(lacks(officePath, "LibreOffice, which SOFFICE can name,")).each([1900, 1904])(
  "LibreOffice saves a sheet that counts from %d as .xlsx and as CSV, and both give one model",
  async (epoch) => {
    const wave = (i, pace) => (1 + Math.sin(i * pace)) / 2;
    // Times are whole seconds, since spreadsheets differ on which minute 0:12:59.7 shows.
    const rows = times(60, (i) => [
      formatted([1067, 10115, 80331][i % 3], "00000"),
      formatted(45_300 + ((i * 7) % 90) + wave(i, 5), "dd/mm/yyyy"),
      formatted(45_300 + ((i * 11) % 20), "yyyymmdd"),
      formatted(45_300 + 40 * wave(i, 7), "yyyy-mm-dd hh:mm"),
      formatted(Math.round(86_399 * wave(i, 2)) / 86_400, "h:mm AM/PM"),
      formatted(2 * wave(i, 3), "[h]:mm:ss"),
      formatted(wave(i, 11), "0.0%"),
      formatted(3000 * wave(i, 13) - 500, '"$"#,##0.00;("$"#,##0.00)'),
      formatted(20 * wave(i, 17), '0.0" kg"'),
      i % 4 === 0,
      Math.round(1e4 * wave(i, 19)) / 1e3,
      formatted(1000 * wave(i, 2) + 2000 * wave(i, 3), "#,##0.00"),
    ]);
    const names = "postcode,day,stamp,seen,start,length,rate,balance,weight,member,size,price".split(",");
    const total = names.map((_, at) =>
      at === 11 ? rows.reduce((sum, row) => sum + row[at].v, 0) : undefined,
    );
    const Orders = [["Orders"], [], names, ...rows, total, [], ["Exported on 3 May"]];

    const folder = mkdtempSync(join(tmpdir(), "widemargin-office-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "orders.xlsx"), workbookOf({ Orders }, { date1904: epoch === 1904 }));
    const savedAs = (ending, filter = "") => {
      const options = [`-env:UserInstallation=${pathToFileURL(folder)}/profile`, "--headless"];
      execFileSync(
        officePath,
        [...options, "--convert-to", ending + filter, "--outdir", "saved", "orders.xlsx"],
        {
          cwd: folder,
          stdio: "pipe",
        },
      );
      return fileOf(`orders.${ending}`, readFileSync(join(folder, `saved/orders.${ending}`)));
    };
    // Commas, quotes, UTF-8, in American English, as the cells are shown.
    const files = [
      savedAs("xlsx"),
      savedAs("csv", ":Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true"),
    ];
    const results = [];
    for (const file of files)
      results.push(await tuned(await select(file, { categorical: [0] }), { kernel: "linear" }));

    const [fromBook, fromText] = await Promise.all(
      results.map(async ({ card }) => JSON.parse(await card.files[0].blob.text())),
    );
    expect({ ...fromBook, schema: undefined }).toEqual({ ...fromText, schema: undefined });
    expect(fromBook.schema.features[0].categories).toEqual(["01067", "10115", "80331"]);
    expect(fromBook.schema.features).toHaveLength(11);
    expect(heldOutScore(results[0])).toBeGreaterThan(0.95);
    const crossed = [await predicted(results[0].card, files[1]), await predicted(results[1].card, files[0])];
    expect(crossed[0].score).toEqual({ rows: 60, r2: crossed[1].score.r2 });
    expect(crossed[0].score.r2).toBeGreaterThan(0.95);
  },
  120_000,
);
