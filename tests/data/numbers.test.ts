import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCsv } from "widemargin/data";
import { errorOf, fileOf, times } from "./helpers.ts";

const column = (cells, options, delimiter = "\t") =>
  readCsv([`x${delimiter}kind`, ...cells.map((cell) => `${cell}${delimiter}a`)].join("\n"), options).X.flat();

test.each([
  [
    ["+1", ".5", "2.", "1E3", "-2.5e-2"],
    [1, 0.5, 2, 1000, -0.025],
  ],
  [
    ["1,234.5", "12,000"],
    [1234.5, 12000],
  ],
  [
    ["1.234,5", "12.000"],
    [1234.5, 12000],
  ],
  [
    ["1\u202F234,5", "1'000", "1,5E+3"],
    [1234.5, 1000, 1500],
  ],
  [
    ["12,34,567", "1"],
    [1234567, 1],
  ],
  [
    ["−3", "(4)", "5-", "１２．５"],
    [-3, -4, -5, 12.5],
  ],
  [
    ["$1,200.50", "-$3"],
    [1200.5, -3],
  ],
  [
    ["15%", "2.5 %"],
    [0.15, 0.025],
  ],
  [
    [" $(1,250.50)", " $-   ", "($3)", "$ (4)", "$-5", "$7,400.25"],
    [-1250.5, 0, -3, -4, -5, 7400.25],
  ],
  [
    ["-12,50 €", "-   €", "3,- €", "(4,00 €)", "5,00- €"],
    [-12.5, 0, 3, -4, -5],
  ],
  [
    ["1,250.50", "(300.00)", "-"],
    [1250.5, -300, 0],
  ],
  [
    ["(12.5)%", "(2%)"],
    [-0.125, -0.02],
  ],
  [
    ["$15,234", "$980"],
    [15234, 980],
  ],
])("%j", (cells, values) => {
  expect(column(cells)).toEqual(values);
});

test.each([
  ["1,234", "\t", 1234, 1.234],
  ["1.234", ";", 1.234, 1234],
  ["1.234", "\t", 1.234, 1234],
  ["R$ 1,234", "\t", 1234, 1.234],
])("%s is an error until decimal is set", (cell, delimiter, withPoint, withComma) => {
  expect(errorOf(() => column(["7", cell], {}, delimiter))).toMatchObject({ line: 3, option: "decimal" });
  expect(column(["7", cell], { decimal: "." }, delimiter)).toEqual([7, withPoint]);
  expect(column(["7", cell], { decimal: "," }, delimiter)).toEqual([7, withComma]);
});

test.each(["US$3.25", "R$ 3,25", "CHF 3.25", "3.25 USD", "3,25 kr", "3,25 zł", "Rs. 3.25", "HK$ 3.25"])(
  "%s is an amount",
  (cell) => {
    expect(column([cell, cell])).toEqual([3.25, 3.25]);
  },
);

test.each([
  [
    ["12.5 kg", "14kg", "9 KG", "NA"],
    [12.5, 14, 9, NaN],
  ],
  [
    ["1248 CC", "1498 CC"],
    [1248, 1498],
  ],
  [
    ["5 mL", "6 ml", "7 ML"],
    [5, 6, 7],
  ],
  [
    ["5 mW", "6.5mW"],
    [5, 6.5],
  ],
  [
    ["1 day", "12 days"],
    [1, 12],
  ],
  [
    ["-3,5 °C", "20 °C"],
    [-3.5, 20],
  ],
  [
    ["1,200.5 sq ft", "80 sq ft"],
    [1200.5, 80],
  ],
  [
    ["pH 7.2", "pH 6"],
    [7.2, 6],
  ],
  [
    ["1.204,50 EUR", "3,10 €", "EUR 7"],
    [1204.5, 3.1, 7],
  ],
  [
    ["US$ 3.25", "$4", "5 USD", "$6 USD", '"US$\t-"'],
    [3.25, 4, 5, 6, 0],
  ],
])("%j have one unit", (cells, values) => expect(column(cells)).toEqual(values));

test.each([
  ["ABC 12", "ABC 13"],
  ["Room 1", "Room 2"],
  ["A1", "A2"],
  ["12B", "12C"],
  ["3B", "4B"],
  ["007AB", "012AB"],
  ["1st", "2nd"],
  ["25-Mar", "26-Mar"],
])("%s and %s are categories", (...cells) => expect(column(cells)).toEqual([1, 0, 0, 1]));

test.each([
  ["kg", "30 lb"],
  ["USD", "30 CAD"],
  ["k", "950"],
  ["MW", "30 mW"],
  ["mV", "30 MV"],
  ["MPa", "30 mPa"],
])("among numbers in %s, %s is a typo", (unit, odd) => {
  const cells = [...times(20, (i) => `${i}.5 ${unit}`), odd];
  expect(errorOf(() => column(cells))).toMatchObject({
    line: 22,
    reason: expect.stringContaining(`in ${unit}`),
  });
});

describe("a second unit", () => {
  const kg = (count) => times(count, (i) => `${i + 1} kg`);

  test("is a typo in a short column too", () => {
    const cells = [...kg(9), "2 kg", "n/a", "n/a", "5 lb"];
    expect(errorOf(() => column(cells)).reason).toMatch(/^Line 14.*"5 lb" is not a number in kg/);
    expect(column(cells, { typos: "gap" })).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 2, NaN, NaN, NaN]);
  });

  test("is counted apart from the other gaps", () => {
    expect(readCsv(fileOf(["", "", ...kg(20), "5 lb"]), { typos: "gap" }).notes.at(-1)).toBe(
      'Column "x" has 3 gaps (1 written as "5 lb"), which a model fills.',
    );
  });

  test("in over a tenth of the cells makes categories, with a note unless they are a list", () => {
    const notes = (cells) => readCsv(fileOf(cells)).notes;
    const note = 'Column "x" was read as categories, since not all of it has the unit of "1 kg".';
    expect(notes([...kg(4), "5 lb"])).toEqual([note]);
    expect(notes([...kg(20), "5 lb", "6 lb", "7 lb"])).toEqual([note]);
    expect(notes([...times(20, (i) => `${3 + (i % 3)} months`), "1 year"])).toEqual([]);
  });
});

test("whole numbers beside capitals may be codes, and get a note", () => {
  const read = (cells, options) => readCsv(fileOf(cells), options);
  expect(read(["1012 AB", "1013 AB"]).notes).toEqual([
    'In "x", "1012 AB" was read as the number 1012. If it is a name or a code, leave the column out or read it as categories.',
  ]);
  expect(read(["TOP 10", "TOP 40"]).notes.join()).toContain('"TOP 10" was read as the number 10.');
  expect(read(["TOP 10", "TOP 40"], { categorical: ["x"] })).toMatchObject({
    featureNames: ["x=TOP 10", "x=TOP 40"],
    notes: [],
  });
  expect(read(["1012 AB", "1013 CD"]).featureNames).toEqual(["x=1012 AB", "x=1013 CD"]);
  for (const cells of [
    ["12 kg", "14 kg"],
    ["CHF 3", "CHF 4.50"],
    ["$3", "$4"],
  ])
    expect(read(cells).notes).toEqual([]);
});

test("a mark before an exponent is no separator, and a stand-in needs no unit", () => {
  expect(column(["1.5e2", "2.5e2"])).toEqual([150, 250]);
  expect(column(["15%", "-999", "20%"], { gaps: [-999] })).toEqual([0.15, NaN, 0.2]);
});

test("a tab within an amount is no delimiter", () => {
  expect(readCsv("n,price\n1,US$\t-\n2,US$\t4.50\n3,US$\t7.25\n").y).toEqual([0, 4.5, 7.25]);
});

test("between commas, 1.151 is in doubt only beside hundreds", () => {
  expect(column(["1.234", "2.500", "7"], {}, ",")).toEqual([1.234, 2.5, 7]);
  expect(errorOf(() => column(["596", "1.151", "512"], {}, ","))).toMatchObject({
    line: 3,
    option: "decimal",
  });
});

test("a column that seems to group its thousands is in doubt, whatever its neighbours show", () => {
  expect(errorOf(() => readCsv("floor\trent\n1.\t596\n2.\t1.151\n"))).toMatchObject({
    line: 3,
    option: "decimal",
  });
  expect(readCsv("rooms\trent\n1,5\t596\n2\t1.151\n").y).toEqual([596, 1151]);
});

test("rows that are pasted for prediction are asked about too", () => {
  for (const first of ["rent,kind\n596.5,a\n", "rent;kind\n596,5;a\n", "rent\tkind\n596\ta\n"]) {
    const { schema } = readCsv(first);
    expect(errorOf(() => readCsv("rent\tkind\n1.550\ta\n", { schema })).option).toBe("decimal");
  }
  const { schema } = readCsv("rent\tkind\n1.151\ta\n", { decimal: "," });
  expect(readCsv("rent\n1.550\n", { schema }).X).toEqual([[1550]]);
});

test("another column settles the decimal mark", () => {
  expect(readCsv("x;z;kind\n1.234;2,5;a\n").X).toEqual([[1234, 2.5]]);
  expect(readCsv("x;z;kind\n1.234;2.5;a\n").X).toEqual([[1.234, 2.5]]);
});

test("a second currency is an error", () => {
  expect(errorOf(() => column(["$1", "$2", "€3"])).line).toBe(4);
});

test("digits are rounded exactly as Number rounds them", () => {
  const written = fc.stringMatching(/^-?\d{1,12}(\.\d{1,12})?(e-?\d{1,2})?$/);
  const holds = (cells) => void expect(column(cells, { decimal: "." })).toEqual(cells.map(Number));
  fc.assert(fc.property(fc.array(written, { minLength: 20, maxLength: 40 }), holds), {
    seed: 2,
    numRuns: 200,
  });
});

test("a sign that two currencies share does not make them one", () => {
  expect(column(["$5", "$6", "$7", "8 USD", "US$9"])).toEqual([5, 6, 7, 8, 9]);
  expect(errorOf(() => column(["$5", "$6", "$7", "8 USD", "9 USD", "CA$4"])).line).toBe(7);
});

test("yen are written with a decimal point", () =>
  expect(column(["980円", "15,000円"])).toEqual([980, 15_000]));
