import { invalidData, type Question, show } from "../common/errors.ts";
import { checkLimit } from "../common/limits.ts";
import type { Schema } from "../common/schema.ts";
import { isGap, isNumber, isWord, nameFinder, tidy } from "../features/cells.ts";
import { readDate } from "../features/dates.ts";
import type { Sample } from "./delimiter.ts";
import { DATA_LIMITS, question, SET_DELIMITER } from "./file.ts";
import type { CsvOptions } from "./options.ts";
import { fits, type Row } from "./rows.ts";

/** Where the table stands in its file. */
export interface Layout {
  readonly delimiter: string;
  readonly width: number;
  readonly header?: readonly string[];
  /** The line of the header, or else of the first row. What stands above it is a title. */
  readonly firstLine: number;
  readonly hasTitle?: boolean;
  /** If there is one, the rest is a guess. */
  readonly doubt?: Question;
}

/** How many rows down a header is looked for. */
const HEADER_DEPTH = 40;

type Evidence = ReturnType<typeof gatherEvidence>[number];

/**
 * The signs that a row holds data, or names: its `numbers` and `words` in the columns that mostly hold numbers, its
 * `texts` in the others, and how many of those are `repeats` of another in their column.
 */
function gatherEvidence(all: Row[], width: number) {
  const rows = all.filter((row) => fits(row, width));
  const lower = rows.slice(rows.length >> 1);
  const numeric = Array.from({ length: width }, (_, column) => {
    const filled = (part: Row[]): string[] => part.map((row) => row.cells[column]).filter((c) => !isGap(c));
    const mostly = (cells: string[]): boolean =>
      cells.length > 0 && 2 * cells.filter(isNumber).length >= cells.length;
    return mostly(filled(lower)) || mostly(filled(rows.slice(1)));
  });
  const holdsDates = (column: number): boolean =>
    !numeric[column] && 2 * lower.filter(({ cells }) => readDate(cells[column])).length > lower.length;
  return rows.slice(0, HEADER_DEPTH).map((row) => {
    const cells = row.cells.slice(0, width);
    const inNumeric = cells.filter((_, column) => numeric[column]);
    const isText = (cell: string, column: number): boolean => !numeric[column] && cell !== "";
    // A header that is repeated whole, where two files were joined, is no sign of data.
    const others = rows.filter((other) => cells.some((cell, column) => cell !== other.cells[column]));
    const repeated = (cell: string, column: number): boolean =>
      isText(cell, column) && others.some((other) => other.cells[column] === cell);
    return {
      row,
      distinct: new Set(cells.filter(Boolean)).size,
      numbers: inNumeric.filter(isNumber).map((cell) => Number(cell.replace(",", "."))),
      words: inNumeric.filter(isWord).length,
      isDated: () => cells.some((cell, column) => readDate(cell) && holdsDates(column)),
      texts: cells.filter(isText).length,
      repeats: cells.filter(repeated).length,
    };
  });
}

/** The first row of the table proper, below any title, export details or row of group names. */
function findStart(evidence: Evidence[]): number {
  const hasNumbers = evidence.some(({ numbers }) => numbers.length > 0);
  const filled = evidence.map(({ row }) => row.cells.filter(Boolean).length);
  const most = Math.max(...filled);
  const labels = evidence.map(({ row }) => row.cells[0]);
  let start = evidence.findIndex(({ numbers }, at) => 2 * filled[at] > most || numbers.length > 0);
  for (let at = start + 1; at < evidence.length; at++) {
    const { row, distinct, numbers, words, repeats } = evidence[at];
    if (numbers.length > 0 || repeats > 0 || (hasNumbers && words === 0)) continue;
    const above = evidence.slice(0, at);
    const fuller = above.every((other) => other.distinct < distinct && other.repeats === 0);
    const apart = row.line > above[at - 1].row.line + 1 && above.every((other) => other.numbers.length === 0);
    // pandas and R leave the corner above the row labels empty.
    const isCornered =
      labels[start] === "" &&
      filled[start] === most - 1 &&
      most > 2 &&
      new Set(labels).size === labels.length;
    if (hasNumbers ? fuller || apart : fuller && at === start + 1 && !isCornered) start = at;
  }
  return start;
}

const ascends = (values: number[]): boolean => values.every((value, i) => i === 0 || value > values[i - 1]);
const areYears = (values: number[]): boolean =>
  values.every((value) => /^(19|20)\d\d$/.test(`${value}`)) && [values, values.toReversed()].some(ascends);
const isEvenlySpaced = (values: number[]): boolean =>
  values.every((value, i) => i < 2 || Math.abs(value - 2 * values[i - 1] + values[i - 2]) < 1e-9);

/** Whether a row is a header; undefined if it could be either. */
function isHeader(
  { row, numbers, words, texts, repeats, isDated }: Evidence,
  below: Evidence[],
): boolean | undefined {
  if (words === 0 && isDated()) return false;
  if (numbers.length === 0) {
    if (words > 0 || (texts > 0 && repeats === 0)) return true;
    const isValue = (cell: string): boolean => cell.split(" ").length > 5 || readDate(cell) !== undefined;
    return 2 * repeats > texts || texts === 0 || row.cells.some(isValue) ? false : undefined;
  }
  if (repeats > 0) return false;
  // Columns are also named by years, wavelengths or 0, 1, 2 …
  const counts = numbers.length > 1 && numbers.every((value, i) => value === i);
  const series = numbers.length > 2 && ascends(numbers);
  const onlyHere = (test: (values: number[]) => boolean): boolean =>
    test(numbers) && !below.some((other) => test(other.numbers));
  // A row below that is mostly gaps could show a year by chance.
  const likeThese = (values: number[]): boolean => 2 * values.length > numbers.length && areYears(values);
  if (onlyHere(likeThese) && below.length > 0) return numbers.length > 1 || words > 0 || undefined;
  if (words > 0) return series || (ascends(numbers) && numbers.every(Number.isInteger)) || undefined;
  if (counts && below.some((other) => !other.numbers.every(Number.isInteger))) return true;
  const aloneInItsText = texts > 0 && below.length > 5 && below.every((other) => other.repeats > 0);
  const spaced = series && numbers.length > 4 && onlyHere(isEvenlySpaced);
  const numbered = (values: number[]) => values.length > 3 && values.every((value, i) => value === i + 1);
  if (texts > 0 && below.length > 5 && onlyHere(numbered)) return undefined;
  return (counts && numbers.length > 2) || (series && aloneInItsText) || spaced ? undefined : false;
}

/** The sampled row that names the most of a schema's columns, if it names at least half of the features. */
function headerNamedBy(schema: Schema, { rows }: Sample): Row | undefined {
  const find = nameFinder(schema.features.map(({ name }) => name));
  const named = (row: Row): number =>
    new Set(row.cells.map((c) => find(tidy(c))).filter((at) => at !== undefined)).size;
  const counts = rows.slice(0, HEADER_DEPTH).map(named);
  const most = Math.max(...counts);
  return most > 0 && 2 * most >= schema.features.length ? rows[counts.indexOf(most)] : undefined;
}

/** R's `write.table` gives its first column, of row names, no heading. A decimal comma, or a space in a date, also adds a cell. */
function lacksRowNames(header: Row, { rows, width, delimiter }: Sample): boolean {
  if (header.cells.length !== width - 1 || header.used !== width - 1) return false;
  const below = rows.filter((row) => row.line > header.line);
  const isName = ({ cells: [cell], quoted }: Row, at: number): boolean =>
    quoted ||
    cell === String(at + 1) ||
    (isNumber(cell) ? delimiter === "\t" && /^\d+$/.test(cell) : !readDate(cell));
  const names = new Set(below.map(({ cells }) => cells[0]));
  return below.every(isName) && names.size === below.length && header.cells.some(isWord);
}

/** How many cells a later file's rows have if it has no header: with the target, or without. */
export const widthsUnder = (schema?: Schema): number[] =>
  schema ? [schema.columns.length, schema.columns.length - Number(schema.target !== undefined)] : [];

/** In a small batch, the last columns may all be gaps. */
function withLastGaps(sample: Sample, widths: number[]): Sample {
  const whole = widths.find((width) => sample.rows.every(({ cells }) => cells.length === width));
  return whole && !widths.includes(sample.width) ? { ...sample, width: whole } : sample;
}

/** Whether a row has a value that the first file had in the same place. */
const holdsCategory = ({ features, columns }: Schema, { cells }: Row): boolean =>
  features.some(({ name, categories }) => categories?.includes(tidy(cells[columns.indexOf(name)] ?? "")));

export function findLayout(given: Sample, { header, schema }: CsvOptions): Layout {
  const sample = withLastGaps(given, widthsUnder(schema));
  const { delimiter, rows, width } = sample;
  if (rows.length === 0) throw invalidData("The file is empty.", { line: 1 });
  checkLimit(width, DATA_LIMITS.columns, "columns", "For wide, sparse data use LIBSVM's format.");
  const layout = (first: Row, named: boolean, doubt?: Question): Layout => {
    const plain = { delimiter, width, firstLine: first.line, hasTitle: first !== rows[0], doubt };
    const header = named && lacksRowNames(first, sample) ? ["", ...first.cells] : first.cells;
    return named ? { ...plain, header, width: Math.max(width, first.used) } : plain;
  };

  const known = schema?.header && header !== false ? headerNamedBy(schema, sample) : undefined;
  if (known) return layout(known, true);

  const evidence = gatherEvidence(rows, width);
  const start = findStart(evidence);
  const { row, numbers, words } = evidence[start];
  const above = rows[rows.indexOf(row) - 1];
  const adjoins = above?.line + 1 === row.line;
  const likeEarlierFile =
    schema && words === 0 && (!schema.header || holdsCategory(schema, row)) ? false : undefined;
  const isNamed = isHeader(evidence[start], evidence.slice(start + 1));
  const isData = !isNamed || row.cells[0] === "1";
  if (header !== false && adjoins && isData && width > 2 && lacksRowNames(above, sample))
    return layout(above, true);
  const named = header ?? likeEarlierFile ?? isNamed;
  const line = { line: row.line, option: "header" };
  if (named === undefined) {
    const reason = `Line ${row.line} (${show(row.cells.join(delimiter))}) could be column names or data.`;
    return layout(row, true, question(reason, line, "Set header to true or false."));
  }

  // A line of another width right above data is a header or a row that does not match, not a title.
  const startsWithData = !named || (header === true && numbers.length > 0 && words === 0);
  if (!above || fits(above, width) || !startsWithData) return layout(row, named);
  const splitsDecimals = delimiter === "," && width === 2 && header === undefined && adjoins;
  const isRow = above.used > 1 && (adjoins || above.used > width);
  const counts = `Line ${row.line} has ${width} cells, and line ${above.line} has ${above.used}.`;
  const advice = "Give every column a name, and put numbers that hold the delimiter in quotes.";
  const remedy = isRow ? SET_DELIMITER : `If line ${above.line} is a title, set header to false.`;
  const doubt = question(`${counts} ${advice}`, isRow ? { ...line, option: "delimiter" } : line, remedy);
  return layout(row, named, isRow || splitsDecimals ? doubt : undefined);
}
