import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeCsv, readCsv, readRecords } from "widemargin/data";
import { errorOf, times } from "./helpers.ts";

const ROWS = times(30, (i) => `${["mall", "street"][i % 2]},${50 + ((i * 7) % 30)},${1000 + 40 * i}`);
const BODY = `shop,area,sales\n${ROWS.join("\n")}\n`;
const { X, y, schema } = readCsv(BODY);
const NOTES = times(40, (i) => `Note ${i},see the method`).join("\n");

describe.each([
  ["Total,1935,47400", /totals on line 32/],
  [",1935,47400", /totals on line 32/],
  [",,47400", /totals on line 32/],
  ["Gesamtergebnis,1935,47400", /totals on line 32/],
  ["Yhteensä,64.5,47401", /totals on line 32/],
  ["mall,1935,47400", /totals on line 32/],
  ["Total,7,9", /totals on line 32/],
  ["Average,64.5,1580", /totals on line 32/],
  ["Mittelwert,64.5,1580", /totals on line 32/],
  ["Keskiarvo,65,1580\nHajonta,8.8,352", /totals on line 32 and 1 more/],
  [",,\nSumma,1935,47400\nMedel,64.5,1580", /totals on line 33 and 1 more/],
  ["Total,1935,47400\n\nExported on 3 May", /totals on line 32.*footer, from line 34/],
  ["Total,1935,47400\n,,\nExported on 3 May,,\nRows:,30,", /totals on line 32.*footer, from line 34/],
  ["Source: a survey,,", /footer, from line 32/],
  ["==========\nFootnotes\n1 - Provisional", /footer, from line 33/],
  ["\n2024-05-03 10:00\nSource: x, y, z, w", /footer, from line 33/],
  ["\nExported on May 3, 2024, by Ann", /footer, from line 33/],
  ["(30 rows)", /footer, from line 32/],
  [`\n${NOTES}`, /footer, from line 33/],
  [`\n${NOTES.replaceAll("\n", ",\n")},`, /footer, from line 33/],
])("a table that ends with %j", (end, note) => {
  const text = `${BODY}${end}\n`;

  test("is the table without it, with a note", () => {
    const { notes, ...read } = readCsv(text);
    expect(read).toMatchObject({ X, y, schema });
    expect(notes.join()).toMatch(note);
  });

  test("is so under a schema, as a sheet, and in a preview", () => {
    expect(readCsv(text, { schema })).toMatchObject({ X, y });
    const sheet = text.split("\n").map((line) => line.split(","));
    expect(readRecords(sheet)).toMatchObject({ X, y });
    expect(describeCsv(text)).toMatchObject({ rows: 30, questions: [] });
  });
});

test("totals are known at the top, under each group, and with thousands", () => {
  expect(readCsv(`shop,area,sales\nAll,1935,47400\n${ROWS.join("\n")}`)).toMatchObject({
    X,
    y,
    dropped: [2],
  });
  const groups =
    "shop,sales\na,1\na,5\na,2\na Ergebnis,8\nb,7\nb Ergebnis,7\nc,4\nc,4\nc,3\nc,6\nc,1\nc,9\nc,2\nc,2\nc Ergebnis,31\nAlle,46";
  expect(readCsv(groups).dropped).toEqual([5, 7, 16, 17]);
  const german = "Tag;Umsatz\n13.01.2024;900\n14.01.2024;1.250\n15.01.2024;2.000\nZusammen;4.150\n";
  expect(readCsv(german, { decimal: "," })).toMatchObject({ y: [900, 1250, 2000], dropped: [5] });
});

test("a row of means is known by its numbers, wherever its label stands", () => {
  const numbers = times(12, (i) => `${i * i},${100 + ((i * 37) % 50)}`);
  const read = (row, end) => readCsv(["a,b,c", ...numbers.map(row), end].join("\n")).dropped;
  const [named, classed] = [(cells, i) => `P${i},${cells}`, (cells, i) => `${cells},${"xy"[i % 2]}`];
  expect(read(named, "Moyenne,42.17,124.33")).toEqual([14]);
  expect(read(classed, "42.2,124.3,Average")).toEqual([14]);
  expect(read((cells, i) => `${i + 1},${cells}`, "Mittelwert,42.2,124.3")).toEqual([14]);
  // One number is off, the digits are too few to rule out chance, or the row is of a class like the others.
  expect(read(named, "Moyenne,42.17,124.53")).toEqual([]);
  expect(read(named, "Zoe,42,124")).toEqual([]);
  expect(read(classed, "42.17,124.33,x")).toEqual([]);
});

test("totals that have a column to themselves need not add up", () => {
  const rows = times(9, (i) => (i % 3 < 2 ? `,S${i},${20 + i}` : `Total,S${i},500`));
  expect(readCsv(["Notes,State,Deaths", ...rows].join("\n")).dropped).toEqual([4, 7, 10]);
});

test.each([
  ["tabs", "\t", '"---"\n'],
  ["semicolons", ";", "\n"],
  ["commas", ",", "\n"],
])("a footer that is far longer than its table does not replace it: %s", (_, delimiter, rule) => {
  const rows = [
    ['"Notes"', '"State"', "Deaths", "Rate"],
    ...times(5, (i) => ["", `"S${i}"`, 900 + i * i, `${i}.5`]),
  ];
  const footer = times(60, (i) =>
    delimiter === "," ? `Caveat ${i} is as follows` : `Caveat ${i}, as noted`,
  );
  const table = [...rows, ['"Total"', "", 4530, 2.5]].map((row) => row.join(delimiter));
  expect(readCsv(`${table.join("\n")}\n${rule}${footer.join("\n")}`, { target: "Deaths" }).y).toEqual([
    900, 901, 904, 909, 916,
  ]);
});

test.each([
  ["1, 2 and 3", "name,x\nA,1\nB,2\nC,3\n"],
  ["powers of two", `n,x\n${times(20, (i) => `${2 ** i},${i % 3}`).join("\n")}`],
  [
    "counts that double from 1, 1",
    `name,p,q\n${times(12, (i) => `g${i},${2 ** (i && i - 1)},${35 * 2 ** (i && i - 1)}`).join("\n")}`,
  ],
  [
    "amounts that halve",
    `name,p,q\n${times(14, (i) => `g${i},${2 ** (13 - i)},${1.5 * 2 ** (13 - i)}`).join("\n")}`,
  ],
  ["flags with gaps", "p,q,r,s\n1,1,1,0\n1,0,0,\n0,1,1,1\n,0,0,1\n"],
  ["numbers with many gaps below an empty line", "a,b,c,d,e\n1,5,2,8,3\n7,2,9,4,4\n3,3,1,6,9\n\n12,,40,,\n"],
  ["a last row with only a known name", `${BODY}mall,,\n`],
  ["rows below an empty line", `${BODY}\nkiosk,55,\nkiosk,60,1200\n`],
  [
    "texts whose amounts are not known yet",
    "text,amount\nso late,1\nvery good,7\nnot bad,3\n\nall fine,\nno good,\n",
  ],
  [
    "texts that have nothing else yet",
    "text,stars,votes\nit was late,1,4\nall very good,7,2\nnot so bad,3,9\nall is fine,,\n",
  ],
  [
    "runs that end at the centre of their design",
    "p,q,yield\n100,1000,7\n900,1000,9\n100,9000,4\n900,9000,8\n500,5000,7\n",
  ],
  [
    "columns that move together, with a last row in the middle",
    `name,${times(9, (i) => `c${i}`)}\n${[10, 50, 30, 20, 40, 30].map((value, i) => `P${i},${times(9, () => value)}`).join("\n")}`,
  ],
  ["a rating called Average", "x,rating\n1,Good\n5,Poor\n2,Good\n4,Average\n"],
])("%s are data", (_, text) => {
  expect(describeCsv(text).rows).toBe(text.split("\n").filter(Boolean).length - 1);
});

test("a line that does not fit is no footer if data follow it", () => {
  expect(errorOf(() => readCsv(`${BODY}\nThe northern shops\n${ROWS[0]}\n`)).line).toBe(33);
});

test("in any table of amounts, a row of their sums is left out, and no other", () => {
  const amounts = fc.array(fc.integer({ min: 100, max: 99_999 }), { minLength: 2, maxLength: 2 });
  const rows = fc.array(fc.tuple(fc.constantFrom("a", "b", ""), amounts), { minLength: 8, maxLength: 40 });
  const holds = (table, label) => {
    const body = ["site,p,q", ...table.map((row) => row.flat().join())].join("\n");
    const sums = [0, 1].map((at) => table.reduce((sum, [, values]) => sum + values[at], 0));
    for (const text of [body, `${body}\n${label},${sums}`])
      expect(readCsv(text).y).toEqual(table.map(([, [, q]]) => q));
  };
  fc.assert(fc.property(fc.noBias(rows), fc.constantFrom("", "合計", "Razem"), holds), {
    seed: 1,
    numRuns: 300,
  });
});

describe("in a second file", () => {
  const rows = times(
    20,
    (i) => `${["Good", "Poor", "Average", "Total"][i % 4]},${10 + i * i},${(i * 7) % 50},${i % 3}`,
  );
  const { schema } = readCsv(`rating,price,sold,stars\n${rows.join("\n")}`);
  const START = "rating,price,sold,stars\nGood,100,10,1\nGood,200,20,1\nGood,300,30,2\n";

  test.each([
    ["a category called Average", "Average,44,2,1"],
    ["a category called Total", "Total,600,60,1"],
    ["round numbers that add up", "Poor,600,60,2"],
    ["such numbers, with the target left open", "Good,600,60,"],
    ["a known name below an empty line", "\nPoor,,,"],
  ])("a last row of %s gets its prediction", (_, end) => {
    expect(readCsv(START + end, { schema }).X).toHaveLength(4);
  });

  test.each(["Di Fox,,", "\nDi Fox,44,"])("a last person of whom little is known gets one too: %j", (end) => {
    const people = "name,age,fare\nAnn Lee,3,4\nBo Ek,5,66\nCy Orr,30,7\n";
    const { schema } = readCsv(people, { ignore: ["name"], target: null });
    expect(readCsv(people + end, { schema }).X).toHaveLength(4);
    expect(readCsv(`${people}Source: the port's list,,`, { schema }).X).toHaveLength(3);
  });

  test("sums with no name are still left out", () => {
    expect(readCsv(`${START},600,60,`, { schema }).dropped).toEqual([5]);
  });
});

test("a row of a few numbers is data, even if they are the names of its columns", () => {
  expect(readCsv("0,1\n0.5,2\n0,1\n3,4.5", { header: true }).y).toEqual([2, 1, 4.5]);
});
