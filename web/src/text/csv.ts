import Papa from "papaparse";

/** A sign before digits and a unit, or before nothing: -12,50 €, -$3, +49 30 1234, - €. It can name no cell or function. */
const SIGNED = String.raw` *(?:-+|\+) *(?:\p{Sc}|[A-Z]{3} )?[\d.,'’\p{Zs}]*(?:[eE][+-]?\d+|%|\p{Sc}|(?<=\d\p{Zs})\p{L}{2,3}\.?)? *$`;
/** What a spreadsheet may run. */
const FORMULA = new RegExp(String.raw`^(?!${SIGNED})(?:\s*[=+\-@＝＋－＠]|[\t\r])`, "u");
const SPREADSHEET_DELIMITERS = [",", ";", "\t"];

/** A cell that could be a formula gets a leading apostrophe. Without the byte-order mark, Excel misreads accents. */
export function toCsv(rows: readonly (readonly string[])[], delimiter: string): Blob {
  const text = Papa.unparse(rows as string[][], {
    delimiter: SPREADSHEET_DELIMITERS.includes(delimiter) ? delimiter : ",",
    // Some spreadsheets split at all three delimiters, and could find a formula in the middle of a cell.
    quotes: (cell: string) => /[;\t]|,\s*[=+\-@]/.test(cell),
    escapeFormulae: FORMULA,
  });
  return new Blob(["\ufeff", text, "\r\n"], { type: "text/csv" });
}
