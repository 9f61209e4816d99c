import type { Question } from "../common/errors.ts";
import { spellingKey, tidy } from "../features/cells.ts";
import { TYPO } from "../features/grammar.ts";
import { checkOptions } from "../input/options.ts";
import { decode, standInsOf, unreadable } from "./decode.ts";
import { DATA_LIMITS } from "./file.ts";
import { type CsvFormat, FORMAT_RULES, type SettledFormat } from "./options.ts";
import type { ColumnType } from "./profile.ts";
import { uselessness } from "./selection.ts";
import { type Records, recordSource, type Source, textSource } from "./sources.ts";
import { openTable } from "./totals.ts";

export interface ColumnDescription {
  name: string;
  type: ColumnType;
  /** Different values. Counting stops at one past `DATA_LIMITS.categories`. */
  distinct: number;
  /** Cells that are empty, or hold a sign such as "NA". */
  missing: number;
  /** In a column of numbers or dates, the other cells that are not such. */
  invalid: number;
  /** Whether it holds only whole numbers. */
  integers: boolean;
  /** Whether it seems to name the rows, as a serial number does, rather than describe them. */
  identifierLike: boolean;
  /** Whether its numbers are codes such as 003, which stay text as a target. */
  codes?: boolean;
  /** Whether some of its categories differ only in their spelling. */
  respelt?: boolean;
  /** Numbers that it repeats far from its others, and that may belong in `gaps`. */
  standIns?: number[];
  /** What `readCsv` would say of it as a feature, under default options. */
  problem?: string;
}

export interface CsvDescription extends SettledFormat {
  /** The number of rows of data. */
  rows: number;
  columns: ColumnDescription[];
  /** Up to 20, as text. */
  firstRows: string[][];
  /** Sentences for the user about what is skipped or does not fit. */
  notes: string[];
  /** What `readCsv` would ask if it used every column. Until that is settled, the rest is a best guess. */
  questions: Question[];
}

const PREVIEW_ROWS = 20;

function describe(source: Source, format: CsvFormat): CsvDescription {
  const [table] = openTable(source, format);
  const { lines, misfit, misfits, notes } = table;
  const questions = table.questions.concat(misfit ?? []);
  if (misfit) notes.push(misfit.reason + (misfits[1] ? ` In all, ${misfits.length} lines do not fit.` : ""));
  const uses = table.columns.map((column) => ({ column, type: column.type }));
  const columns = decode(table, uses).map((decoded): ColumnDescription => {
    const { column, values } = decoded;
    const { name, type, distinct, integers, codes } = column;
    const useless = uselessness(table, column);
    if (useless) notes.push(`${useless}, so it is not used as a feature.`);
    const typo = values.indexOf(TYPO);
    const asked = decoded.questions.concat(typo < 0 ? [] : unreadable(table, decoded, typo));
    questions.push(...asked);
    const invalid = typo < 0 ? 0 : values.filter((value) => value === TYPO).length;
    const missing = type === "date" ? values.filter(Number.isNaN).length : column.missing;
    const identifierLike = useless ? distinct > 0 : column.identifierLike;
    const texts = type === "text" ? column.scan.texts.slice(0, DATA_LIMITS.categories) : [];
    const spellings = [...new Set(texts.map(({ cell }) => tidy(cell)))];
    const respelt = new Set(spellings.map(spellingKey)).size < spellings.length;
    const standIns = type === "number" ? standInsOf(column, values) : [];
    const signs = { identifierLike, codes, respelt, standIns };
    const problem = asked[0] && { problem: asked[0].message };
    return { name, type, distinct, missing, invalid, integers, ...signs, ...problem };
  });
  const firstRows = table.cellsOf(lines.slice(0, PREVIEW_ROWS)).rows;
  return { ...table.format, rows: lines.length, columns, firstRows, notes, questions };
}

/** What `readCsv` finds in a table, for choosing its target and features. A doubt or a bad cell is described, not thrown. */
export function describeCsv(text: string, format: CsvFormat = {}): CsvDescription {
  checkOptions(format, FORMAT_RULES, "describeCsv");
  return describe(textSource(text, format), format);
}

/** What `readRecords` finds, as `describeCsv` gives it. */
export function describeRecords(records: Records, format: CsvFormat = {}): CsvDescription {
  checkOptions(format, FORMAT_RULES, "describeRecords");
  return describe(recordSource(records, format), format);
}
