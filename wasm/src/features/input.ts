/** Records and strings as rows of X, by a model's schema. */
import { SvmError, show } from "../common/errors.ts";
import { type Schema, schemaWidth } from "../common/schema.ts";
import type { Input, MatrixInput } from "../common/types.ts";
import { type GapFiller, type MatrixSource, openMatrix } from "../input/matrix.ts";
import { rowsFrom } from "../input/rows.ts";
import { isObject } from "../input/values.ts";
import { type CellReader, cellReader } from "./cell-reader.ts";
import { cellOf, finder, hasMember, tidy } from "./cells.ts";
import { type Encoder, sparseRows } from "./rows.ts";

/** Reading a character, or a number, takes about this many nanoseconds. */
const CHARACTER_COST = 20;

const firstOf = (X: unknown): unknown =>
  Array.isArray(X) ? X.find((item) => item !== null && item !== undefined) : undefined;

export const holdsTexts = (X: unknown): X is readonly string[] => typeof firstOf(X) === "string";

const refusal = (reason: string, row?: number): SvmError =>
  new SvmError("invalid-data", reason, row === undefined ? {} : { row });

/** A copy, in which a gap is an empty text. */
export const readTexts = (X: readonly unknown[]): string[] =>
  Array.from(X, (text, row) => {
    if (typeof (text ?? "") === "string") return (text ?? "") as string;
    throw refusal(`Row ${row} of X is ${show(text)}, but must be a string, as the others are.`, row);
  });

/** For each feature, its value in each record. A member that is left out is a gap, unless another may be its misspelling. */
function valuesOf(records: readonly unknown[], { features, columns }: Schema): unknown[][] {
  const [find, places] = [finder(columns), new Map<string, number>()];
  const values = features.map((): unknown[] => []);
  /** The rows that have each member which the schema does not know. */
  const strangers = new Map<string, number[]>();
  function placeOf(key: string): number {
    const name = columns[find(tidy(key)) ?? -1];
    if (name === undefined) strangers.set(key, []);
    places.set(
      key,
      features.findIndex((feature) => feature.name === name),
    );
    return places.get(key) as number;
  }
  function take(row: number, key: string, value: unknown): void {
    const own = values[places.get(key) ?? placeOf(key)];
    if (!own) return void strangers.get(key)?.push(row);
    own[row] = typeof value === "number" ? value : cellOf(value);
    if (own[row] === undefined)
      throw refusal(
        `Row ${row} of X has ${show(value)} as ${show(key)}, which is not a number, a text or a date.`,
        row,
      );
  }
  for (const [row, record] of records.entries()) {
    if (!isObject(record) || Symbol.iterator in record)
      throw refusal(`Row ${row} of X is ${show(record)}, but must be a plain object.`, row);
    for (const [key, value] of Object.entries(record)) take(row, key, value);
    features.forEach(({ name }, place) => {
      if (values[place][row] === undefined && hasMember(record, name))
        take(row, name, Reflect.get(record, name));
    });
  }
  // A member that ever stands beside a feature is no misspelling of it.
  for (const [key, rows] of strangers) {
    const lacking = features.find((_, place) => rows.every((row) => values[place][row] === undefined));
    if (!lacking) continue;
    const fault = `has no ${show(lacking.name)}, which the model needs. It does not know ${show(key)}`;
    throw refusal(`Row ${rows[0]} of X ${fault}. Give null for a gap.`, rows[0]);
  }
  if (values.some(({ length }) => length)) return values;
  throw refusal(`No record has ${show(features[0].name)}, which the model needs. Give null for a gap.`);
}

/** A model's schema never changes. */
const knownReaders = /* @__PURE__ */ new WeakMap<Schema, CellReader[]>();

function encodersOf(values: readonly unknown[][], schema: Schema): Encoder[] {
  const readers = knownReaders.get(schema) ?? schema.features.map((column) => cellReader(column, schema));
  knownReaders.set(schema, readers);
  return schema.features.map((column, place) => ({
    schema: column,
    write(row, out) {
      const fault = readers[place](values[place][row], out);
      if (fault) throw refusal(`In row ${row} of X, column ${show(column.name)}: ${fault}`, row);
    },
  }));
}

/** A copy of X by column, if it holds records or strings. */
function columnsOf(X: Input, schema: Schema | undefined): unknown[][] | undefined {
  const takesTexts = schema?.features.length === 1 && schema.features[0].terms;
  if (takesTexts && Array.isArray(X) && typeof (firstOf(X) ?? "") === "string") return [readTexts(X)];
  if (!holdsTexts(X)) return schema && isObject(firstOf(X)) ? valuesOf(X as object[], schema) : undefined;
  throw refusal(`X holds strings, but this model takes ${schema ? "records or " : ""}rows of numbers.`, 0);
}

/** X as numbers, in a form that `fit` takes. */
export function matrixOf(X: Input, schema: Schema | undefined): MatrixInput {
  const values = columnsOf(X, schema);
  return values
    ? sparseRows(encodersOf(values, schema as Schema), rowsFrom(0, (X as object[]).length))
    : (X as MatrixInput);
}

/** The same a few rows at a time, or `undefined` if X holds numbers already. */
export function openFeatures(
  X: Input,
  schema: Schema | undefined,
  fill?: GapFiller,
): MatrixSource | undefined {
  const values = columnsOf(X, schema);
  if (!values || !schema) return undefined;
  const [rows, encoders] = [(X as object[]).length, encodersOf(values, schema)];
  // A character gives at most a few entries, and as a rule far fewer than one.
  let size = rows * values.length;
  for (const own of values) for (const value of own) size += (value as string)?.length ?? 0;
  let entries = 0;
  const read: MatrixSource["read"] = (from, to, room) => {
    const chunk = sparseRows(encoders, rowsFrom(from, to), room(Math.ceil(1.25 * entries)) as Float64Array);
    entries = chunk.data.length;
    return openMatrix(chunk, fill).read(0, to - from, room);
  };
  return { rows, columns: schemaWidth(schema), size, cost: CHARACTER_COST, read };
}
