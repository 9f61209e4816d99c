import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { DATA_LIMITS, describeCsv, readCsv } from "widemargin/data";
import { errorOf, fileOf, firstColumn, times } from "./helpers.ts";

const SITES = "length,site,kind\n1.5,north,a\n3,south,b\n4,north,a\n";

test("reads numbers, turns text into indicators, and takes the last column as the target", () => {
  expect(readCsv(SITES)).toEqual({
    X: [
      [1.5, 1, 0],
      [3, 0, 1],
      [4, 1, 0],
    ],
    y: ["a", "b", "a"],
    featureNames: ["length", "site=north", "site=south"],
    schema: {
      version: 3,
      features: [
        { name: "length", grammar: { decimal: "." }, range: [1.5, 4] },
        { name: "site", categories: ["north", "south"] },
      ],
      target: { name: "kind", categories: ["a", "b"] },
      columns: ["length", "site", "kind"],
      header: true,
      delimiter: ",",
      decimal: ".",
    },
    format: { delimiter: ",", decimal: ".", header: true },
    lines: [2, 3, 4],
    dropped: [],
    unseen: [],
    notes: [],
  });
});

describe("choosing columns", () => {
  test("by name in any letter case, or by position", () => {
    expect(readCsv(SITES, { target: "LENGTH", ignore: [1] })).toMatchObject({
      y: [1.5, 3, 4],
      featureNames: ["kind=a", "kind=b"],
    });
    expect(readCsv(SITES, { ignore: ["kind"] }).y).toEqual(["north", "south", "north"]);
    expect(readCsv("x\n1\n2\n", { target: null })).toMatchObject({ X: [[1], [2]], y: [] });
  });

  test("categorical keeps numbers and signs such as NA as they are written", () => {
    const text = "zip,region\n01234,NA\n1234,EU\n";
    expect(readCsv(text, { categorical: ["zip", "region"] })).toMatchObject({
      featureNames: ["zip=01234", "zip=1234"],
      y: ["NA", "EU"],
    });
  });

  test.each([
    ["pandas", ",x,kind\n0,1.5,a\n1,3,b\n"],
    ["R", '"","x","kind"\n"1",1.5,"a"\n"2",3,"b"\n'],
    ["an empty column", "x,note,kind\n1.5,,a\n3,,b\n"],
  ])("leaves out what cannot be a feature, and says so: %s", (_, text) => {
    expect(readCsv(text)).toMatchObject({ X: [[1.5], [3]], notes: [expect.stringContaining("left out")] });
  });

  test.each([
    ["rising numbers", "Customer", (i) => 7001 + 7 * i + (i % 3), true],
    ["falling numbers", "Customer", (i) => 9000 - i - (i >> 3), true],
    ["the amounts that it is sorted by", "revenue", (i) => 500 + 2 * i ** 3, false],
    ["evenly spread amounts", "revenue", (i) => 100_000 + 997 * i + (i % 5), false],
    ["sorted prices", "price", (i) => `$${100 + i}`, false],
    ["shuffled numbers with no repeat", "Customer", (i) => 1000 + ((i * 37) % 101), true],
    ["scattered numbers under such a name", "Order No.", (i) => (i ** 3 * 104729) % 99991, true],
    ["codes", "Customer", (i) => `C-${i}`, true],
    ["scattered amounts", "income", (i) => (i ** 3 * 104729) % 99991, false],
    ["hours of the day", "hour", (i) => i % 24, false],
    ["sorted ages", "age", (i) => 20 + (i >> 2), false],
    ["sorted fractions", "dose", (i) => i + 0.5, false],
  ])("judges an identifier by its values and its name: %s", (_, name, value, isIdentifier) => {
    const rows = Array.from({ length: 80 }, (_, i) => `${value(i)},${i % 2}`);
    const { notes } = readCsv([`${name},kind`, ...rows].join("\n"));
    expect(notes).toEqual(isIdentifier ? [expect.stringContaining("seems to name the rows")] : []);
  });

  test("points out numbers that are read as text, unless the caller asked for that", () => {
    const text = "pool,kind\nNone,a\nNone,b\n4,a\n";
    expect(readCsv(text).notes).toEqual([expect.stringMatching(/"pool" is mostly text/)]);
    expect(readCsv(text, { categorical: ["pool"] }).notes).toEqual([]);
  });

  test("repeated and special names are ordinary names", () => {
    const { featureNames } = readCsv("x,x,__proto__,kind\n1,2,constructor,a\n3,4,toString,b\n");
    expect(featureNames).toEqual(["x", "x (2)", "__proto__=constructor", "__proto__=toString"]);
  });

  test("keepCells gives the text of every column", () => {
    expect(readCsv("id,x,kind\n007,1.50,a\n", { ignore: ["id"], keepCells: true }).cells).toEqual({
      names: ["id", "x", "kind"],
      rows: [["007", "1.50", "a"]],
    });
  });
});

describe("names, codes and labels", () => {
  test.each([
    ["names", (i) => `Person ${i.toString(36)}`],
    ["codes that are mostly numbers", (i) => `${i % 5 ? "" : "C"}${536000 + i}`],
  ])("over 1,000 %s are left out with a note, unless they were asked for", (_, cell) => {
    const text = ["who,x,kind", ...times(1500, (i) => `${cell(i)},${i % 7},${i % 2}`)].join("\n");
    expect(readCsv(text)).toMatchObject({
      featureNames: ["x"],
      notes: [expect.stringMatching(/"who" .* left out/)],
    });
    expect(errorOf(() => readCsv(text, { categorical: ["who"] })).code).toBe("too-large");
  });

  test.each([[["003", "010"]], [["01", "2"]], [["36 months", "60 months"]]])(
    "the labels %j stay as they are",
    (labels) => {
      const text = ["x,kind", ...times(8, (i) => `${i}.5,${labels[i % 2]}`)].join("\n");
      const { y, schema } = readCsv(text);
      expect([y.slice(0, 2), readCsv(text, { schema }).y]).toEqual([labels, y]);
    },
  );

  test("a target that is to be decided is a gap", () => {
    const { schema } = readCsv(SITES);
    expect(readCsv("length,site,kind\n1,north,TBD\n2,south,a\n", { schema }).y).toEqual([NaN, "a"]);
    expect(readCsv("length,site,kind\n1,north,TBD\n", { schema }).y).toEqual([]);
  });

  test("a line that starts with # is a comment only where it cannot be a row", () => {
    const { schema } = readCsv("note,kind\nlate,a\nlovely,b\n");
    const { lines, cells } = readCsv("note\n# 4411 is late\nlovely\n", { schema, keepCells: "all" });
    expect([lines, cells.rows]).toEqual([
      [2, 3],
      [["# 4411 is late"], ["lovely"]],
    ]);
    expect(readCsv("x,kind\n1,a\n# checked\n2,b\n").lines).toEqual([2, 4]);
  });
});

describe("a number that stands for a gap", () => {
  const withCode = (code, value) => fileOf(times(40, (i) => (i % 10 === 3 ? code : value(i))));

  test.each([
    [-999, (i) => 20_000 + 17 * i * i],
    [-200, (i) => 600 + i * i],
    [-200, (i) => ((i * 7) % 23) - 5.5],
    [9999, (i) => (i * i * 37) % 3000],
    [99, (i) => 1 + (i % 5)],
  ])("%d gets a note, and is one under gaps, in a later file too", (code, value) => {
    const text = withCode(code, value);
    expect(readCsv(text).notes).toEqual([expect.stringContaining(`repeats ${code},`)]);
    expect(describeCsv(text).columns[0].standIns).toEqual([code]);
    const { schema, ...first } = readCsv(text, { gaps: [code] });
    expect(firstColumn(first)).toEqual(times(40, (i) => (i % 10 === 3 ? NaN : value(i))));
    expect(firstColumn(readCsv(fileOf([`${code}.0`]), { schema }))).toEqual([NaN]);
  });

  test.each([
    ["the end of a scale", 10, (i) => i % 3],
    ["one of three signs", -1, (i) => i % 2],
    ["the lowest of many", -7, (i) => ((i * 7) % 23) - 5],
  ])("is not %s", (_, code, value) => expect(readCsv(withCode(code, value)).notes).toEqual([]));

  test("may be a word, also where most cells have it", () => {
    const cells = ["unknown", 2, "unknown", "unknown"];
    expect(firstColumn(readCsv(fileOf(cells), { gaps: ["unknown"] }))).toEqual([NaN, 2, NaN, NaN]);
  });
});

describe("questions", () => {
  const text = "n;rent;day;x;kind\n1;1.234;01/02/2024;2o;a\n2;7;01/03/2024;4;b\n3;8\nl4;9;01/04/2024;5;a\n";
  const ASKED = [
    { option: "decimal", line: 2, column: 1 },
    { option: "dateOrder", line: 2, column: 2 },
    { option: "dropIncomplete", line: 2, column: 3 },
    { option: "dropIncomplete", line: 4 },
    { option: "dropIncomplete", line: 5, column: 0 },
  ];

  test("are asked all at once, with the first in the error's own members", () => {
    const { questions, ...error } = errorOf(() => readCsv(text));
    expect(questions).toMatchObject(ASKED);
    expect(error).toMatchObject(questions[0]);
    expect(readCsv(text, { decimal: ",", dateOrder: "dmy", typos: "gap" }).lines).toEqual([2, 3, 5]);
  });

  test.each([
    ["dropIncomplete", "x,kind\n1,a\n2o,b\n3,a\n"],
    ["dropIncomplete", "x,z,kind\n1,2,a\n2,b\n3,4,a\n5,6,b\n"],
    ["decimal", "x;kind\n1.234;a\n"],
    ["dateOrder", "x,kind\n01/02/2024,a\n"],
    ["header", "0,1,2\n1,0,1\n2,2,0\n"],
    ["header", "weight\n1,5\n2,5\n3,5\n"],
    ["delimiter", "x,kind\n1,5,7\n1,5,8\n2,5,9\n"],
    ["delimiter", "x~kind\n1~a\n2~b\n"],
    ["delimiter", "1 1:0.5 2:3\n-1 1:2 2:4\n"],
    ["text", "x,kind\nso late,a\nall fine,b\n", { freeText: ["x"], text: { minCount: 5 } }],
  ])("have the option %s, the first that their remedy names: %j", (option, text, options = {}) => {
    const error = errorOf(() => readCsv(text, options));
    const [named] = error.remedy.match(
      /\b(dropIncomplete|typos|decimal|dateOrder|header|delimiter|text|ignore|categorical)\b/,
    );
    expect([error.option, named]).toEqual([option, option]);
  });

  test("do not keep describeCsv from a preview", () => {
    expect(describeCsv(text).questions).toHaveLength(ASKED.length);
    const { firstRows, questions } = describeCsv("0,1,2\n1,0,1\n2,2,0\n");
    expect([firstRows.length, questions]).toMatchObject([2, [{ option: "header" }]]);
  });

  test("about the header come before a name that is not found", () => {
    expect(errorOf(() => readCsv("0,1,2\n1,0,1\n2,2,0\n", { target: "column 3" })).option).toBe("header");
  });
});

describe("gaps and typos", () => {
  test.each(["", "NA", "NaN", "?", "-", "#DIV/0!"])(
    "%j among numbers is NaN, with a note, or is dropped",
    (cell) => {
      const text = `x,kind\n1,a\n${cell},b\n3,a\n`;
      expect(readCsv(text)).toMatchObject({
        X: [[1], [NaN], [3]],
        notes: [expect.stringContaining('"x" has 1 gap')],
      });
      expect(readCsv(text, { dropIncomplete: true })).toMatchObject({ X: [[1], [3]], dropped: [3] });
    },
  );

  test("a row with no target is left out with a note, and kept in a second file", () => {
    const text = "x,kind\n1,a\n2,\n3,b\n4,NA\n";
    const { schema, ...first } = readCsv(text);
    expect(first).toMatchObject({
      y: ["a", "b"],
      dropped: [3, 5],
      notes: [expect.stringContaining("2 rows")],
    });
    expect(readCsv(text, { schema })).toMatchObject({ y: ["a", NaN, "b", NaN], dropped: [], unseen: [] });
  });

  test('typos: "drop" leaves out a typo and a short row, and keeps a gap', () => {
    const text = "x,kind\n1,a\n,b\n2o,a\n4,b\n7\n";
    expect(readCsv(text, { typos: "drop" })).toMatchObject({ X: [[1], [NaN], [4]], dropped: [4, 6] });
  });

  test("dropIncomplete keeps the region NA, and rows with an empty text", () => {
    const text = "from,note,x,to\nNA,,1,EU\nEU,late,,NA\nAS,,3,NA\n";
    expect(readCsv(text, { dropIncomplete: true, ignore: ["note"] })).toMatchObject({
      y: ["EU", "NA"],
      dropped: [3],
    });
    expect(readCsv(text, { dropIncomplete: true }).lines).toEqual([2, 4]);
  });

  test("under a schema, NA is a label only if it was one before", () => {
    const { schema } = readCsv("x,to\n1,EU\n2,AS\n");
    expect(readCsv("x,to\n1,EU\n2,NA\n", { schema }).y).toEqual(["EU", NaN]);
  });

  test('keepCells: "all" gives every row as it was written', () => {
    const text = "Title\n\nx,,TRUE\n1, p ,a\n,,\n2o,q,b\n3\n4,r,b\n5,s,a\n\n";
    const { cells, lines } = readCsv(text, { dropIncomplete: true, keepCells: "all" });
    expect(lines).toEqual([4, 8, 9]);
    expect([cells.lines, cells.places]).toEqual([
      [4, 5, 6, 7, 8, 9],
      [0, 1],
    ]);
    expect([cells.names, ...cells.rows].join("|")).toBe("x,,TRUE|1, p ,a|,,|2o,q,b|3,,|4,r,b|5,s,a");
  });

  const CELLS = ["inf", "1e999", "2..5", "2o", "0x10", "10²", "<0.5", "15%"];

  test.each(CELLS)("%j among numbers names its line and column, or is dropped or read as a gap", (cell) => {
    const text = `w,x,kind\n0,1,a\n0,${cell},b\n0,3,a\n0,4,b\n`;
    const error = errorOf(() => readCsv(text));
    expect(error).toMatchObject({ code: "invalid-data", line: 3, column: 1, option: "dropIncomplete" });
    expect(error.message).toContain('Line 3, column "x"');
    expect(readCsv(text, { dropIncomplete: true })).toMatchObject({
      X: [
        [0, 1],
        [0, 3],
        [0, 4],
      ],
      lines: [2, 4, 5],
      dropped: [3],
    });
    expect(readCsv(text, { typos: "gap" })).toMatchObject({ X: { 1: [0, NaN] }, dropped: [] });
  });

  test.each([
    ["far down the file", `x,kind\n${"1,a\n".repeat(5000)}one,b\n`, 5002],
    ["below a cell of two lines", 'x,note,kind\n1,"p\nq",a\n\n2,r,b\nz,r,b\n4,r,a\n', 6],
    ["a short row", "x,z,kind\n1,2,a\n3,b\n5,6,a\n", 3],
    ["a long row", "x,z,kind\n1,2,a\n3,4,5,b\n5,6,a\n", 3],
    ["a row of units", "x,z,kind\nmm,kg,-\n1,2,a\n3,4,b\n5,6,a\n", 2],
    ["a last row that was cut short", "site,x,z\nnorth,1,2\nsouth,3,4\neast,5\n", 4],
    ["mixed decimal marks", "x;kind\n1,5;a\n2.5;b\n3,5;a\n", 3],
    ["a quote left open", 'x,kind\n1,a\n2,"b\n3,a\n', 3],
  ])("%s", (_, text, line) => {
    expect(errorOf(() => readCsv(text))).toMatchObject({ code: "invalid-data", line });
  });

  test("a category that only dropped rows have gets no column", () => {
    const text = "x,site,kind\n1,north,a\n,east,b\n3,south,b\n";
    expect(readCsv(text, { dropIncomplete: true }).featureNames).toEqual(["x", "site=north", "site=south"]);
  });

  test("an empty cell among text is all zeros, with a note", () => {
    const { X, notes } = readCsv("site,kind\nnorth,a\n,b\nsouth,a\n");
    expect(X).toEqual([
      [1, 0],
      [0, 0],
      [0, 1],
    ]);
    expect(notes).toEqual([expect.stringContaining('"site" is empty in 1 row')]);
  });

  test("a minus is a label beside a plus, and otherwise a gap", () => {
    expect(readCsv("x,kind\n1,+\n2,-\n").y).toEqual(["+", "-"]);
    expect(readCsv("x,kind\n1,a\n2,-\n3,b\n").dropped).toEqual([3]);
  });

  test("two spellings of a value are one, with a note, unless they are to be kept", () => {
    const text = "x,kind\n1,North\n2,north\n3,North\n4,south\n";
    expect(readCsv(text)).toMatchObject({
      y: ["North", "North", "North", "south"],
      notes: ['In "kind", the spelling "north" was read as "North".'],
    });
    expect(readCsv(text, { spellings: "keep" }).y).toEqual(["North", "north", "North", "south"]);
  });
});

describe("a schema", () => {
  const schema = JSON.parse(JSON.stringify(readCsv(SITES).schema));

  test.each([
    ["other order, case and format, and no target", "SITE;Length\nSouth;2,5\n", []],
    ["a further column", "id,length,site,kind\n9,2.5,south,b\n", ["b"]],
    ["an empty target", "length,site,kind\n2.5,south,\n", []],
    ["no header", "2.5,south,b\n", ["b"]],
    ["a new label", "length,site,kind\n2.5,south,c\n", ["c"]],
  ])("reads a file with %s", (_, text, y) => {
    expect(readCsv(text, { schema })).toMatchObject({ X: [[2.5, 0, 1]], y });
  });

  test("reports the second file's own format", () => {
    const { format } = readCsv("site;length\nsouth;2,5\n", { schema });
    expect(format).toEqual({ delimiter: ";", decimal: ",", header: true });
  });

  test("makes an unseen category all zeros, and reports it", () => {
    expect(readCsv("length,site\n1,north\n2,east\n3,east\n", { schema })).toMatchObject({
      X: [
        [1, 1, 0],
        [2, 0, 0],
        [3, 0, 0],
      ],
      unseen: [{ column: "site", value: "east", line: 3, count: 2 }],
    });
  });

  test("keeps each column's type, whatever the second file holds", () => {
    const rooms = readCsv("rooms,kind\n1,a\nmany,b\nfew,a\n").schema;
    expect(readCsv("rooms\n1\n", { schema: rooms }).X).toEqual([[1, 0, 0]]);
    expect(errorOf(() => readCsv("length,site\nlong,north\n", { schema })).line).toBe(2);
  });

  test("settles the decimal mark as the first file did", () => {
    const german = readCsv("x;z;kind\n1,5;1;a\n2,25;2;b\n").schema;
    expect(readCsv("x;z\n1,234;1.000\n", { schema: german }).X).toEqual([[1.234, 1000]]);
  });

  test("names a column that is missing", () => {
    expect(errorOf(() => readCsv("length,kind\n1,a\n", { schema })).message).toContain('no column "site"');
  });
});

describe("a version 1 schema reads its files as it did", () => {
  const schema = {
    features: [
      { name: "x" },
      { name: "day", categories: ["01/02/2024", "02/02/2024"] },
      { name: "price", categories: ["B\uFFFDr", "CHF 3.25"] },
    ],
    target: { name: "kind", categories: ["a", "b"] },
    columns: ["x", "day", "price", "kind"],
    header: true,
    delimiter: "\t",
  };
  const text = "x\tday\tprice\tkind\n1.151\t01/02/2024\tCHF 3.25\ta\n2.500\t02/02/2024\tB\uFFFDr\tb\n";
  const X = [
    [1.151, 1, 0, 0, 1],
    [2.5, 0, 1, 1, 0],
  ];

  test("dates and amounts stay categories, and points decimal", () => {
    expect(readCsv(text, { schema })).toMatchObject({ X, y: ["a", "b"], schema });
  });

  test("a gap is an error, or its row is dropped", () => {
    const gaps = `${text}\t01/02/2024\tCHF 3.25\ta\n3\t\tCHF 3.25\ta\n`;
    expect(errorOf(() => readCsv(gaps, { schema }))).toMatchObject({ line: 4, option: "dropIncomplete" });
    expect(readCsv(gaps, { schema, dropIncomplete: true })).toMatchObject({ X, dropped: [4, 5] });
  });
});

describe("a version 2 schema reads its files as it did", () => {
  const schemaOf = (feature, more?) => ({
    version: 2,
    features: [{ name: "x", ...feature }],
    columns: ["x", "kind"],
    header: true,
    delimiter: "\t",
    ...more,
  });
  const DAYS = { date: ["days"] };

  // The values are those that release 0.2.0 gave.
  test.each([
    [{ date: ["days", "weekday", "hour"] }, ["2023-01-16T00:00:00+06:00"], [19372.75, 6, 18]],
    [DAYS, ["9999-12-31", "0001-01-01", "1753-01-01"], [2932896, -719162, -79257]],
    [DAYS, ["14/03/38", "19/01/72"], [24909, 748]],
    [DAYS, ["24/03/01", "24/03/02"], [11405, 11770], { dateOrder: "dmy" }],
    [DAYS, ["01.02.2024"], [19754], { dateOrder: "mdy" }],
    [DAYS, ["13.03.22", "12.07.20"], [19064, 18455]],
    [DAYS, ["10/13/2024", "08.11.24"], [20009, 20035]],
    [DAYS, ["2008-09", "2009-10"], [14123, 14518]],
    [{ date: ["hour"] }, ["59:15", "1:30:00", "9:00+02:00"], [59.25, 1.5, 7]],
    [{}, ["1.234", "-999"], [1234, -999], { decimal: "," }],
    [{}, ["003", "010"], [3, 10]],
    [{}, ["10%", "25%"], [0.1, 0.25]],
    [{ categories: ["36 months", "No Info", "No info"] }, ["No info", "36 months"], [0, 0, 1, 1, 0, 0]],
  ])("%j: %j", (feature, cells, values, more?) => {
    const schema = schemaOf(feature, more);
    const read = readCsv(fileOf(cells), { schema });
    expect([read.X.flat(), read.schema]).toEqual([values, schema]);
  });
});

describe("refusals", () => {
  test.each([
    [{ target: "weight" }, "target"],
    [{ target: 3 }, "target"],
    [{ ignore: "site" }, "ignore"],
    [{ target: "kind", ignore: ["kind"] }, "ignore"],
    [{ delimiter: ",," }, "delimiter"],
    [{ schema: {} }, "schema"],
    [{ gaps: -999 }, "gaps"],
    [{ schema: readCsv(SITES).schema, target: "kind" }, "target"],
    [{ separator: ";" }, "separator"],
  ])("options %#", (options, option) => {
    expect(errorOf(() => readCsv(SITES, options))).toMatchObject({ code: "invalid-option", option });
  });

  test.each([
    ["bytes", Buffer.from(SITES), "as a string"],
    ["UTF-16 read as UTF-8", Buffer.from(SITES, "utf16le").toString(), "CSV UTF-8"],
    [
      "Windows-1252 read as UTF-8",
      Buffer.from("x,kind\n1,Bär\n2,Bör\n", "latin1").toString(),
      "Windows-1252",
    ],
    ["the same in a name", Buffer.from("Größe,kind\n1,a\n", "latin1").toString(), "Windows-1252"],
    ["a PNG", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex").toString(), "a picture"],
    ["a JPEG", Buffer.from("ffd8ffe000104a464946", "hex").toString(), "a picture"],
    ["an old workbook", Buffer.from("d0cf11e0a1b11ae10000", "hex").toString(), ".xls"],
    ["a gzip file", gzipSync(SITES).toString(), "gzip"],
    ["a web page", "\n<!DOCTYPE html>\n<html>\n<p>a, b</p>\n<p>c, d</p>\n", "a web page"],
    ["an XML workbook", '<?xml version="1.0"?>\n<Workbook a="b">\n<Row a="c">\n', "an XML workbook"],
    ["ARFF", "% Weather\n\n@RELATION weather\n@attribute x real\n@data\n1,a\n2,b\n", "ARFF"],
    ["JSON", '[{"x": 1, "kind": "a"},\n{"x": 2, "kind": "b"}]', "JSON"],
    ["a path", "data/sites 2.CSV", "not its name"],
    ["nothing", " \n", "empty"],
    ["only a header", "x,kind\n", "no rows"],
    ["only a target", "kind\na\nb\n", "No column is left"],
    ["LIBSVM's format", "1 1:0.5 2:3\n-1 1:0.2 2:4\n", "readLibsvm"],
  ])("%s", (_, text, words) => {
    expect(errorOf(() => readCsv(text))).toMatchObject({
      code: "invalid-data",
      message: expect.stringContaining(words),
    });
  });

  test.each([
    ["categories", () => Array.from({ length: 1002 }, (_, i) => `${i % 7},name${i}`).join("\n")],
    ["columns", () => "1,".repeat(DATA_LIMITS.columns + 1)],
    ["rows", () => "1,2\n".repeat(DATA_LIMITS.rows + 5)],
  ])("too many %s", (what, text) => {
    expect(errorOf(() => readCsv(text()))).toMatchObject({ code: "too-large", limit: DATA_LIMITS[what] });
  });
});

test.each(["", "-"])("labels with more digits than a number holds stay apart: %j", (sign) => {
  const labels = [1, 2, 1, 3].map((last) => `${sign}123456789012345678${last}`);
  expect(readCsv(["x,shop", ...labels.map((label, row) => `${row * row},${label}`)].join("\n")).y).toEqual(
    labels,
  );
});
