import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeCsv, readCsv } from "widemargin/data";
import { errorOf, times } from "./helpers.ts";

const table = (cells) => ["when\tkind", ...cells.map((cell) => `${cell}\ta`)].join("\n");
const days = (cells, options?) => readCsv(table(cells), options).X.map(([day]) => day);
const since1970 = (iso) => Date.parse(iso) / 86_400_000;

test.each([
  "2024-03-25",
  "2024/3/25",
  "2024.03.25",
  "25/03/2024",
  "3/25/2024",
  "3/25/24",
  "25.3.2024",
  "25.03.24",
  "25-03-2024",
  "25 Mar 2024",
  "25-Mar-24",
  "25MAR2024",
  "March 25th, 2024",
  "Mar. 25, 2024",
  "Monday, March 25, 2024",
  "Mon 25 March 2024",
  "25. März 2024",
  "25 mars 2024",
  "25 de marzo de 2024",
  "2024年3月25日",
  "2024-03-25 00:00:00",
  "3/25/2024 12:00 AM",
])("%s is 25 March 2024", (cell) => expect(days([cell, cell])[0]).toBe(since1970("2024-03-25")));

test.each([
  "2024-03-25T18:30:00Z",
  "2024-03-25 18:30",
  "2024-03-25T18:30:00.000+02:00",
  "2024-03-25 18:30:00-05",
  "2024-03-25 18:30:00 EST",
  "2024-03-25T18:30+01:00[Europe/Paris]",
  "2024/03/25 6:30:00 PM GMT+1",
  "3/25/2024 6:30 PM",
  "3/25/2024, 6:30:00\u202Fpm",
  "25.03.2024 18:30 Uhr",
  "25/03/2024 18.30.00",
  "Mon, 25 Mar 2024 18:30:00 GMT",
  "Mon Mar 25 18:30:00 +0000 2024",
  "Mon Mar 25 18:30:00 CET 2024",
  "Mon Mar 25 2024 18:30:00 GMT+0100 (Central European Standard Time)",
])("%s is half past six that evening, whatever the zone", (cell) =>
  expect(days([cell, cell])[0]).toBe(since1970("2024-03-25T18:30Z")),
);

test("the hour and the weekday are those that are written, in winter and in summer", () => {
  const { X } = readCsv(
    table(["2023-01-16T09:00+01:00", "2023-07-17T09:00+02:00", "2023-03-05T00:30+01:00"]),
  );
  expect(X.map((row) => row.slice(1).join())).toEqual(["0,9", "0,9", "6,0.5"]);
});

test("a month is its first day, and a time alone is hours", () => {
  expect(days(["2024-03", "Apr 2024", "Jul-23"])).toEqual(
    ["2024-03-01", "2024-04-01", "2023-07-01"].map(since1970),
  );
  expect(days(["9:30", "2:15 pm", "26:45:00"])).toEqual([9.5, 14.25, 26.75]);
});

test("weekday, season and hour are added where the dates go through them", () => {
  const { X, featureNames } = readCsv(table(["2022-01-03 06:00", "2024-02-04 18:00", ""]));
  expect(featureNames).toEqual(["when", "when (weekday)", "when (day of year)", "when (hour)"]);
  expect(X.map((row) => row.slice(1))).toEqual([
    [0, 2, 6],
    [6, 34, 18],
    [NaN, NaN, NaN],
  ]);
  expect(readCsv(table(["2024-01-01", "2024-02-01", "2024-03-01"])).featureNames).toEqual(["when"]);
});

test("an ambiguous day and month is an error until something settles it", () => {
  const cells = ["01/01/2024", "01/02/2024"];
  expect(errorOf(() => days(cells))).toMatchObject({
    line: 3,
    option: "dateOrder",
    message: expect.stringContaining("2024-02-01 with the day first, and 2024-01-02 with the month first"),
  });
  expect(days(cells, { dateOrder: "mdy" })[1]).toBe(since1970("2024-01-02"));
  expect(days([...cells, "13/02/2024"])[1]).toBe(since1970("2024-02-01"));
  expect(readCsv("from,to,kind\n01/02/2024,01/13/2024,a\n").X[0][0]).toBe(since1970("2024-01-02"));
  const { schema } = readCsv(table(["13/01/2024", "14/02/2024"]));
  expect(days(cells, { schema })[1]).toBe(since1970("2024-02-01"));
  expect(errorOf(() => days(["24-03-25", "24-03-26"])).option).toBe("dateOrder");
});

test.each(["31/02/2024", "02/13/2024", "soon", "9:30"])("%s among dates names its line", (cell) => {
  expect(errorOf(() => days(["13/02/2024", cell, "14/02/2024"]))).toMatchObject({ line: 3, column: 0 });
});

test.each(["1.2.10", "10-12", "2:1", "12-34-56", "May", "May 12", "2008-09", "Room 12, 2024"])(
  "%s is no date",
  (cell) => {
    expect(describeCsv(table([cell, cell]), { header: true }).columns[0].type).toBe("text");
  },
);

test("categorical keeps dates as categories", () => {
  expect(readCsv(table(["2024-03-25"]), { categorical: ["when"] }).featureNames).toEqual(["when=2024-03-25"]);
});

test("any dates, as any of several countries writes them, are read as in ISO form", () => {
  const dates = fc.array(fc.integer({ min: -7000, max: 29_000 }), { minLength: 1, maxLength: 8 });
  const locale = fc.constantFrom("en-US", "en-GB", "de", "fr", "es", "it", "nl", "ja", "pt-BR");
  const holds = (numbers, locale, dateStyle) => {
    // The last settles the order.
    const all = [...numbers, since1970("1999-12-31")];
    const { format } = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC" });
    expect(days(all.map((day) => format(day * 86_400_000)))).toEqual(all);
  };
  fc.assert(fc.property(dates, locale, fc.constantFrom("medium", "long"), holds), { seed: 1, numRuns: 200 });
});

describe("times", () => {
  const MINUTE = 1 / 60;
  const close = (values) => values.map((value) => expect.closeTo(value, 9));

  test.each([
    [
      ["58:30", "1:01:30"],
      [58.5 * MINUTE, 61.5 * MINUTE],
    ],
    [
      ["3:30", "45:00", "1:30:00"],
      [3.5 * MINUTE, 0.75, 1.5],
    ],
    [
      ["59:00", "9:30:00"],
      [59 * MINUTE, 9.5],
    ],
    [
      ["1:30.0", "0:45.00"],
      [1.5 * MINUTE, 0.75 * MINUTE],
    ],
    [
      ["09:30", "17:45", "09:30:36"],
      [9.5, 17.75, 9.51],
    ],
    [
      ["37:30", "120:15:00"],
      [37.5, 120.25],
    ],
    [
      ["18.00.00", "9.30.00", "10.06.36"],
      [18, 9.5, 10.11],
    ],
  ])("%j", (cells, hours) => expect(days(cells)).toEqual(close(hours)));

  test.each([
    ["minutes stay minutes", ["58:30", "1:01:30"], ["12:00"], [0.2]],
    ["a first hour comes later", ["45:00", "59:30"], ["59:30", "1:01:30"], [59.5, 61.5]],
    ["only hours come later", ["45:00", "59:30"], ["1:01:30"], [61.5]],
    ["the hours are dropped later", ["0:45:00", "1:01:30"], ["54:00"], [0.9]],
    ["a spreadsheet adds seconds", ["37:30", "41:00"], ["37:30:00"], [37.5]],
    ["all later times of day are early", ["00:30", "23:30"], ["00:15:00", "02:30:00"], [0.25, 2.5]],
    ["a time could be a date", ["18.00.00", "19.00.00"], ["10.06.36"], [10.11]],
  ])("keep their scale when %s", (_, first, later, values) => {
    expect(days(later, { schema: readCsv(table(first)).schema })).toEqual(close(values));
  });
});

describe("years of two digits", () => {
  const years = (cells, options?) =>
    days(cells, options).map((day) => new Date(day * 864e5).getUTCFullYear());
  const born = (list) => list.map((year) => `14/03/${year}`);

  test.each([
    [
      ["38", "72"],
      [1938, 1972],
    ],
    [
      ["99", "01", "24"],
      [1999, 2001, 2024],
    ],
    [
      ["24", "35", "49"],
      [2024, 2035, 2049],
    ],
    [
      ["33", "55", "80", "04"],
      [1933, 1955, 1980, 2004],
    ],
  ])("%j stay closest together, and before 2050", (written, full) =>
    expect(years(born(written))).toEqual(full),
  );

  test.each([[["38", "72"]], [["1938", "1972"]]])("keep the centuries of %j in a later file", (first) => {
    const { schema } = readCsv(table(born(first)));
    expect(years(born(["41"]), { schema })).toEqual([1941]);
  });

  test("may come first: that is asked if it keeps the dates together, and kept in the schema", () => {
    const cells = times(20, (i) => `24/03/${10 + i}`);
    expect(errorOf(() => days(cells)).message).toMatch(
      /2010-03-24 with the day first, and 2024-03-10 with the year/,
    );
    const { schema } = readCsv(table(cells), { dateOrder: "ymd" });
    expect(days(["24/03/15"], { schema })).toEqual([since1970("2024-03-15")]);
    expect(
      errorOf(() => days(times(36, (i) => `${21 + Math.floor(i / 12)}/${1 + (i % 12)}/01`))).option,
    ).toBe("dateOrder");
    expect(years(["72/01/19", "85/11/03"])).toEqual([1972, 1985]);
  });

  test("are not asked about in an ordinary file, nor does a typo turn it round", () => {
    const cells = times(15, (i) => `${13 + i}/02/24`);
    expect(days(cells)[0]).toBe(since1970("2024-02-13"));
    expect(errorOf(() => days([...cells, "31/02/24"]))).toMatchObject({ line: 17, option: "dropIncomplete" });
  });
});

test("seasons are categories, and one among months is a month", () => {
  expect(readCsv(table(["2008-09", "2009-10"])).featureNames).toEqual(["when=2008-09", "when=2009-10"]);
  expect(days(["2008-09", "2008-10"])[0]).toBe(since1970("2008-09-01"));
});

describe.each([
  ["9999-12-31", ""],
  ["9999-12-31 23:59:59", " 08:00:00"],
  ["31.12.9999", ""],
  ["0001-01-01", ""],
  ["0001-01-01T00:00:00", "T08:00:00"],
  ["1753-01-01", ""],
  ["0000-00-00", ""],
  ["0000-00-00 00:00:00", " 08:00:00"],
  ["00.00.0000", ""],
  ["1900-01-01", ""],
  ["1970-01-01 00:00:00", " 08:00:00"],
  ["2999-12-31", ""],
])("%s among dates", (never, time) => {
  const first = readCsv(table(times(20, (i) => (i % 10 === 3 ? never : `2024-03-${10 + i}${time}`))));

  test("is a gap, with a note", () => {
    expect(first.X.flatMap(([day], row) => (Number.isNaN(day) ? row : []))).toEqual([3, 13]);
    expect(first.notes).toEqual([expect.stringMatching(/2 gaps \(written as "\d\d/)]);
  });

  test("is one in a later file too", () => expect(days([never], { schema: first.schema })).toEqual([NaN]));
});

test("the day of the year and a time stamp are those of Date", () => {
  const moments = fc.array(fc.integer({ min: -5e9, max: 9e9 }), { minLength: 5, maxLength: 5 });
  const holds = (seconds) => {
    // Between two ordinary dates, none can stand in for a gap.
    const dates = [0, 1e9, -5.1e9, 9.1e9, ...seconds].map((second, at) => new Date(1000 * second + at));
    const { X, featureNames } = readCsv(table(dates.map((date) => date.toJSON())));
    const dayOfYear = (date) => Math.floor((date - Date.UTC(date.getUTCFullYear())) / 864e5);
    const at = featureNames.indexOf("when (day of year)");
    expect(X.map((row) => [row[0], row[at]])).toEqual(dates.map((date) => [date / 864e5, dayOfYear(date)]));
  };
  fc.assert(fc.property(fc.noBias(moments), holds), { seed: 1, numRuns: 200 });
});

describe("a far date at the turn of a year", () => {
  const gapsIn = (cells) => readCsv(table(cells)).X.flatMap(([day], row) => (Number.isNaN(day) ? row : []));
  const march = times(15, (i) => `2024-03-${10 + i}`);

  test.each(["2024-01-01", "2025-12-31", "2040-12-31", "1990-01-01"])(
    "is a date if it may be real: %s",
    (date) => expect(gapsIn([date, date, ...march])).toEqual([]),
  );

  test("is a date among others of its kind", () => {
    expect(gapsIn(times(12, (i) => `${1960 + 20 * (i % 4)}-01-01`))).toEqual([]);
  });

  test.each(["1900-01-01", "2999-12-31 23:59:59"])("is otherwise a gap, even once: %s", (date) =>
    expect(gapsIn([date, ...march])).toEqual([0]),
  );

  test("is a gap among dates of birth", () => {
    const births = times(15, (i) => `${1940 + 5 * i}-03-14`);
    expect(gapsIn(["1900-01-01", "1900-01-01", ...births])).toEqual([0, 1]);
  });
});
