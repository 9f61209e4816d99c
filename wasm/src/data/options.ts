import { DATE_ORDERS, type DateOrder, type Schema, schemaValidator } from "../common/schema.ts";
import type { TextOptions } from "../common/types.ts";
import * as v from "../common/validators.ts";
import { TEXT_RULE } from "../features/corpus.ts";
import { BOOLEAN, oneOf, type Rule } from "../input/options.ts";
import { finite, wholeFrom } from "../input/values.ts";

/** What is worked out from the file unless it is given. */
export interface CsvFormat {
  /** What stands between cells. `" "` means any run of spaces and tabs. */
  delimiter?: string | undefined;
  decimal?: "." | "," | undefined;
  /** The order of day, month and year in a date such as 01/02/2024. */
  dateOrder?: DateOrder | undefined;
  /** Whether the table starts with a row of column names. Without one, they are "column 1", "column 2" … */
  header?: boolean | undefined;
}

/** A format with nothing left open. It has a `dateOrder` only if one was needed. @inline */
export type SettledFormat = { delimiter: string; decimal: "." | ","; header: boolean; dateOrder?: DateOrder };

/** A column is given by its name, in any letter case, or by its position from 0. */
export interface CsvOptions extends CsvFormat {
  /** The column that becomes `y`, or `null` for none. Default: the last one that is neither ignored nor free text. */
  target?: string | number | null | undefined;
  /** Columns to leave out. */
  ignore?: readonly (string | number)[] | undefined;
  /** Columns to read as categories, though they hold numbers or dates. In these, "NA" and "?" are values and not gaps. */
  categorical?: readonly (string | number)[] | undefined;
  /** Columns to read as words, or `false` for none. Default: those that hold sentences. With any, `X` is sparse. */
  freeText?: readonly (string | number)[] | false | undefined;
  /** How free text becomes terms. */
  text?: TextOptions | undefined;
  /** Leave out rows with a gap or a typo among numbers or dates, or the wrong number of cells, and list them in `dropped`. */
  dropIncomplete?: boolean | undefined;
  /** Makes a typo among numbers or dates a gap, or leaves its row out. Either leaves out rows of the wrong width. */
  typos?: "gap" | "drop" | undefined;
  /** What stands for a gap beside the usual signs, such as -999 or "unknown", in any column. */
  gaps?: readonly (number | string)[] | undefined;
  /** Whether "North" and "north" in one column are one value or two. Default: one, except under `categorical`. */
  spellings?: "merge" | "keep" | undefined;
  /** Read the file as an earlier one was read. It replaces `target`, `ignore`, `categorical`, `freeText` and `text`. */
  schema?: Schema | undefined;
  /** Rows of `X`, from 0, that are meant for testing. The schema learns no category or word from them. */
  heldOut?: readonly number[] | undefined;
  /** Also give the text of every column, as `cells`. `"all"` gives the rows that were left out too, trims nothing, and adds `cells.lines` and `cells.places`. */
  keepCells?: boolean | "all" | undefined;
}

export interface LibsvmDataOptions {
  /** The width of `X`. Default: the largest index. Give a test file the training file's. */
  columns?: number | undefined;
  /** Whether the first column is 0, as scikit-learn writes by default. Default: it is 1. */
  zeroBased?: boolean | undefined;
}

const isDelimiter = (value: unknown) => typeof value === "string" && /^[^"\r\n\uFEFF]$/.test(value);
const column = v.union([v.string(), wholeFrom(0)]);
const COLUMNS: Rule = [v.array(column), "an array of column names or positions"];

export const FORMAT_RULES: Record<keyof CsvFormat, Rule> = {
  delimiter: [v.custom(isDelimiter), "one character, other than a quote"],
  decimal: /* @__PURE__ */ oneOf(".", ","),
  dateOrder: /* @__PURE__ */ oneOf(...DATE_ORDERS),
  header: BOOLEAN,
};

export const CSV_RULES: Record<keyof CsvOptions, Rule> = {
  ...FORMAT_RULES,
  target: [v.union([column, v.literal(null)]), "a column's name or position, or null"],
  ignore: COLUMNS,
  categorical: COLUMNS,
  freeText: [v.union([COLUMNS[0], v.literal(false)]), `${COLUMNS[1]}, or false`],
  text: TEXT_RULE,
  dropIncomplete: BOOLEAN,
  typos: /* @__PURE__ */ oneOf("gap", "drop"),
  gaps: [v.array(v.union([finite, v.string()])), "an array of numbers and texts"],
  spellings: /* @__PURE__ */ oneOf("merge", "keep"),
  schema: [schemaValidator, "the schema that readCsv gave for an earlier file"],
  heldOut: [v.array(wholeFrom(0)), "an array of row numbers"],
  keepCells: [v.union([v.boolean(), v.literal("all")]), 'true, false or "all"'],
};

export const LIBSVM_RULES: Record<keyof LibsvmDataOptions, Rule> = {
  columns: [wholeFrom(1), "a whole number from 1"],
  zeroBased: BOOLEAN,
};
