import { max, permute } from "d3-array";
import { trainTestSplit } from "widemargin";
import { findDuplicates, writeLibsvm } from "widemargin/data";
import { featuresOf } from "../common/choices.ts";
import { SEED, type Sizes } from "../common/recipe.ts";
import { rowsFileName } from "../common/text.ts";
import type { Label, ModelCard, NamedBlob, Selection } from "../common/types.ts";
import { classesIn, datasetOf, FEWEST_ROWS, type Rows, readDataset } from "./dataset.ts";
import { countsOf, pickRows, sparseMatrix, visitRow } from "./matrix.ts";
import { readModel } from "./model-files.ts";

/** How the rows were divided. snippets.ts writes the same steps as code. */
export interface Division {
  /** What was asked for. Twins make the parts differ a little. */
  readonly asked: Sizes;
  /** How many rows repeat an earlier one, and were kept on its side. */
  readonly twins: number;
}

/**
 * Where the features take few values, rows repeat by nature, as new rows will. Holding out every copy of one would
 * test the model on just what it was denied.
 */
function repeatByNature(selection: Selection, groups: readonly number[]): boolean {
  const copies = countsOf(groups);
  const values = featuresOf(selection).map((index) => selection.table.columns[index].distinct);
  const combinations = values.length > 0 ? values.reduce((a, b) => a * b) : Infinity;
  const isCommon = (max(copies.values()) ?? 0) > Math.max(groups.length / 20, FEWEST_ROWS);
  return 4 * combinations <= groups.length || isCommon || copies.size < FEWEST_ROWS;
}

const pick = ({ X, y, lines }: Rows, rows: readonly number[]): Rows => ({
  X: pickRows(X, rows),
  y: permute(y, rows),
  lines: permute(lines, rows),
});

/** Sets rows aside for testing, each class in proportion, and draws the search's from the rest. */
export async function divide(selection: Selection, sizes: Sizes) {
  const whole = await datasetOf(selection);
  const stratify = selection.choices.task === "classification";
  /** Only the labels matter to a draw, so the rows' numbers stand in for them. */
  const draw = (rows: readonly number[], testSize: number, groups?: readonly number[]) => {
    const { train, test } = trainTestSplit({ data: rows, columns: 1 }, permute(whole.y, rows), {
      testSize,
      seed: SEED,
      stratify,
      groups,
    });
    return { drawn: permute(rows, test.rows), rest: permute(rows, train.rows) };
  };
  const duplicates = findDuplicates(whole.X, whole.y);
  const repeats = duplicates.filter((first, row) => first !== row).length;
  const groups = repeats > 0 && !repeatByNature(selection, duplicates) ? duplicates : undefined;
  const { drawn: test, rest: train } = draw([...whole.y.keys()], sizes.test, groups);
  // Twins in different folds would reward a setting that only memorises.
  const distinct = groups ? train.filter((row) => groups[row] === row) : train;
  const search =
    sizes.search < sizes.train && sizes.search < distinct.length
      ? draw(distinct, sizes.search).drawn
      : distinct;
  // A schema's categories, words and ranges must owe nothing to the held-out rows.
  const dataset = whole.schema ? await readDataset(selection, test) : whole;
  const division: Division = { asked: sizes, twins: groups ? repeats : 0 };
  return {
    dataset,
    division,
    test: pick(dataset, test),
    train: pick(dataset, train),
    search: pick(dataset, search),
  };
}

/** The training rows and then the held-out ones, in LIBSVM's format, with classes numbered from 0 and gaps filled. */
export async function exportRows({
  selection,
  sizes,
  card,
}: {
  selection: Selection;
  sizes: Sizes;
  card: ModelCard;
}): Promise<NamedBlob> {
  const { dataset, train, test } = await divide(selection, sizes);
  const labels = selection.choices.task === "classification" ? classesIn(dataset) : undefined;
  const number = (label: Label) => labels?.indexOf(label) ?? Number(label);
  const { fill = [] } = (await readModel(card.files)).toJSON() as { fill?: number[] };
  const filled = ({ X, y }: Rows) =>
    sparseMatrix(y.length, card.columns, (row, add) =>
      visitRow(X, row, (column, value) => add(column, Number.isNaN(value) ? fill[column] : value)),
    );
  return {
    name: rowsFileName(selection),
    blob: new Blob([train, test].map((rows) => writeLibsvm(filled(rows), rows.y.map(number)))),
  };
}
