import { invalidData, show } from "../common/errors.ts";
import { type Schema, type SchemaColumn, schemaWidth } from "../common/schema.ts";
import type { Label, SparseMatrix } from "../common/types.ts";
import { tidy } from "../features/cells.ts";
import { TYPO } from "../features/grammar.ts";
import { checkOptions } from "../input/options.ts";
import { cellAt, type Decoded, decode, isQuantity, unreadable } from "./decode.ts";
import { encodeRows, encoderFor, entryOf, featureNamesOf, findCategories, placesAmong } from "./encode.ts";
import { plural, refuseOver } from "./file.ts";
import { notesOn, type UnseenCategory, unseenIn } from "./notes.ts";
import { CSV_RULES, type CsvOptions, type SettledFormat } from "./options.ts";
import { select } from "./selection.ts";
import { type Records, recordSource, type Source, textSource } from "./sources.ts";
import type { Cells, Table } from "./table.ts";
import { openTable } from "./totals.ts";

export interface CsvData<Matrix = number[][] | SparseMatrix, Target = number | string> {
  /** An array of rows, or a sparse matrix if a column is free text. A gap among numbers or dates is NaN. */
  X: Matrix;
  /** Numbers if the target holds numbers, booleans if records held those, or else its text. Empty if there is none. Under a schema, a gap is NaN. */
  y: Target[];
  /** A name for each column of `X`, such as "mass", "site=north", "sold (weekday)" or "review: late". */
  featureNames: string[];
  /** Give it to `fit`, which then fills the gaps, and to a later reading. */
  schema: Schema;
  /** How this file was written, as given or as worked out. */
  format: SettledFormat;
  /** The line of the file, or the number of the record, that each row of `X` starts on. Both count from 1. */
  lines: number[];
  /** The lines that were left out: totals, those with no target, and those that `dropIncomplete` or `typos` names. */
  dropped: number[];
  unseen: UnseenCategory[];
  /** Sentences for the user about what was skipped or assumed. */
  notes: string[];
  /** With `keepCells`: the text of all the file's columns. With `"all"`, `lines` has the line of each row, and `places` where in a row each of the schema's features stands. */
  cells?: Cells;
}

type RecordData = CsvData<number[][] | SparseMatrix, Label>;

/** The rows that are read. Each column's first fault that may not be dropped is a question. */
function usableRows(table: Table, columns: Decoded[]): number[] {
  const { schema, dropIncomplete, typos } = table.options;
  // The model of a version 1 schema fills no gaps, and with `dropIncomplete` it saw none among text either.
  const fills = !schema || schema.version;
  const isLost = new Uint8Array(table.lines.length);
  const faults = columns.flatMap((column) => {
    const { values, type, isTarget } = column;
    const refusesGaps = !fills && isQuantity(type) && !isTarget;
    const dropsGaps = dropIncomplete ? isTarget || isQuantity(type) || !fills : isTarget && !schema;
    const isFault = (value: number): boolean => value === TYPO || (refusesGaps && Number.isNaN(value));
    if (!values.includes(TYPO) && !((dropsGaps || refusesGaps) && values.includes(NaN))) return [];
    for (let row = 0; row < values.length; row++)
      if (isFault(values[row]) || (dropsGaps && Number.isNaN(values[row]))) isLost[row] = 1;
    return values.some(isFault) ? unreadable(table, column, values.findIndex(isFault)) : [];
  });
  const byLine = faults.concat(table.misfit ?? []).sort((a, b) => Number(a.line) - Number(b.line));
  const doubts = [table, ...columns].flatMap(({ questions }) => questions);
  refuseOver(dropIncomplete || typos ? doubts : [...doubts, ...byLine]);
  const rows = table.lines.map((_, row) => row);
  if (isLost.includes(0)) return isLost.includes(1) ? rows.filter((row) => !isLost[row]) : rows;
  const spoilt = columns.findLast(({ values }) => !Number.isFinite(values[0])) as Decoded;
  const { reason, line, column } = unreadable(table, spoilt, 0);
  throw invalidData(`No row is complete. ${reason}`, { line, column });
}

function typosAsGaps({ notes, options }: Table, decoded: Decoded): Decoded {
  const { column, values, type } = decoded;
  if (options.typos !== "gap" || !values.includes(TYPO)) return decoded;
  const cells = plural(values.filter((value) => value === TYPO).length, "cell");
  const example = show(cellAt(column, values.indexOf(TYPO)));
  notes.push(`Column ${show(column.name)} has ${cells} with no ${type}, such as ${example}, read as gaps.`);
  return { ...decoded, values: values.map((value) => (value === TYPO ? NaN : value)) };
}

const isTruth = (label: string): boolean => label === "true" || label === "false";

function readTarget(table: Table, target: Decoded, rows: number[]): [Label[], SchemaColumn] {
  const { column, type, known, values } = target;
  if (type === "number") return [rows.map((row) => values[row]), known ?? entryOf(target)];
  const { categories = [], written } = known ?? findCategories(table, target, rows);
  const { texts, values: places, booleans } = column.scan;
  const found = placesAmong(categories, column);
  const boolean = known ? known.boolean : booleans > 0 && categories.every(isTruth);
  const named = texts.map(({ cell }, place) => categories[found[place] ?? -1] ?? tidy(cell));
  const labels = named.map((label) => (boolean && isTruth(label) ? label === "true" : label));
  const respelt = written?.some((cell, at) => cell !== categories[at]);
  const y = rows.map((row) => (Number.isNaN(values[row]) ? NaN : labels[places[row]]));
  return [
    y,
    known ?? { ...entryOf(target), categories, ...(respelt && { written }), ...(boolean && { boolean }) },
  ];
}

function read(source: Source, options: CsvOptions): RecordData {
  const [table, totals] = openTable(source, options);
  const columns = decode(table, select(table)).map((column) => typosAsGaps(table, column));
  const target = columns.find(({ isTarget }) => isTarget);
  const rows = usableRows(table, columns);
  const heldOut = new Set(options.heldOut);
  const learning = heldOut.size > 0 ? rows.filter((_, at) => !heldOut.has(at)) : rows;
  const features = columns.filter((one) => one !== target);
  const encoders = features.map((one) => encoderFor(table, one, learning));
  const [y, targetSchema] = target ? readTarget(table, target, rows) : [[]];
  const [{ format }, { decimal }] = [table, table.conventions];
  const schema: Schema = options.schema ?? {
    version: 3,
    features: encoders.map((encoder) => encoder.schema),
    ...(targetSchema && { target: targetSchema }),
    columns: table.columns.map(({ name }) => name),
    header: format.header,
    delimiter: format.delimiter,
    ...(decimal && { decimal }),
    ...(format.dateOrder && { dateOrder: format.dateOrder }),
  };
  const advice = options.text && {
    option: "text",
    remedy: "Or no term meets the text option: lower its minCount.",
  };
  if (schemaWidth(schema) === 0)
    throw invalidData("Every feature column is blank.", { line: table.lines[0], ...advice });
  const lines = rows.map((row) => table.lines[row]);
  const kept = new Set(lines.length < table.lines.length ? lines : []);
  const lost = kept.size > 0 ? table.lines.filter((line) => !kept.has(line)) : [];
  const cells = options.keepCells && (options.keepCells === "all" ? table.allCells() : table.cellsOf(lines));
  if (cells && options.keepCells === "all") cells.places = features.map(({ column }) => column.position);
  return {
    X: encodeRows(encoders, rows),
    y,
    featureNames: schema.features.flatMap(featureNamesOf),
    schema,
    format,
    lines,
    dropped: [...lost, ...table.misfits, ...totals].sort((a, b) => a - b),
    unseen: columns.flatMap((column) => unseenIn(table, column, rows)),
    notes: [...table.notes, ...columns.flatMap((column) => notesOn(column, rows))],
    ...(cells && { cells }),
  };
}

/** Without free text, `X` is always an array of rows. */
export function readCsv(text: string, options: CsvOptions & { freeText: false }): CsvData<number[][]>;
/**
 * Reads a table, as a spreadsheet or a script saves it, into rows for `fit` or `predict`. Categories become indicator
 * columns, dates quantities, and free text TF-IDF weights. A gap is NaN. Typos and doubts are asked about all at once,
 * in the `questions` of one error.
 */
export function readCsv(text: string, options?: CsvOptions & { schema?: undefined }): CsvData;
/** Under a `schema` whose target held booleans, as that of records may, `y` holds booleans too. */
export function readCsv(text: string, options?: CsvOptions): CsvData<number[][] | SparseMatrix, Label>;
export function readCsv(text: string, options: CsvOptions = {}): RecordData {
  const given = checkOptions<CsvOptions>(options, CSV_RULES, "readCsv");
  return read(textSource(text, given), given);
}

/** Without free text, `X` is always an array of rows. */
export function readRecords(
  records: Records,
  options: CsvOptions & { freeText: false },
): CsvData<number[][], Label>;
/**
 * Reads an array of objects as `readCsv` reads text. A value is a number, a text, a boolean or a `Date`, and `null` is a gap.
 * @example
 * const { X, y, schema } = readRecords(orders, { target: "fraud" });
 */
export function readRecords(records: Records, options?: CsvOptions): RecordData;
export function readRecords(records: Records, options: CsvOptions = {}): RecordData {
  const given = checkOptions<CsvOptions>(options, CSV_RULES, "readRecords");
  return read(recordSource(records, given), given);
}
