import { invalidData, show } from "../common/errors.ts";
import type { Label } from "../common/types.ts";
import { invalidOption } from "./options.ts";
import { isList, isWeight } from "./values.ts";

export function isLabel(value: unknown): value is Label {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

/** Numbers by value, strings by code unit, false before true. */
export function compareLabels(a: Label, b: Label): number {
  return a < b ? -1 : Number(a > b);
}

const showLength = (list: unknown): string =>
  isList(list) ? `has length ${list.length}` : `is ${show(list)}`;

function checkLength(list: unknown, rows: number, name: string): asserts list is ArrayLike<unknown> {
  if (isList(list) && list.length === rows) return;
  throw invalidData(`${name} ${showLength(list)}, but needs a value for each of the ${rows} rows.`);
}

/** Checks that y has a label for each row, all of the type of `example`. A `null` passes where a model may give none. */
export function checkLabels(
  y: unknown,
  rows: number,
  example?: Label,
  name = "y",
  orNull = false,
): ArrayLike<Label> {
  checkLength(y, rows, name);
  const type = typeof (example ?? y[0]);
  for (let row = 0; row < rows; row++) {
    const label = y[row];
    if (isLabel(label) && typeof label === type) continue;
    if (orNull && label === null) continue;
    const rule = isLabel(label)
      ? `the labels are ${type}s, such as ${show(example ?? y[0])}. Use one type`
      : "a label must be a finite number, a string or a boolean";
    throw invalidData(`${name} has ${show(label)} in row ${row}, but ${rule}.`, { row });
  }
  return y as ArrayLike<Label>;
}

/** Checks that y has a list of labels for each row, all of one type. */
export function checkTags(y: unknown, rows: number, example?: Label): readonly (readonly Label[])[] {
  checkLength(y, rows, "y");
  const lists = Array.from(y) as Label[][];
  let first = example;
  for (const [row, tags] of lists.entries()) {
    first ??= tags?.[0];
    if (Array.isArray(tags) && tags.every((tag) => isLabel(tag) && typeof tag === typeof first)) continue;
    const reason = `y has ${show(tags)} in row ${row}, but with tags each row needs an array of labels of one type.`;
    throw invalidData(reason, { row });
  }
  return lists;
}

/** Whether y gives each row several labels. */
export const holdsTags = (y: unknown): boolean => Array.isArray(y) && Array.isArray(y[0]);

/** A copy of a list with a finite number for each row. */
export function readNumbers(list: unknown, rows: number, name: string): Float64Array {
  checkLength(list, rows, name);
  const numbers = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    const value = list[row];
    if (!Number.isFinite(value))
      throw invalidData(`${name} has ${show(value)} in row ${row}, where a finite number must be.`, { row });
    numbers[row] = value as number;
  }
  return numbers;
}

export function readSampleWeight(
  given: ArrayLike<number> | undefined,
  rows: number,
): Float64Array | undefined {
  if (given === undefined) return undefined;
  const option = "sampleWeight";
  if (!isList(given) || given.length !== rows)
    throw invalidOption(option, `${option} ${showLength(given)}, but there are ${rows} rows.`);
  for (let row = 0; row < rows; row++)
    if (!isWeight(given[row]))
      throw invalidOption(
        option,
        `${option} has ${show(given[row])} in row ${row}; a weight is a finite number from 0.`,
        { row },
      );
  const weights = new Float64Array(given);
  if (!weights.some(Boolean)) throw invalidOption(option, `${option} is 0 for every row, which leaves none.`);
  return weights;
}

export function listLabels(labels: readonly Label[]): string {
  return labels.slice(0, 8).map(show).join(", ") + (labels.length > 8 ? " …" : "");
}

/** Numbers the labels as they first appear. Small whole numbers, the usual kind, take a table in place of a hash. */
export function numberLabels(y: ArrayLike<Label>): { seen: Label[]; numbers: Float64Array } {
  const [known, small] = [new Map<Label, number>(), new Int32Array(256).fill(-1)];
  const numbers = new Float64Array(y.length);
  for (let row = 0; row < y.length; row++) {
    const label = y[row];
    const place = typeof label === "number" && label === (label & 255) ? label & 255 : -1;
    let number = place < 0 ? -1 : small[place];
    if (number < 0) {
      number = known.get(label) ?? known.size;
      if (number === known.size) known.set(label, number);
      if (place >= 0) small[place] = number;
    }
    numbers[row] = number;
  }
  return { seen: [...known.keys()], numbers };
}
