// A sheet becomes the CSV that a spreadsheet would save of it, so that there is one reader, and one table from both.
import { type CellAddress, type CellObject, read, utils, type WorkSheet } from "@e965/xlsx";
import { greatest, max, range } from "d3-array";
import { format, getFormatDateInfo, getFormatInfo, isDateFormat } from "numfmt";
import Papa from "papaparse";
import { DATA_LIMITS } from "widemargin/data";
import { listOf } from "../common/text.ts";
import type { Contents, Layout } from "../common/types.ts";
import { refusal } from "./problem.ts";

/** The days from 1900, where most workbooks count from, to 1904. */
const DAYS_TO_1904 = 1462;
/** A spreadsheet keeps 15 digits. Any after those are a formula's rounding. */
const SOUND_DIGITS = 15;

const isTime = (pattern: string): boolean => getFormatInfo(pattern).type === "time";

/** What a cell shows, except that a whole date is in ISO form: the workbook knows its order and its century. */
function shown({ v: value, z: pattern, w: text, t: type }: CellObject, from1904: boolean, mark?: string) {
  if (type !== "n" || typeof value !== "number" || typeof pattern !== "string")
    return text ?? `${value ?? ""}`;
  const { year, month, day, hours, seconds, type: kind } = getFormatDateInfo(pattern);
  if (kind === "none") {
    if (/^(general|@)$/i.test(pattern))
      return `${+value.toPrecision(SOUND_DIGITS)}`.replace(".", mark ?? ".");
    // A dash by itself would be read as a gap, and the workbook knows that it is 0.
    const written = format(pattern, value, { throws: false }).trim();
    const number = /^[-–—]$/.test(written) ? `${value}` : written;
    return mark === "," ? number.replace(/[.,]/g, (sign) => (sign === "." ? "," : ".")) : number;
  }
  const time = hours ? ` hh:mm${seconds ? `:ss${/s(\.0+)/.exec(pattern)?.[1] ?? ""}` : ""}` : "";
  const isWhole = year && month && day && !/^[ymd]+(;@)?$/i.test(pattern);
  // The library leaves the colon out of this built-in format.
  const written = isWhole ? `yyyy-mm-dd${time}` : pattern.replace(/^mmss\.0$/, "mm:ss.0");
  return format(written, value + (from1904 && !isTime(pattern) ? DAYS_TO_1904 : 0), { throws: false });
}

/** Whether a format hides some of a number's digits, or the days or hours of a duration, as h:mm does of 36 hours. */
function hidesDigits(value: number, pattern: string, text: string): boolean {
  if (isTime(pattern)) return !/\[[hms]+\]/i.test(pattern) && value >= (/h/i.test(pattern) ? 1 : 1 / 24);
  const digits = value.toExponential(SOUND_DIGITS - 1).replace(/^-|\.|0*e.*/g, "");
  return value !== 0 && !isDateFormat(pattern) && !text.replace(/\D/g, "").includes(digits);
}

function noteOnHidden(cells: ReadonlyMap<number, string>): string[] {
  const columns = listOf([...cells.keys()].slice(0, 10).map(utils.encode_col), cells.size);
  const start = `Cells are read as they are shown, and formats hide digits in column${cells.size > 1 ? "s" : ""}`;
  const [example] = cells.values();
  return example ? [`${start} ${columns}: ${example}. To use every digit, widen the format.`] : [];
}

function rowsOf(sheet: WorkSheet, show: (cell: CellObject, at: CellAddress) => string): string[][] {
  const cells: (CellObject | undefined)[][] = sheet["!data"] ?? [];
  const width = max(cells, (row) => row?.length) ?? 0;
  if (cells.length * width > DATA_LIMITS.cells)
    throw refusal("This sheet spans too many cells. Delete what stands far from its table.");
  const rows = Array.from(cells, (row = [], r) =>
    range(width).map((c) => (row[c] ? show(row[c], { r, c }) : "")),
  );
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    // What is merged across a row that holds nothing else is a title or a remark.
    if (start.c < end.c && rows[start.r]?.filter(Boolean).length === 1) continue;
    for (const row of rows.slice(start.r, end.r + 1)) row.fill(rows[start.r][start.c], start.c, end.c + 1);
  }
  return rows;
}

export function readWorkbook(bytes: ArrayBuffer, { sheet: chosen, decimal }: Layout): Contents {
  const { Sheets, SheetNames, Workbook } = read(bytes, { dense: true, cellNF: true, cellHTML: false });
  const length = (name: string): number => Sheets[name]?.["!data"]?.filter(Boolean).length ?? 0;
  const sheets = SheetNames.filter(length);
  const visible = sheets.filter((name) => !Workbook?.Sheets?.[SheetNames.indexOf(name)]?.Hidden);
  // The first sheet is often only a cover.
  const sheet =
    sheets.find((name) => name === chosen) ?? greatest(visible, length) ?? greatest(sheets, length);
  if (sheet === undefined) throw refusal("This workbook is empty.");
  let hasNumerals = false;
  const hidden = new Map<number, string>();
  const rows = rowsOf(Sheets[sheet], (cell, at) => {
    hasNumerals ||= cell.t === "s" && /^\D{0,4}\d+(\.\d{3}|[\d.]*,\d+)\D{0,4}$/.test(`${cell.v}`);
    const text = shown(cell, Workbook?.WBProps?.date1904 === true, decimal);
    if (cell.t === "n" && cell.z && !hidden.has(at.c) && hidesDigits(Number(cell.v), `${cell.z}`, text))
      hidden.set(at.c, `${utils.encode_cell(at)} holds ${cell.v}, and shows ${text}`);
    return text;
  });
  // Only a number that was typed as text can have another decimal mark than the one that was written here.
  const implied = { delimiter: ",", decimal: decimal ?? (hasNumerals ? undefined : ".") } as const;
  const text = Papa.unparse(rows, { newline: "\n" });
  return { format: "xlsx", text, sheet, sheets, implied, notes: noteOnHidden(hidden) };
}
