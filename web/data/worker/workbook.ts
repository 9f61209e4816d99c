// A sheet becomes the CSV that a spreadsheet would save of it, so that there is one reader, and one table from both.
import { type CellObject, read, type WorkSheet } from "@e965/xlsx";
import { greatest, max, range } from "d3-array";
import { format, getFormatDateInfo } from "numfmt";
import Papa from "papaparse";
import { DATA_LIMITS } from "widemargin/data";
import type { Contents, Layout } from "../common/types.ts";
import { refusal } from "./problem.ts";

/** The days from 1900, where most workbooks count from, to 1904. */
const DAYS_TO_1904 = 1462;

/** What a cell shows, except that a whole date is in ISO form: the workbook knows its order and its century. */
function shown({ v: value, z: pattern, w: text, t: type }: CellObject, from1904: boolean, mark?: string) {
  if (type !== "n" || typeof value !== "number" || typeof pattern !== "string")
    return text ?? `${value ?? ""}`;
  const { year, month, day, hours, seconds, type: kind } = getFormatDateInfo(pattern);
  if (kind === "none") {
    const isPlain = /^(general|@)$/i.test(pattern);
    const number = isPlain ? `${+value.toPrecision(15)}` : format(pattern, value, { throws: false }).trim();
    return mark === "," ? number.replace(/[.,]/g, (sign) => (sign === "." ? "," : ".")) : number;
  }
  const time = hours ? ` hh:mm${seconds ? `:ss${/s(\.0+)/.exec(pattern)?.[1] ?? ""}` : ""}` : "";
  const isWhole = year && month && day && !/^[ymd]+(;@)?$/i.test(pattern);
  // The library leaves the colon out of this built-in format.
  const written = isWhole ? `yyyy-mm-dd${time}` : pattern.replace(/^mmss\.0$/, "mm:ss.0");
  return format(written, value + (from1904 && kind !== "time" ? DAYS_TO_1904 : 0), { throws: false });
}

function rowsOf(sheet: WorkSheet, show: (cell: CellObject) => string): string[][] {
  const cells: (CellObject | undefined)[][] = sheet["!data"] ?? [];
  const width = max(cells, (row) => row?.length) ?? 0;
  if (cells.length * width > DATA_LIMITS.cells)
    throw refusal("This sheet spans too many cells. Delete what stands far from its table.");
  const rows = Array.from(cells, (row) => range(width).map((at) => (row?.[at] ? show(row[at]) : "")));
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
  const rows = rowsOf(Sheets[sheet], (cell) => {
    hasNumerals ||= cell.t === "s" && /^\D{0,4}\d+(\.\d{3}|[\d.]*,\d+)\D{0,4}$/.test(`${cell.v}`);
    return shown(cell, Workbook?.WBProps?.date1904 === true, decimal);
  });
  // Only a number that was typed as text can have another decimal mark than the one that was written here.
  const implied = { delimiter: ",", decimal: decimal ?? (hasNumerals ? undefined : ".") } as const;
  return { format: "xlsx", text: Papa.unparse(rows, { newline: "\n" }), sheet, sheets, implied };
}
