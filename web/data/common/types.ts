import type { EstimatorName, Label, SparseMatrix } from "widemargin";
import type { ColumnDescription, CsvFormat, CsvOptions, Schema } from "widemargin/data";

/** A file's bytes stay behind this handle, which costs nothing to pass between threads. */
export interface NamedBlob {
  readonly name: string;
  readonly blob: Blob;
}

/** What the user said about how a file is written. The reader works out the rest. */
export interface Layout extends CsvFormat {
  readonly encoding?: string;
  /** Of a workbook, the sheet's name. */
  readonly sheet?: string;
}

export type Column = ColumnDescription;

/** Of a workbook, the sheets that hold something, and the one that was read. */
export interface Sheets {
  readonly sheets?: readonly string[];
  readonly sheet?: string;
}

/** What a file holds, ready for one of the library's readers. */
export interface Contents extends Sheets {
  readonly format: "csv" | "xlsx" | "libsvm";
  readonly text: string;
  /** Of a text file that is not UTF-8, its encoding. */
  readonly encoding?: string;
  /** What is known of how a workbook's text is written. */
  readonly implied?: CsvFormat;
  readonly notes?: readonly string[];
}

/** All that the page's thread knows of a table. */
export interface Table extends NamedBlob, Omit<Contents, "text"> {
  readonly layout: Layout;
  /** Its text in UTF-8, unless it is that. Node reads no workbook, and some of its versions lose the € of Windows-1252. */
  readonly copy?: NamedBlob;
  readonly rows: number;
  /** How many columns the file has. A LIBSVM file's label is one. */
  readonly width: number;
  /** Of a LIBSVM file, only the label. */
  readonly columns: readonly Column[];
  readonly preview: Cells;
  readonly notes: readonly string[];
  /** Of a sample, where it came from. */
  readonly credit?: string;
}

export interface Cells {
  readonly names: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

export type Task = "classification" | "regression";
export type { Label };

/** Ways to read on past a fault in the cells. */
export type Repairs = Pick<CsvOptions, "typos" | "spellings" | "gaps">;

/** Which columns play which part, by position. */
export interface Choices extends Repairs, Pick<CsvOptions, "text"> {
  readonly target: number;
  readonly task: Task;
  readonly ignore: readonly number[];
  readonly categorical: readonly number[];
  readonly freeText: readonly number[];
}

export interface Settings {
  readonly kernel: "rbf" | "linear";
  readonly scaling: "range" | "standard" | undefined;
  readonly testShare: number;
  readonly balanced: boolean;
}

/** A table with its choices. Equal ids mean equal rows. */
export interface Selection {
  readonly id: number;
  readonly table: Table;
  readonly choices: Choices;
  /** Those of the choices that the user made. The others are suggestions. */
  readonly edits: Partial<Choices>;
}

/** The first few of what may be very many lines. */
export interface Lines {
  readonly count: number;
  readonly first: readonly number[];
}

/** What a selection gives once it is read. */
export interface Overview {
  readonly rows: number;
  readonly columns: number;
  readonly dropped: Lines;
  /** What the reader says of the chosen columns. */
  readonly notes: readonly string[];
  readonly classes: readonly { readonly label: Label; readonly count: number }[];
  readonly range?: readonly [number, number];
}

/** A model as its files, with what the page says about it. */
export interface ModelCard {
  readonly name: string;
  readonly files: readonly NamedBlob[];
  /** Of a model that was fitted here, what `toBytes` gave. */
  readonly compact?: NamedBlob;
  readonly kind: EstimatorName;
  readonly kernel: string;
  readonly columns: number;
  /** A linear machine has none. */
  readonly supportVectors: number;
  readonly schema?: Schema;
  /** Of a model that was fitted here, a few of its training rows. */
  readonly background?: readonly ArrayLike<number>[] | SparseMatrix;
  readonly notes: readonly string[];
}

/** A failure as it crosses from a worker. `option` names the reader's option that would settle it. */
export interface Problem extends Sheets {
  readonly message: string;
  /** The other things that the reader asks about. */
  readonly more?: readonly Problem[];
  readonly option?: string;
  readonly column?: number;
}

export type Outcome<Value> =
  | { readonly value: Value; readonly problem?: undefined }
  | { readonly value?: undefined; readonly problem: Problem };

export type Pair = readonly [number, number];

export interface Grid {
  readonly C: readonly number[];
  readonly gamma?: readonly number[];
  /** In a second search, which is made if the first does no better than its baseline. */
  readonly classWeight?: readonly unknown[];
}

/** One setting of a search. In regression the score is R². It is NaN in a cell that failed. */
export interface Cell {
  readonly C: number;
  readonly gamma?: number;
  readonly score: number;
}
