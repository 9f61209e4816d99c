import { invalidData, show } from "../common/errors.ts";
import { checkLimit } from "../common/limits.ts";
import type { Schema } from "../common/schema.ts";
import { cellOf, finder, hasMember, tidy } from "../features/cells.ts";
import { sampleOf, sampleTable } from "./delimiter.ts";
import { countOf, DATA_LIMITS, fileText } from "./file.ts";
import { findLayout, type Layout } from "./layout.ts";
import { looksLikeLibsvm } from "./libsvm-data.ts";
import type { CsvOptions } from "./options.ts";
import { type Rows, rowsOf } from "./rows.ts";

/** Rows of cells, from a file's text or from a program. */
export interface Source {
  readonly layout: Layout;
  /** What a row's `line` counts. Every record is data; lines and a sheet's rows may be titles or totals. */
  readonly unit: "Line" | "Row" | "Record";
  /** No fewer than it has rows. */
  readonly capacity: number;
  readonly forEachRow: Rows;
}

/** Objects with a member for each column, or the rows of a sheet as arrays, from its title or header on. */
export type Records = readonly object[];

export function textSource(file: string, options: CsvOptions): Source {
  const text = fileText(file);
  const only = options.schema?.features.length === 1 ? finder([options.schema.features[0].name]) : undefined;
  const guess = sampleTable(text, options.delimiter, (name) => only?.(tidy(name)) === 0);
  // Where the one feature is a text, spaces part its words, unless it stands in quotes.
  const isProse = only && options.schema?.features[0].terms && !guess.rows.some(({ quoted }) => quoted);
  const sample = isProse && guess.delimiter === " " ? sampleTable(text, options.delimiter ?? "\t") : guess;
  const { delimiter, rows } = sample;
  const forEachRow = rowsOf(text, delimiter);
  // A stray quote in the first row leaves no sample, and reading that row says so.
  if (rows.length === 0) forEachRow(() => false);
  else if (!options.delimiter && delimiter === " " && looksLikeLibsvm(text)) {
    const remedy = 'Use readLibsvm, or set delimiter to " " if it is a table.';
    const details = { line: rows[0].line, option: "delimiter", remedy };
    throw invalidData("This is LIBSVM's data format, not a table.", details);
  }
  const layout = findLayout(sample, options);
  // A row has a delimiter or a line end for each cell, which bounds the memory by the file's size.
  const capacity = Math.min(countOf(text, "\n") + 1, Math.ceil((text.length + 1) / layout.width));
  return { layout, unit: "Line", capacity, forEachRow };
}

/** Records have no delimiter. Numbers that they hold as text are judged as those between commas are. */
const RECORD_DELIMITER = ",";
const AN_OBJECT = "a plain object. Object.fromEntries makes one of a Map or a FormData";

/** A form leaves out what was not filled in. Beside a member that the schema does not know, it may be misspelt instead. */
function omitted(given: ReadonlyMap<string, unknown>, { columns, features }: Schema): string[] {
  const isKnown = [...given.keys()].every((name) => columns.includes(name));
  const lacking = features.map(({ name }) => name).filter((name) => !given.has(name));
  return isKnown && lacking.length < features.length ? lacking : [];
}

/** For each column, the keys that spell it. Under a schema, one record's "Site" is another's "site", as in `predict`. */
function spellingsOf(keys: Iterable<string>, schema: Schema | undefined): string[][] {
  const [find, spellings] = [finder(schema?.columns ?? []), new Map<string, string[]>()];
  for (const key of keys) {
    const name = schema?.columns[find(tidy(key)) ?? -1] ?? key;
    spellings.set(name, [...(spellings.get(name) ?? []), key]);
  }
  return [...spellings.values(), ...(schema ? omitted(spellings, schema).map((name) => [name]) : [])];
}

export function recordSource(records: Records, options: CsvOptions): Source {
  const given = Array.isArray(records) ? "an empty one" : show(records);
  if (!Array.isArray(records) || records.length === 0)
    throw invalidData(`The records must be an array of objects, not ${given}. Write [record] for one.`);
  checkLimit(records.length, DATA_LIMITS.rows, "rows", "Take a sample of them.");
  const isSheet = Array.isArray(records[0]);
  const unit = isSheet ? "Row" : "Record";
  const keys = new Set<string>();
  let width = 0;
  for (const [row, record] of records.entries()) {
    if (!record || typeof record !== "object" || Symbol.iterator in record !== isSheet) {
      const rule = isSheet ? "an array, as the first is" : AN_OBJECT;
      throw invalidData(`${unit} ${row + 1} is ${show(record)}, but must be ${rule}.`, {
        row,
        line: row + 1,
      });
    }
    if (!isSheet) for (const key of Object.keys(record)) keys.add(key);
    width = Math.max(width, isSheet ? record.length : keys.size);
  }
  checkLimit(width, DATA_LIMITS.columns, "columns", "For wide, sparse data use LIBSVM's format.");
  const columns = isSheet
    ? Array.from({ length: width }, (_, at) => [at])
    : spellingsOf(keys, options.schema);

  const forEach: Rows = (visit, from = 1, asWritten = false) => {
    for (let line = from; line <= records.length; line++) {
      const record = records[line - 1];
      const values = columns.map((spellings) => {
        for (const key of spellings) if (hasMember(record, key)) return record[key];
        return undefined;
      });
      // An array or an object is a fault only in a column that is used.
      const cells = values.map((value) => {
        const cell = cellOf(value) ?? show(value);
        return asWritten ? cell : cell.trim();
      });
      const used = cells.findLastIndex((cell) => cell.trim()) + 1;
      if ((used > 0 || asWritten || !isSheet) && visit({ cells, values, line, used }) === false) return;
    }
  };
  const named = {
    delimiter: RECORD_DELIMITER,
    width: columns.length,
    header: columns.map(([key]) => `${key}`),
    firstLine: 0,
  };
  const layout = isSheet ? findLayout(sampleOf(RECORD_DELIMITER, forEach), options) : named;
  return { layout, unit, capacity: records.length, forEachRow: forEach };
}
