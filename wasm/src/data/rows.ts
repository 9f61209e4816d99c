import { invalidData } from "../common/errors.ts";
import { countOf } from "./file.ts";

export interface Row {
  readonly cells: string[];
  /** In a record, the values that the cells spell. */
  readonly values?: readonly unknown[];
  readonly line: number;
  /** The number of cells up to the last that holds something. */
  readonly used: number;
  /** Whether its first cell stood in quotes. */
  readonly quoted?: boolean;
}

/** Visits each row from a line on, until it is given false. Cells are trimmed, unless they are wanted as written. */
export type Rows = (visit: (row: Row) => unknown, from?: number, asWritten?: boolean) => void;

const STRAY = 'has a stray quote. A quoted cell ends with one, and one inside it is written twice ("").';

export const fits = ({ cells, used }: Row, width: number): boolean => cells.length >= width && used <= width;

/** Whether a line is a comment or a rule. In a table of one column, it is a row like any other. */
export const isComment = ({ cells }: Row): boolean =>
  cells.length === 1 && /^(#+ |[-=_*]{3,}$)/.test(cells[0]);

/** The code fences and rules that come with a table copied from Markdown. */
function isDecoration({ cells, used, quoted }: Row): boolean {
  if (quoted) return false;
  if (cells.length === 1) return cells[0].startsWith("```");
  return cells[used - 1][1] === "-" && cells.every((cell) => /^(:?-{2,}:?)?$/.test(cell));
}

/** Between tabs, most programs quote nothing. Two stray quotes there would enclose lines of equally many cells. */
function spansRows(text: string, start: number, end: number): boolean {
  if (!/^(?=.*\t).*\n/s.test(text.slice(start, end))) return false;
  const lines = text.slice(text.lastIndexOf("\n", start) + 1, text.indexOf("\n", end) >>> 0).split("\n");
  return new Set(lines.filter(Boolean).map((line) => countOf(line, "\t"))).size === 1;
}

/** RFC 4180, but spaces may stand round quotes, and the delimiter " " is any run of spaces and tabs. */
export function rowsOf(file: string, delimiter: string): Rows {
  const text = delimiter === " " ? file.replace(/[ \t]{2,}|\t/g, " ").replace(/^ | $/gm, "") : file;
  const next = (what: string, from: number): number => (text.indexOf(what, from) + 1 || text.length + 1) - 1;
  return (visit, from = 1, asWritten = false) => {
    // The next of each of three characters is looked for again only once it has been passed.
    let [at, line, stop, lineEnd, quote] = [0, 1, -1, -1, -1];
    for (; line < from; line++) at = next("\n", at) + 1;
    while (at < text.length) {
      const row = { cells: [] as string[], line: line++, used: 0, quoted: text[at] === '"' };
      for (let end = at; end === at || at <= lineEnd; at = end + 1) {
        if (stop < at) stop = next(delimiter, at);
        if (lineEnd < at) lineEnd = next("\n", at);
        if (quote < at) quote = next('"', at);
        end = Math.min(stop, lineEnd);
        let cell = text.slice(at, end);
        if (quote < end && (quote === at || /^ *"/.test(cell))) {
          let close = next('"', quote + 1);
          while (text[close + 1] === '"') close = next('"', close + 2);
          const stopAfter = stop > close ? stop : next(delimiter, close);
          const rest = Math.min(stopAfter, lineEnd > close ? lineEnd : next("\n", close));
          const isClosed = close < rest && text.slice(close + 1, rest).trim() === "";
          if (isClosed && !(delimiter === "\t" && spansRows(text, at, rest))) {
            cell = text.slice(quote + 1, close);
            if (cell.includes('"')) cell = cell.replaceAll('""', '"');
            if (lineEnd < rest) [line, lineEnd] = [line + countOf(cell, "\n"), next("\n", rest)];
            end = rest;
          } else if (delimiter !== "\t") throw invalidData(`Line ${row.line} ${STRAY}`, { line: row.line });
        }
        const trimmed = cell.trim();
        row.cells.push(asWritten ? cell : trimmed);
        if (trimmed !== "") row.used = row.cells.length;
      }
      if ((asWritten || (row.used > 0 && !isDecoration(row))) && visit(row) === false) return;
    }
  };
}
