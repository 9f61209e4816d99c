import { show } from "../common/errors.ts";
import { checkLimit } from "../common/limits.ts";
import { DATE_PARTS, type DatePart, type SchemaColumn, widthOf } from "../common/schema.ts";
import { atOnce } from "../common/steps.ts";
import type { SparseMatrix } from "../common/types.ts";
import { finder, spellingKey, tidy } from "../features/cells.ts";
import { learnVocabulary, readCorpus } from "../features/corpus.ts";
import { DAY } from "../features/dates.ts";
import { PART_OF, partsOf } from "../features/grammar.ts";
import { type Encoder, type RowWriter, sparseRows } from "../features/rows.ts";
import { textReader } from "../features/weights.ts";
import { type Decoded, extentOf, isQuantity } from "./decode.ts";
import { DATA_LIMITS } from "./file.ts";
import type { Column } from "./profile.ts";
import type { Table } from "./table.ts";

/** Those of a column's texts that occur in `rows`, with how often, and where first. */
export function occurrences({ scan }: Column, rows: readonly number[]) {
  const found = scan.texts.map(({ cell }, place) => ({ cell, place, row: 0, count: 0 }));
  for (let at = rows.length - 1; at >= 0; at--) {
    const entry = found[scan.values[rows[at]]];
    entry.row = rows[at];
    entry.count++;
  }
  return found.filter(({ count }) => count > 0);
}

/** The sorted categories in some rows, each under its commonest spelling, and each as it was first written. */
export function findCategories(table: Table, { column, literal }: Decoded, rows: readonly number[]) {
  const { spellings = literal ? "keep" : "merge" } = table.options;
  const remedy = "List it in ignore if it names the rows, or in freeText to read its words.";
  checkLimit(column.distinct, DATA_LIMITS.categories, `or more texts in ${show(column.name)}`, remedy);
  const counts = new Map<string, { count: number; cell: string }>();
  for (const { cell, count } of occurrences(column, rows)) {
    const value = tidy(cell);
    const { cell: first, count: before } = counts.get(value) ?? { cell, count: 0 };
    if (value !== "") counts.set(value, { cell: first, count: before + count });
  }
  const chosen = new Map<string, string>();
  const merged: string[] = [];
  for (const [value] of [...counts].sort((a, b) => b[1].count - a[1].count)) {
    const key = spellings === "keep" ? value : spellingKey(value);
    if (chosen.has(key)) merged.push(`${show(value)} was read as ${show(chosen.get(key))}`);
    else chosen.set(key, value);
  }
  const more = merged.length > 1 ? `, and ${merged.length - 1} more likewise` : "";
  if (merged.length > 0) table.notes.push(`In ${show(column.name)}, the spelling ${merged[0]}${more}.`);
  const categories = [...chosen.values()].sort();
  return { categories, written: categories.map((value) => counts.get(value)?.cell ?? value) };
}

/** For each of a column's texts, its place among the categories, if it has one. */
export function placesAmong(categories: readonly string[], { scan }: Column) {
  const find = finder(categories);
  return scan.texts.map(({ cell }) => find(tidy(cell)));
}

/** The start of a column's entry in a new schema. */
export function entryOf({ column: { name }, rules }: Decoded): SchemaColumn {
  const members = Object.entries(rules).filter(([, value]) => value);
  return members.length > 0 ? { name, grammar: Object.fromEntries(members) } : { name };
}

/** The count of days, and the cycles that the moments go through often enough for them to say something more. */
function partsFor(moments: Float64Array, [first, last]: number[]): DatePart[] {
  const days = (last - first) / DAY;
  const varies = (part: (moment: number) => number): boolean =>
    moments.some((moment) => Number.isFinite(moment) && part(moment) !== part(first));
  // Monthly dates fall on any weekday, by chance.
  const isWeekly = days >= 14 && varies(PART_OF.weekday) && varies((one) => new Date(one).getUTCDate());
  const cycles = [true, isWeekly, days >= 1.5 * 365, days >= 1 && varies(PART_OF.hour)];
  return DATE_PARTS.filter((_, at) => cycles[at]);
}

function learnQuantity(decoded: Decoded, learning: readonly number[]): SchemaColumn {
  const { type, rules, values: all } = decoded;
  const values = learning.length < all.length ? new Float64Array(learning).map((row) => all[row]) : all;
  const extent = extentOf(values);
  const date = type === "date" && (rules.clock ? ["hour" as const] : partsFor(values, extent));
  const column = { ...entryOf(decoded), ...(date && { date }) };
  return extent[0] <= extent[1] ? { ...column, range: extent.map(partsOf(column)[0]) } : column;
}

function learnTerms({ options }: Table, decoded: Decoded, texts: readonly string[]): SchemaColumn {
  const corpus = atOnce(readCorpus(texts, options.text));
  const { terms, idf, grams } = atOnce(learnVocabulary(corpus, undefined, DATA_LIMITS.terms)).schema;
  const order = [...terms.keys()].sort((a, b) => (terms[a] < terms[b] ? -1 : 1));
  return { ...entryOf(decoded), terms: order.map((at) => terms[at]), idf: order.map((at) => idf[at]), grams };
}

/** Takes what it needs from an earlier file's schema, or else learns it from the `learning` rows. */
export function encoderFor(table: Table, decoded: Decoded, learning: readonly number[]): Encoder {
  const [{ column, type, known, values }, { scan }] = [decoded, decoded.column];
  if (isQuantity(type)) {
    const schema = known ?? learnQuantity(decoded, learning);
    const parts = type === "number" ? [values] : partsOf(schema).map((part) => values.map(part));
    const write = (row: number, out: RowWriter): void => {
      for (let at = 0; at < parts.length; at++) out.put(at, parts[at][row]);
    };
    return { schema, write };
  }

  if (type === "free-text") {
    const texts = scan.texts.map(({ cell, firstRow }) => (values[firstRow] === 0 ? cell : ""));
    const textAt = (row: number): string => texts[scan.values[row]];
    const schema = known ?? learnTerms(table, decoded, learning.map(textAt));
    const read = textReader(schema);
    return { schema, write: (row, out) => read(textAt(row), out) };
  }

  const categories = known?.categories ?? findCategories(table, decoded, learning).categories;
  const places = placesAmong(categories, column);
  const write: Encoder["write"] = (row, out) => {
    const place = places[scan.values[row]];
    if (place !== undefined) out.put(place, 1);
  };
  return { schema: known ?? { name: column.name, categories }, write };
}

export const featureNamesOf = ({ name, categories, date, terms }: SchemaColumn): string[] =>
  categories?.map((value) => `${name}=${value}`) ??
  date?.map((part, at) => (at === 0 ? name : `${name} (${part})`)) ??
  terms?.map((term) => `${name}: ${term}`) ?? [name];

/** An array of rows, or with free text, where nearly every value is 0, a sparse matrix. */
export function encodeRows(encoders: readonly Encoder[], rows: readonly number[]): number[][] | SparseMatrix {
  if (encoders.some(({ schema }) => schema.terms)) return sparseRows(encoders, rows);
  const widths = encoders.map(({ schema }) => widthOf(schema));
  const columns = widths.reduce((sum, width) => sum + width, 0);
  const what = "values once text becomes indicator columns";
  checkLimit(rows.length * columns, DATA_LIMITS.cells, what, "Ignore the columns with many different texts.");
  // Copies of an array of doubles hold their numbers unboxed, and are never converted as they fill.
  const zeros = Array.from({ length: columns }, () => 0.5).fill(0);
  let [encoded, offset] = [zeros, 0];
  const out: RowWriter = {
    put(column, value) {
      encoded[offset + column] = value;
    },
  };
  return rows.map((row) => {
    encoded = zeros.slice();
    offset = 0;
    for (let at = 0; at < encoders.length; offset += widths[at++]) encoders[at].write(row, out);
    return encoded;
  });
}
