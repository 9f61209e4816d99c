import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { toCsv } from "../../web/src/text/csv.ts";

const roundTrip = async (rows, delimiter = ",") =>
  Papa.parse((await toCsv(rows, delimiter).text()).slice(0, -2), { delimiter, newline: "\r\n" }).data;

test.each([
  "=1+1",
  "+A1",
  "-A1",
  "@SUM(A1)",
  " =1+1",
  "\t1",
  "\r1",
  "-1+1",
  "-$A$1",
  "-1 A1",
  "-SUM (1)",
  "＝1+1",
  "=1\n+1",
  "-1\n=2",
])("%j is marked as text, in a heading too", async (cell) => {
  expect(await roundTrip([[cell], [cell]])).toEqual([[`'${cell}`], [`'${cell}`]]);
});

test.each([
  "-1",
  "+2.5",
  "-1,5",
  "-1e-7",
  "-5%",
  "-12,50 €",
  "-$3",
  "-1 234,50 zł",
  "+49 30 1234",
  "-",
  "a=b",
  "café",
  'say "no"',
  "two\nlines",
])("%j is left alone", async (cell) => expect(await roundTrip([["x", cell]])).toEqual([["x", cell]]));

test("starts with a byte-order mark", async () => {
  const bytes = new Uint8Array(await toCsv([["é"]], ",").arrayBuffer());
  expect([...bytes]).toEqual([0xef, 0xbb, 0xbf, 0xc3, 0xa9, 0x0d, 0x0a]);
});

test("keeps a spreadsheet's delimiter, and turns any other into commas", async () => {
  const written = [";", "\t", " ", "|"].map((delimiter) => toCsv([["a", "b"]], delimiter).text());
  expect(await Promise.all(written)).toEqual(["a;b\r\n", "a\tb\r\n", "a,b\r\n", "a,b\r\n"]);
});

test("quotes a cell in which another delimiter comes before a formula", async () => {
  expect(await toCsv([["a;=1", "b\t=1"]], ",").text()).toBe('"a;=1","b\t=1"\r\n');
  expect(await toCsv([["a,=1", "1,5"]], ";").text()).toBe('"a,=1";1,5\r\n');
});

test("any cell comes back whole, and none that starts as a formula holds a name or a call", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'=+-@A1(,;"\t\n ') });
  const property = fc.asyncProperty(cell, fc.constantFrom(",", ";", "\t"), async (text, delimiter) => {
    const [[, read]] = await roundTrip([["x", text, "y"]], delimiter);
    expect([text, `'${text}`]).toContain(read);
    expect(read).not.toMatch(/^\s*([=@]|[+-].*[A(=+@-])/s);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
