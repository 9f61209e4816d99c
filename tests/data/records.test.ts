import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { describeRecords, readCsv, readRecords } from "widemargin/data";
import { anyDouble, errorOf } from "./helpers.ts";

const { schema } = readCsv("mass;site;sold;kind\n1,5;north;2024-03-25;a\n2;south;2024-03-26;b\n");
const DAY = Date.parse("2024-03-25") / 86_400_000;

test("records are read as the file of them is", () => {
  const record = fc.record({
    x: fc.option(anyDouble),
    site: fc.constantFrom("north", "a, b", true, null),
    kind: fc.constantFrom("a", "b"),
  });
  const holds = (more) => {
    const records = [{ x: 0.5, site: "north", kind: "a" }, ...more];
    const { X, y, featureNames } = readCsv(Papa.unparse(records), { header: true });
    expect(readRecords(records)).toMatchObject({ X, y, featureNames });
  };
  fc.assert(fc.property(fc.array(record, { maxLength: 20 }), holds), { seed: 1, numRuns: 200 });
});

test.each([
  ["values", { mass: 1.151, site: "north", sold: new Date("2024-03-25") }, [1.151, 1, 0, DAY]],
  ["a form's texts", { Site: " North ", MASS: "2,5", sold: "25 Mar 2024" }, [2.5, 1, 0, DAY]],
  ["gaps", { mass: NaN, site: undefined, sold: null }, [NaN, 0, 0, NaN]],
  ["members left out", { site: "south" }, [NaN, 0, 1, NaN]],
])("one record with %s", (_, record, row) => {
  expect(readRecords([record], { schema })).toMatchObject({ X: [row], y: [], lines: [1] });
});

test("a number is itself under any decimal mark, and a text is asked about", () => {
  expect(readRecords([{ x: 1.151 }, { x: "1.151" }], { decimal: ",", target: null }).X).toEqual([
    [1.151],
    [1151],
  ]);
  expect(errorOf(() => readRecords([{ mass: "1.151" }], { schema })).option).toBe("decimal");
});

test("every record is a row, though it looks like a header, a total or nothing", () => {
  const records = [{ site: "north" }, { site: "site" }, {}, { site: "Total" }];
  expect(readRecords(records, { target: null }).lines).toEqual([1, 2, 3, 4]);
});

test("under a schema, each record may spell its members its own way", () => {
  const { X } = readRecords(
    [
      { mass: 1, site: "north" },
      { Mass: 2, " SITE": "south" },
    ],
    { schema },
  );
  expect(X).toEqual([
    [1, 1, 0, NaN],
    [2, 0, 1, NaN],
  ]);
});

test("an array or an object is a fault only in a column that is used", () => {
  const records = [
    { mass: 1, site: null, sold: null, meta: { id: 1 }, kind: "a" },
    { mass: 2, meta: [], kind: "b" },
  ];
  expect(readRecords(records, { ignore: ["meta"] }).X).toEqual([[1], [2]]);
  expect(readRecords(records, { schema }).y).toEqual(["a", "b"]);
  expect(errorOf(() => readRecords(records))).toMatchObject({ option: "ignore", row: 0, column: 3 });
  expect(describeRecords(records).columns[3].problem).toMatch(/an object is not/);
});

test("a lost letter in one text of many refuses none", () => {
  const records = Array.from({ length: 100 }, (_, i) => ({
    note: i ? `bill ${i}` : "l\uFFFDte parcel",
    kind: i % 2,
  }));
  expect(readRecords(records, { freeText: ["note"] }).featureNames).toContain("note: parcel");
});

test("a refusal's advice suits records", () => {
  const strict = { freeText: ["note"], text: { minCount: 2 } };
  expect(errorOf(() => readRecords([{ note: "late", kind: "a" }], strict)).message).toMatch(/minCount/);
  expect(errorOf(() => readRecords([{}])).message).toBe(
    "No column is left to learn from. There are no columns.",
  );
});

test("a sheet's rows may start with a title", () => {
  const rows = [["Survey"], [], ["mass", 2024, "kind"], [1.151, 2, "a"], [null, 3, "b"]];
  expect(readRecords(rows)).toMatchObject({
    X: [
      [1.151, 2],
      [NaN, 3],
    ],
    featureNames: ["mass", "2024"],
    lines: [4, 5],
  });
});

test.each([
  [{ mass: 1 }, /array of objects/],
  [[], /an empty one/],
  [[{ mass: 1 }, null], /Record 2 is null/],
  [[new Map([["mass", 1]])], /Object.fromEntries/],
  [[{ mass: [1] }], /Record 1, column "mass": an array/],
  [[{ mass: 1 }, { mass: Infinity }], /Record 2, column "mass": "Infinity" is not a number/],
  [[{ mas: 1, site: "north" }], /No record has a column "mass"/],
])("%j is refused", (records, message) => {
  expect(errorOf(() => readRecords(records, { schema })).message).toMatch(message);
});
