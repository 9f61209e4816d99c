import type { Schema } from "widemargin";
import type { Choices, Column, Layout, Selection, Table, Task } from "./types.ts";

const TARGET_NAME = /^(target|label|class|outcome|result|response|diagnosis|survived|species|churn)$/i;
/** Whole numbers with more values than this are taken for amounts. LIBSVM files can only number their classes. */
const MOST_NUMBERED_CLASSES = { csv: 12, xlsx: 12, libsvm: 26 };
/** Text with more values than this is names more often than categories. */
const MOST_CATEGORIES = 50;
const MOST_TYPOS = 5;

export const holdsAmounts = ({ type, codes }: Column) => type === "number" && !codes;

export function inferTask(table: Table, column: Column): Task {
  if (!holdsAmounts(column) || column.distinct <= 2) return "classification";
  const few = column.distinct <= Math.min(MOST_NUMBERED_CLASSES[table.format], table.rows / 4);
  return column.integers && few ? "classification" : "regression";
}

/** Too much text to be typos, as among ticket numbers. A column that is all unreadable is a fault to be told of instead. */
const isMixed = ({ rows }: Table, { invalid, missing }: Column) =>
  invalid > Math.max(rows / 10, MOST_TYPOS) && invalid < rows - missing;

/** Why a column would make a poor feature, if it would. */
export function doubtAbout(table: Table, column: Column): string | undefined {
  if (column.missing > table.rows / 2) return "mostly empty";
  if (column.identifierLike) return "looks like an identifier";
  if (isMixed(table, column)) return "mixes numbers and text";
  if (column.distinct <= 1) return "never changes";
  if (column.type === "text" && column.distinct > MOST_CATEGORIES) return "too varied for categories";
  return undefined;
}

function likelyTarget(table: Table): number {
  const { columns, rows } = table;
  const possible = ({ type, distinct, missing }: Column) =>
    (type === "number" || type === "text") && distinct > 1 && missing <= rows / 2;
  const candidates = [
    columns.findLastIndex(({ name, type }) => TARGET_NAME.test(name) && type !== "free-text"),
    columns.findLastIndex((column) => possible(column) && !column.identifierLike),
  ];
  return candidates.find((index) => index >= 0) ?? columns.length - 1;
}

/** The user's own choices, with a suggestion for each that was not made. */
export function suggestChoices(table: Table, edits: Partial<Choices> = {}): Choices {
  const { target = likelyTarget(table) } = edits;
  const where = (test: (column: Column, index: number) => unknown) =>
    table.columns.flatMap((column, index) => (test(column, index) ? [index] : []));
  const noneLeft =
    where((column, index) => index === target || doubtAbout(table, column)).length === table.width;
  // When nothing else is left to learn from, a count such as 1, 2, 3 … is a day or a dose, and varied text is phrases.
  const isLastResort = ({ type, identifierLike, distinct }: Column) =>
    noneLeft && (type === "number" ? identifierLike : type === "text" && distinct > MOST_CATEGORIES);
  const task = inferTask(table, table.columns[target]);
  return {
    target,
    ignore: where((column) => doubtAbout(table, column) && !isLastResort(column)),
    categorical: [],
    freeText: where(
      (column) => column.type === "free-text" || (column.type === "text" && isLastResort(column)),
    ),
    ...edits,
    task: holdsAmounts(table.columns[target]) ? (edits.task ?? task) : task,
  };
}

/** The columns that are ticked. A LIBSVM file lists none. */
export const featuresOf = ({ table, choices }: Pick<Selection, "table" | "choices">): number[] =>
  [...table.columns.keys()].filter((index) => index !== choices.target && !choices.ignore.includes(index));

export const hasFreeText = (selection: Pick<Selection, "table" | "choices">): boolean =>
  featuresOf(selection).some((index) => selection.choices.freeText.includes(index));

/** The name of a model's only feature, if that is free text. */
export const textColumnOf = (schema: Schema | undefined): string | undefined =>
  schema?.features.length === 1 && schema.features[0].terms ? schema.features[0].name : undefined;

/** What the reader takes of a layout. */
export const formatOf = (
  { encoding: _, sheet: _sheet, ...format }: Layout,
  { implied }: Pick<Table, "implied">,
) => ({ ...format, ...implied });

/** The reader's options, for the page and for the code that it shows. */
export function csvOptions({ table, choices }: Pick<Selection, "table" | "choices">) {
  const { target, task, typos, spellings, gaps } = choices;
  const features = new Set(featuresOf({ table, choices }));
  const names = (indices: readonly number[]) =>
    indices.length > 0 ? indices.map((index) => table.columns[index].name) : undefined;
  const anySentences = [...features].some((index) => table.columns[index].type === "free-text");
  return {
    target: table.columns[target].name,
    ignore: names(choices.ignore.filter((index) => index !== target)),
    categorical: names(
      choices.categorical.filter((index) =>
        index === target ? task === "classification" : features.has(index),
      ),
    ),
    freeText:
      names(choices.freeText.filter((index) => features.has(index))) ??
      (anySentences ? (false as const) : undefined),
    text: hasFreeText({ table, choices }) ? choices.text : undefined,
    typos,
    spellings,
    gaps,
    ...formatOf(table.layout, table),
  };
}
