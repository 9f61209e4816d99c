import { utils, write } from "@e965/xlsx";

/** A number that is shown in a format. */
export const formatted = (value, format) => ({ t: "n", v: value, z: format });

/** An .xlsx file of sheets, each an array of rows. `merged` are ranges of the first, such as "A2:A5". */
export function workbookOf(sheets, { hidden = [], merged = [], date1904 = false } = {}) {
  const book = utils.book_new();
  for (const [name, rows] of Object.entries(sheets))
    utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
  book.Sheets[book.SheetNames[0]]["!merges"] = merged.map(utils.decode_range);
  const Sheets = book.SheetNames.map((name) => ({ name, Hidden: Number(hidden.includes(name)) }));
  return write({ ...book, Workbook: { WBProps: { date1904 }, Sheets } }, { type: "buffer" });
}
