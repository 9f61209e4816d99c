import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { readCsv } from "widemargin/data";
import { anyDouble, errorOf } from "./helpers.ts";

const CLEAN = "length,width,kind\n1.5,2,a\n3,4.25,b\n";
const READ = {
  X: [
    [1.5, 2],
    [3, 4.25],
  ],
  y: ["a", "b"],
};

test.each([
  ["semicolons, decimal commas, a BOM and CRLF", "\uFEFFlength;width;kind\r\n1,5;2;a\r\n3;4,25;b\r\n;;\r\n"],
  ["semicolons and decimal points", CLEAN.replaceAll(",", ";")],
  ["tabs and no last line end", CLEAN.replaceAll(",", "\t").trimEnd()],
  ["aligned columns", "length  width kind\n   1.5   2    a \n   3\t4.25   b\n"],
  ["mixed line ends", "length,width,kind\r1.5,2,a\r\n3,4.25,b\n"],
  ["quoted decimal commas", 'length,width,kind\n"1,5",2,a\n3,"4,25",b\n'],
  ["spaces round quotes", '"length", "width", "kind" \n "1.5" , 2, "a"\n3 ,4.25 , "b" '],
  ["empty rows", "\nlength,width,kind\n,,\n1.5,2,a\n  \n3,4.25,b\n\n"],
  ["a separator after each row", CLEAN.replaceAll("\n", ",\n")],
  ["a title", `Field notes\n${CLEAN}`],
  ["export details", `Exported,2024-01-01,\nRows,2,\n\n${CLEAN}`],
  ["a row of group names", `size,,\n${CLEAN}`],
  ["Excel's sep= line", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
  ["NumPy's header", `# ${CLEAN}`],
  ["two files joined", "length,width,kind\n1.5,2,a\nlength,width,kind\n3,4.25,b\n"],
  ["Markdown", "```\n| length | width | kind |\n|---|--:|---|\n| 1.5 | 2 | a |\n| 3 | 4.25 | b |\n```"],
  ["R's write.table", '"length" "width" "kind"\n"1" 1.5 2 "a"\n"2" 3 4.25 "b"\n'],
  ["R's write.table, with commas", '"length","width","kind"\n"1",1.5,2,"a"\n"2",3,4.25,"b"\n'],
  ["R's write.table, with named rows", "length\twidth\tkind\nFiat\t1.5\t2\ta\nVolvo\t3\t4.25\tb\n"],
  ["spaces followed by a tab", 'length  width\tkind\n1.5   2\t"a"\n3     4.25\t"b"\n'],
  ["cells padded with NUL", CLEAN.replace(",a", ",a\0\0")],
])("%s", (_, text) => {
  expect(readCsv(text)).toMatchObject({ ...READ, featureNames: ["length", "width"] });
});

test("without a header, no row is lost", () => {
  expect(readCsv("1.5,2,a\n3,4.25,b\n")).toMatchObject({ ...READ, featureNames: ["column 1", "column 2"] });
  expect(readCsv("ham\tSee you at the gate at six\nspam\tWin now\nham\tOk\n", { target: 0 }).lines).toEqual([
    1, 2, 3,
  ]);
  expect(readCsv("2024-01-10,a\n2024-01-11,b\n2024-01-12,a\n").lines).toEqual([1, 2, 3]);
  expect(readCsv("1,2,3\n4,5,6\n").y).toEqual([3, 6]);
  expect(readCsv("p,x,s\ne,x,s\ne,b,s\np,x,y\n").y).toEqual(["s", "s", "s", "y"]);
});

test.each([
  ["years", "country,2019,2020,2021\nChile,1.5,2,3\nPeru,2,3,1\n", ["country", "2019", "2020", "2021"]],
  [
    "years, above gaps",
    "Country Name,1960,1961,\nAruba,,,\nChile,,2.5,\nPeru,1.5,3,\n",
    ["Country Name", "1960", "1961"],
  ],
  ["years that fall", "country,2021,2020\nChile,1.5,2\nPeru,2,3\n", ["country", "2021", "2020"]],
  ["positions", "0,1,2\n1.5,2.5,0\n3.1,4.2,1\n", ["0", "1", "2"]],
  ["wavelengths", "400,402,404,fat\n0.3,0.2,0.4,12\n0.1,0.5,0.2,9\n", ["400", "402", "404", "fat"]],
  ["words, above words", "outlook,play\nsunny,no\nrain,yes\nrain,yes\n", ["outlook", "play"]],
])("columns named by %s", (_, text, names) => {
  expect(readCsv(text).schema.columns).toEqual(names);
});

test.each(["0,1,2\n1,0,1\n2,2,0\n", "400,410,420,430,440\n3,1,4,1,5\n9,2,6,5,3\n"])(
  "a first row that could be names or data is an error until header is set: %j",
  (text) => {
    expect(errorOf(() => readCsv(text))).toMatchObject({ code: "invalid-data", line: 1, option: "header" });
    expect(readCsv(text, { header: true }).lines).toEqual([2, 3]);
    expect(readCsv(text, { header: false }).lines).toEqual([1, 2, 3]);
  },
);

test("bare decimal commas between commas are an error, not more columns", () => {
  expect(errorOf(() => readCsv("x,z,kind\n1,5,2,25,a\n3,5,4,5,b\n")).message).toContain("in quotes");
});

test("a quote inside a cell does not change how later cells are read", () => {
  expect(readCsv('size,name,kind\n1,12" pipe, "a"\n2, bend, "b, ""c"""\n').y).toEqual(["a", 'b, "c"']);
});

test.each(["when x kind\n2024-01-10 9:30 4 a\n2024-01-11 9:30 2 b\n", "x,kind\n3,5,a\n7,25,b\n"])(
  "a cell that fell apart is not taken for R's row names: %j",
  (text) => expect(errorOf(() => readCsv(text)).message).toContain("Give every column a name"),
);

test("R's header is found under a schema too", () => {
  const text = '"width" "length"\n"1" 2 1.5\n"2" 4.25 3\n';
  expect(readCsv(text, { schema: readCsv(CLEAN).schema }).X).toEqual(READ.X);
});

test("between tabs, a quote that opens no quoted cell is text, and swallows no row", () => {
  const labels = ['"Great" value', '"never closed', "plain", 'twelve inch"', '"'];
  expect(readCsv(`x\tkind\n${labels.map((label, x) => `${x}\t${label}\n`).join("")}`).y).toEqual(labels);
  expect(readCsv('x\tkind\n1\t"two\nlines"\n2\t"a ""b"""\n').y).toEqual(["two lines", 'a "b"']);
});

test("any table gives back its values, however it is saved", () => {
  const labels = ["yes", "Île, Nord", 'a "b"', "x;y", "猫", "p|q"];
  const row = fc.tuple(fc.array(anyDouble, { minLength: 3, maxLength: 3 }), fc.constantFrom(...labels));
  const style = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t", "|", ", "),
    decimal: fc.constantFrom(".", ","),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
    start: fc.constantFrom("", "\uFEFF", "Results of the spring survey\n\n"),
    quoteAll: fc.boolean(),
  });
  const holds = (rows, { delimiter, decimal, lineEnd, start, quoteAll }) => {
    const quote = (cell) =>
      quoteAll || cell.includes('"') || cell.includes(delimiter[0])
        ? `"${cell.replaceAll('"', '""')}"`
        : cell;
    const cells = rows.map(([x, label]) => [...x.map((value) => `${value}`.replace(".", decimal)), label]);
    const lines = [["a", "b", "c", "kind"], ...cells].map((line) => line.map(quote).join(delimiter));
    const { X, y } = readCsv(start + lines.join(lineEnd));
    expect(X.map((x, at) => [x, y[at]])).toEqual(rows);
  };
  fc.assert(fc.property(fc.array(row, { minLength: 2, maxLength: 30 }), style, holds), {
    seed: 1,
    numRuns: 1000,
  });
});

test("any cells that Papa Parse writes come back, each row under its line", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;|"\né'), maxLength: 5 });
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 });
  const holds = (pairs, delimiter, quotes) => {
    const written = pairs.map((pair, at) => Papa.unparse([[`${at}.5`, ...pair]], { delimiter, quotes }));
    const text = [["x", "p", "q"].join(delimiter), ...written].join("\r\n");
    const { cells } = readCsv(text, { delimiter, header: true, target: null, keepCells: "all" });
    expect(cells.rows.map((row) => row.slice(1))).toEqual(pairs);
    expect(cells.lines).toEqual(
      pairs.map((_, at) => ["", ...written.slice(0, at), ""].join("\n").split("\n").length),
    );
  };
  fc.assert(fc.property(rows, fc.constantFrom(...",;|\t"), fc.boolean(), holds), { seed: 1, numRuns: 500 });
});

test.each([";", "\t"])("the cents after a decimal comma are no column of their own: %j", (delimiter) => {
  const amounts = Array.from({ length: 30 }, (_, row) => `-${(row * row) % 97},${10 + row}`);
  const rows = amounts.map((amount, row) =>
    ["13.03.2024", row % 2 ? "Miete" : "Laden", amount].join(delimiter),
  );
  for (const names of [["Datum", "Text", "Betrag"], ["Datum", "Text", "Betrag, EUR"], []]) {
    const { y } = readCsv([names.join(delimiter), ...rows].join("\n"));
    expect(y).toEqual(amounts.map((amount) => Number(amount.replace(",", "."))));
  }
});

test.each([
  ["a list in a cell", "id,tags,y\n5,1;2,a\n7,3;4,b\n9,5;6,a\n"],
  ["tabs after its commas", "a,\tb,\ty\n1.5,\t2.5,\tx\n4.1,\t7.2,\tz\n3.3,\t3.1,\tx\n"],
])("a file with %s is still split at commas", (_, file) => {
  expect(readCsv(file).schema).toMatchObject({ delimiter: ",", columns: { length: 3 } });
});

test("a header with an empty corner stands above a table of text", () => {
  const { y, schema } = readCsv(",Party,Seat\nAnn,Green,Hove\nBo,Lab,Hull\nCy,Con,Bath\nDi,Lab,York\n");
  expect([schema.target.name, y]).toEqual(["Seat", ["Hove", "Hull", "Bath", "York"]]);
});

test("a name beside 1, 2, 3, 4 may be a header, so it is a question", () => {
  const rows = Array.from({ length: 20 }, (_, row) => [
    `P${row}`,
    row % 5,
    (row * 7) % 5,
    (row * 3) % 4,
    row % 3,
  ]);
  expect(() => readCsv(["student,1,2,3,4", ...rows].join("\n"))).toThrow(/could be column names or data/);
});

test("rows below an empty line are no footer if they share a category with those above", () => {
  const rows = Array.from(
    { length: 30 },
    (_, row) => `R${row},${20 + ((row * 7) % 31)},${30 + (row % 25)}:10,${row % 2 ? "Hull" : "York"}`,
  );
  const file = ["Name,Age,Time,Club", ...rows, ",,,", "Ann Lee,34,DNF,Hull", "Bo Wu,41,DNF,York"].join("\n");
  expect(readCsv(file, { typos: "gap" }).y).toHaveLength(32);
});

test("lists in a file with no header do not take the place of its commas", () => {
  const rows = Array.from(
    { length: 20 },
    (_, row) => `${row * 1.5},${["a;b;c", "b;c;d"][row % 2]},${row % 3}`,
  );
  expect(readCsv(rows.join("\n")).schema.delimiter).toBe(",");
});

test.each([";", "\t", "|"])("the commas of addresses do not take the place of %j", (delimiter) => {
  const rows = Array.from(
    { length: 20 },
    (_, row) => `2024-05-${10 + row}${delimiter}${row + 1} Oak Road, Austin, TX, ${71000 + row * row}`,
  );
  const { schema } = readCsv([`day${delimiter}address`, ...rows].join("\n"), { target: null });
  expect(schema.columns).toEqual(["day", "address"]);
});

test("a date above dates is data", () => {
  expect(readCsv("2024-03-01,Ann\n2024-03-02,Bob\n2024-03-03,Eva\n").y).toEqual(["Ann", "Bob", "Eva"]);
});

test("sums by category below a caption are a footer", () => {
  const rows = Array.from({ length: 20 }, (_, row) => [
    ["north", "south"][row % 2],
    (row * 3) % 11,
    (row * 7) % 13,
    (row * 5) % 17,
    row * 1.5,
  ]);
  const footer = ["", "Sales by region,,,,", "north,,,,135", "south,,,,150"];
  expect(readCsv(["region,a,b,c,y", ...rows, ...footer].join("\n")).y).toHaveLength(20);
});
