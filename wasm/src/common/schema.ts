import * as v from "./validators.ts";

/** What a date or a time is turned into: days since 1970, the day of the week and of the year from 0, and hours since midnight. */
export const DATE_PARTS = ["days", "weekday", "day of year", "hour"] as const;
/** @inline */
export type DatePart = (typeof DATE_PARTS)[number];

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
/** @inline */
export type DateOrder = (typeof DATE_ORDERS)[number];

/** How a column's cells are written. It has only the members that they showed or needed. */
export interface Grammar {
  readonly decimal?: "." | ",";
  /** "%", a currency, or a word such as "kg". */
  readonly unit?: string;
  /** Whether a bare dash is 0, as in accounts, rather than a gap. */
  readonly dashIsZero?: boolean;
  readonly dateOrder?: DateOrder;
  /** A year of two digits lies in the hundred years from this one. */
  readonly firstYear?: number;
  /** For times with no date: they all have two parts; some have hours and seconds; or two parts are minutes and seconds. */
  readonly clock?: "h:mm" | "h:mm:ss" | "m:ss";
  /** What stands for a gap, beside the usual signs. */
  readonly gaps?: readonly (number | string)[];
}

/** The least and the greatest length of the n-grams that a text's terms are: of words, of characters, or of both. */
export interface Grams {
  readonly words?: readonly [least: number, most: number];
  readonly chars?: readonly [least: number, most: number];
}

/** Longer n-grams hardly ever repeat, and each length costs another pass over the text. */
const LONGEST_GRAM = 8;

export const isLengths = (given: unknown): boolean =>
  Array.isArray(given) &&
  given.length === 2 &&
  given.every(
    (length) => Number.isInteger(length) && length > 0 && length >= given[0] && length <= LONGEST_GRAM,
  );

/** One column of a table, as it was read. With only a name, it holds numbers. */
export interface SchemaColumn {
  readonly name: string;
  /** For a column of text, its values in sorted order. A feature has one indicator column for each. */
  readonly categories?: readonly string[];
  /** For a target, its categories as the file wrote them, if that differs: "TRUE" for "true". */
  readonly written?: readonly string[];
  /** For a target, whether its categories are given as `false` and `true`, and not as text. */
  readonly boolean?: boolean;
  /** For dates and times, what each of its columns of `X` holds. */
  readonly date?: readonly DatePart[];
  /** For free text, the term that each of its columns of `X` weighs, and its inverse document frequency. */
  readonly terms?: readonly string[];
  readonly idf?: readonly number[];
  /** Absent before version 3, whose terms were the words that `Intl.Segmenter` found. */
  readonly grams?: Grams;
  /** For free text, whether a sign such as "N/A" is read as words and not as a gap, as in an `X` of strings. */
  readonly verbatim?: boolean;
  readonly grammar?: Grammar;
  /** For numbers, dates and times, the least and the greatest value of its first column of `X` in training. */
  readonly range?: readonly number[];
}

/** How `readCsv` turned a table into numbers, so that it can read another one the same way. Plain JSON. */
export interface Schema {
  /** Absent in version 1, whose models fill no gaps. Version 3 added each column's grammar, range and grams. */
  readonly version?: 2 | 3;
  /** The columns that make up `X`, in order. */
  readonly features: readonly SchemaColumn[];
  readonly target?: SchemaColumn;
  /** The names of all the table's columns, in order, to place those of a file that has no header. */
  readonly columns: readonly string[];
  /** Whether those names came from a header. */
  readonly header: boolean;
  readonly delimiter?: string;
  /** The decimal mark, if the table showed one. It settles 1,234 in a later file with the same delimiter. */
  readonly decimal?: "." | ",";
  /** The order of day, month and year, if the table showed one. It settles 01/02/2024 in a later file. */
  readonly dateOrder?: DateOrder;
}

const texts = v.array(v.string());
const marks = {
  decimal: v.optional(v.picklist([".", ","])),
  dateOrder: v.optional(v.picklist(DATE_ORDERS)),
};
const grammar = v.object({
  ...marks,
  unit: v.optional(v.string()),
  dashIsZero: v.optional(v.boolean()),
  firstYear: v.optional(v.number()),
  clock: v.optional(v.picklist(["h:mm", "h:mm:ss", "m:ss"])),
  gaps: v.optional(v.array(v.union([v.number(), v.string()]))),
});
const lengths = v.optional(v.custom<[number, number]>(isLengths));
const column = v.pipe(
  v.object({
    name: v.string(),
    categories: v.optional(texts),
    written: v.optional(texts),
    boolean: v.optional(v.boolean()),
    date: v.optional(v.array(v.picklist(DATE_PARTS))),
    terms: v.optional(texts),
    idf: v.optional(v.array(v.number())),
    grams: v.optional(v.object({ words: lengths, chars: lengths })),
    verbatim: v.optional(v.boolean()),
    grammar: v.optional(grammar),
    range: v.optional(v.array(v.number())),
  }),
  v.check(({ terms, idf, range }) => terms?.length === idf?.length && (!range || range[0] <= range[1])),
);

export const schemaValidator: v.GenericSchema<Schema> = v.object({
  version: v.optional(v.picklist([2, 3])),
  features: v.array(column),
  target: v.optional(column),
  columns: texts,
  header: v.boolean(),
  delimiter: v.optional(v.string()),
  ...marks,
});

/** How many columns of `X` a feature has. */
export const widthOf = ({ categories, date, terms }: SchemaColumn): number =>
  (categories ?? date ?? terms)?.length ?? 1;

export const schemaWidth = ({ features }: Pick<Schema, "features">): number =>
  features.reduce((width, feature) => width + widthOf(feature), 0);
