import { extent, sort } from "d3-array";
import { readCsv, readLibsvm, type Schema } from "widemargin/data";
import { csvOptions } from "../common/choices.ts";
import type { Label, Lines, Overview, Selection } from "../common/types.ts";
import { columnCount, countsOf, type Matrix } from "./matrix.ts";

export const FEWEST_ROWS = 10;
/** One may be held out and one may be in a fold, and a third is left to learn from. */
const FEWEST_CLASS_ROWS = 3;
const MOST_CLASSES = 100;

export interface Rows {
  readonly X: Matrix;
  readonly y: readonly Label[];
  /** Where each row stands in the file: its line in a CSV file, and its number in a LIBSVM file. */
  readonly lines: readonly number[];
}

export interface Dataset extends Rows {
  readonly featureNames?: readonly string[];
  readonly schema?: Schema;
  readonly dropped: readonly number[];
  readonly notes: readonly string[];
}

export const firstLines = (lines: readonly number[]): Lines => ({
  count: lines.length,
  first: lines.slice(0, 10),
});

export function libsvmDataset(text: string) {
  const { X, y } = readLibsvm(text);
  return { X, y, lines: y.map((_, row) => row + 1), dropped: [], notes: [] };
}

let cached: { id: number; dataset: Dataset } | undefined;

/** The schema learns nothing from the `heldOut` rows. */
export async function readDataset(selection: Selection, heldOut?: readonly number[]): Promise<Dataset> {
  const { table } = selection;
  const text = await (table.copy ?? table).blob.text();
  return table.format === "libsvm"
    ? libsvmDataset(text)
    : readCsv(text, { ...csvOptions(selection), heldOut });
}

export async function datasetOf(selection: Selection): Promise<Dataset> {
  if (cached?.id !== selection.id) {
    cached = undefined;
    cached = { id: selection.id, dataset: await readDataset(selection) };
  }
  return cached.dataset;
}

/** The distinct labels, in order. */
export const classesIn = ({ y }: Rows): Label[] => sort(new Set(y));

export function checkRows(rows: number): void {
  if (rows >= FEWEST_ROWS) return;
  throw new Error(`Tuning and testing need at least ${FEWEST_ROWS} rows, and this has ${rows}.`);
}

/** Reads the chosen columns, and refuses what could not be tuned. */
export async function overview(selection: Selection): Promise<Overview> {
  const { table, choices } = selection;
  const target = `“${table.columns[choices.target].name}”`;
  const unused = new Set([choices.target, ...choices.ignore]);
  if (table.format !== "libsvm" && unused.size === table.width) {
    throw new Error(`Tick at least one feature to predict ${target} from.`);
  }
  const { X, y, dropped, notes } = await datasetOf(selection);
  checkRows(y.length);
  const distinct = new Set(y).size;
  if (distinct === 1) throw new Error(`${target} is the same in every row, so there is nothing to predict.`);
  const sizes = {
    rows: y.length,
    columns: columnCount(X),
    dropped: firstLines(dropped),
    notes: notes.filter((note) => !table.notes.includes(note)),
  };
  if (choices.task === "regression") {
    return { ...sizes, classes: [], range: extent(y as readonly number[]) as [number, number] };
  }
  if (distinct > Math.min(MOST_CLASSES, y.length / 2)) {
    throw new Error(
      `${target} has ${distinct.toLocaleString("en")} different values, too many for classes: there may be ` +
        `${MOST_CLASSES} at most, with two rows each on average. Choose another target${typeof y[0] === "number" ? ", or regression" : ""}.`,
    );
  }
  const classes = sort(countsOf(y), ([label]) => label).map(([label, count]) => ({ label, count }));
  if (classes.filter(({ count }) => count >= FEWEST_CLASS_ROWS).length < 2) {
    throw new Error(
      `Tuning needs two classes with at least ${FEWEST_CLASS_ROWS} rows each, and ${target} does not have them. Choose another target, or add rows.`,
    );
  }
  return { ...sizes, classes };
}
