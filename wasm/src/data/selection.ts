import { invalidData, show } from "../common/errors.ts";
import type { Schema, SchemaColumn } from "../common/schema.ts";
import { isGap, nameFinder, tidy } from "../features/cells.ts";
import { invalidOption } from "../input/options.ts";
import { DATA_LIMITS, refuseOver, SET_DELIMITER } from "./file.ts";
import type { Column, ColumnType } from "./profile.ts";
import type { Table } from "./table.ts";

/** A column, and how it is to be read. */
export interface Use {
  readonly column: Column;
  readonly type: ColumnType;
  /** Whether the caller named it in `categorical`. */
  readonly literal?: boolean;
  /** How an earlier file's was read. */
  readonly known?: SchemaColumn;
  readonly isTarget?: boolean;
}

const CHOICES = ["target", "ignore", "categorical", "freeText", "text"] as const;

function listNames({ columns }: Table): string {
  if (columns.length === 0) return "There are no columns.";
  const names = columns.slice(0, 12).map(({ name }) => show(name));
  return `The columns are ${names.join(", ")}${columns.length > names.length ? " …" : "."}`;
}

/** Why a column cannot be a feature, whatever the options say. */
export function uselessness(table: Table, column: Column): string | undefined {
  const { name, position, scan, type, unique, missing, integers } = column;
  if (scan.hasOnly((cell) => cell === "")) return `Column ${show(name)} is empty`;
  // pandas and R write the row labels first, with no name.
  const unnamed = position === 0 && table.layout.header?.[0] === "";
  const labelsRows = unique && missing === 0 && (integers || type === "text");
  return unnamed && labelsRows ? "The first column has no name and only labels the rows" : undefined;
}

function selectByOptions(table: Table): Use[] {
  const { columns, notes, options } = table;
  const find = nameFinder(columns.map(({ name }) => name));
  const columnOf = (option: string, given: string | number): Column => {
    const column = columns[typeof given === "string" ? (find(tidy(given)) ?? -1) : given];
    if (column) return column;
    const reason = `${option} names ${show(given)}, which is not in the file.`;
    throw invalidOption(option, `${reason} ${listNames(table)}`);
  };
  const [ignored, categorical, freeText] = (["ignore", "categorical", "freeText"] as const).map(
    (option) => new Set((options[option] || []).map((given) => columnOf(option, given))),
  );
  const use = (column: Column): Use => {
    if (categorical.has(column)) return { column, type: "text", literal: true };
    if (freeText.has(column)) return { column, type: "free-text" };
    return { column, type: column.type === "free-text" && "freeText" in options ? "text" : column.type };
  };
  const uses = columns.filter((column) => !ignored.has(column)).map(use);
  const last = uses.findLast(({ type }) => type !== "free-text") ?? uses.at(-1);
  const { target: given } = options;
  const target = given === undefined ? last : given === null ? undefined : use(columnOf("target", given));
  if (target && ignored.has(target.column))
    throw invalidOption("ignore", `${show(target.column.name)} is the target, so it cannot be ignored.`);

  const features = uses.filter(({ column, type, literal }) => {
    if (column === target?.column) return false;
    const [name, most] = [`Column ${show(column.name)}`, DATA_LIMITS.categories];
    const areCategories = type === "text" && !literal;
    const areTooMany = areCategories && column.distinct > most;
    const useless = uselessness(table, column) ?? (areTooMany && `${name} has over ${most} names or codes`);
    if (useless) notes.push(`${useless}, so it was left out.`);
    else if (areCategories && column.unreadAmount)
      notes.push(
        `${name} was read as categories, since not all of it has the unit of ${show(column.unreadAmount)}.`,
      );
    else if (column.identifierLike && !literal && type !== "free-text")
      notes.push(`${name} seems to name the rows. If so, leave it out.`);
    else if (areCategories && column.scan.plain === "number")
      notes.push(`${name} is mostly text, so its numbers were read as categories too.`);
    return !useless;
  });
  if (features.length === 0) {
    const mayBeUnsplit = columns.length < 2 && table.source.unit === "Line";
    const advice = { option: "delimiter", remedy: SET_DELIMITER };
    const reason = ["No column is left to learn from.", ...notes, listNames(table)].join(" ");
    throw invalidData(reason, { line: table.layout.firstLine, ...(mayBeUnsplit && advice) });
  }
  const type = target?.type === "number" && !target.column.codes ? "number" : "text";
  return target ? [...features, { ...target, type, isTarget: true }] : features;
}

/** The name under which a schema knows each of the table's columns. */
function namesUnder(schema: Schema, table: Table): readonly string[] {
  const named = table.layout.header && (schema.header || table.source.unit === "Record");
  if (named) return table.columns.map(({ name }) => name);
  const untargeted = schema.columns.filter((name) => name !== schema.target?.name);
  const names = [schema.columns, untargeted].find(({ length }) => length === table.columns.length);
  if (names) return names;
  const counts = `it must have the first file's ${schema.columns.length} columns, and has ${table.columns.length}`;
  const reason = `Without names in both files, columns are matched by position, so ${counts}.`;
  throw invalidData(reason, { line: table.layout.firstLine });
}

const typeOf = ({ categories, date, terms }: SchemaColumn): ColumnType =>
  categories ? "text" : date ? "date" : terms ? "free-text" : "number";

function selectBySchema(table: Table, schema: Schema): Use[] {
  const given = CHOICES.find((option) => table.options[option] !== undefined);
  if (given) throw invalidOption(given, `${given} cannot be given with schema, which chooses the columns.`);
  const names = namesUnder(schema, table);
  const [find, present, expected] = [nameFinder(names), new Set(names), new Set(schema.columns)];
  const use = (known: SchemaColumn): Use | undefined => {
    const place = find(known.name);
    // Where the first file had both "x" and "X", one does not stand in for the other.
    if (place === undefined || (!present.has(known.name) && expected.has(names[place]))) return undefined;
    return { column: table.columns[place], type: typeOf(known), known };
  };
  const features = schema.features.map((feature) => {
    const found = use(feature);
    if (found) return found;
    const lacks = table.source.unit === "Record" ? "No record has a" : "The file has no";
    const reason = `${lacks} column ${show(feature.name)}, which the model needs. ${listNames(table)}`;
    throw invalidData(reason, { line: table.layout.firstLine || 1 });
  });
  const target = schema.target && use(schema.target);
  const isBlank = (cell: string): boolean => isGap(cell) && !schema.target?.categories?.includes(cell);
  return features.concat(target && !target.column.scan.hasOnly(isBlank) ? { ...target, isTarget: true } : []);
}

/** The features, and then any target. */
export function select(table: Table): Use[] {
  try {
    return table.options.schema ? selectBySchema(table, table.options.schema) : selectByOptions(table);
  } catch (error) {
    // A name may be missing only because the header is in doubt.
    refuseOver(table.questions);
    throw error;
  }
}
