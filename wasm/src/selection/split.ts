import { atOnce } from "../common/steps.ts";
import type { FlatMatrix, Label, MatrixInput, SparseMatrix } from "../common/types.ts";
import * as v from "../common/validators.ts";
import { holdsTexts, readTexts } from "../features/input.ts";
import { readMatrix } from "../input/matrix.ts";
import { BOOLEAN, checkOptions, invalidOption, type Rules, SEED } from "../input/options.ts";
import { plainRows, rowsFrom, rowsWhere, selectRows } from "../input/rows.ts";
import { checkLabels, checkTags, compareLabels, holdsTags, numberLabels } from "../input/targets.ts";
import { isList } from "../input/values.ts";
import { readGroups } from "../training/folding.ts";
import { placeGroups, shuffledClasses } from "../training/folds.ts";

export interface SplitOptions {
  /** A share of the rows, rounded up, or else their number. @default 0.25 */
  testSize?: number | undefined;
  /** Seeds the shuffle. @default 0 */
  seed?: number | undefined;
  /** Keeps each class's share the same in both parts. By default it does unless y holds fractions, or numbers that mostly differ.
   * Where many numbers, or sets of tags, occur only once, the rare ones are drawn from as one class. */
  stratify?: boolean | undefined;
  /** `false` tests the last rows, as for a series in time. @default true */
  shuffle?: boolean | undefined;
  /** A key for each row. Rows with one key stay on one side, so `testSize` is met only roughly. */
  groups?: ArrayLike<Label> | undefined;
}

export interface SplitPart<
  Input extends MatrixInput | readonly string[],
  L extends Label | readonly Label[],
> {
  /** A copy, in the form that was given. */
  X: Input extends readonly string[]
    ? string[]
    : Input extends SparseMatrix
      ? SparseMatrix
      : Input extends FlatMatrix
        ? FlatMatrix
        : number[][];
  y: L[];
  /** The number of each row in the whole, ascending. */
  rows: number[];
}

const isTestSize = (size: number): boolean => size > 0 && (size < 1 || Number.isInteger(size));
const RULES: Rules = {
  testSize: [v.number(isTestSize), "a share between 0 and 1, or a number of rows"],
  seed: SEED,
  stratify: BOOLEAN,
  shuffle: BOOLEAN,
  groups: [v.custom(isList), "an array with a key for each row"],
};

function looksLikeClasses(labels: Label[]): boolean {
  return (
    typeof labels[0] !== "number" ||
    (labels.every(Number.isInteger) && new Set(labels).size <= (labels.length + 1) / 2)
  );
}

/** More values than this that occur once are a long tail, and not a few rare classes. */
const MOST_LONE_CLASSES = 2;
/** A quarter of a smaller class is too far from any whole number of rows. */
const LEAST_STRATUM = 10;

/** Joins the small classes of a long tail. Apart, each would keep its one row for training, and the tail would go untested. */
function poolTail(classOf: Float64Array): Float64Array {
  const sizes = new Int32Array(classOf.length);
  for (const number of classOf) sizes[number]++;
  if (sizes.filter((size) => size === 1).length <= MOST_LONE_CLASSES) return classOf;
  const pool = sizes.indexOf(1);
  return classOf.map((number) => (sizes[number] < LEAST_STRATUM ? pool : number));
}

/** How many of each class to test: its share rounded down, and then the rest by largest remainder. */
function quotas(sizes: number[], rows: number, testRows: number): number[] {
  const counts = sizes.map((size) => Math.floor((size * testRows) / rows));
  const remainder = (group: number): number => (sizes[group] * testRows) / rows - counts[group];
  for (let left = testRows - counts.reduce((sum, count) => sum + count); left > 0; ) {
    const order = [...sizes.keys()].sort((a, b) => remainder(b) - remainder(a));
    // A class gives up its last training row only when no other can make up the number.
    const willing = order.filter((group) => counts[group] + 1 < sizes[group]);
    const able = willing.length ? willing : order.filter((group) => counts[group] < sizes[group]);
    for (const group of able.slice(0, left)) counts[group]++;
    left -= able.length;
  }
  return counts;
}

/** 1 for each row to test, and 0 for each to train on. */
function chooseTests(
  labels: Label[],
  areTags: boolean,
  testRows: number,
  { seed = 0, stratify, shuffle, groups }: SplitOptions,
): ArrayLike<number> {
  const rows = labels.length;
  if (shuffle === false) {
    if (stratify || groups)
      throw invalidOption(
        "shuffle",
        "shuffle: false tests the last rows, so it does not go with stratify or groups.",
      );
    return labels.map((_, row) => Number(row >= rows - testRows));
  }
  const strata = (stratify ?? looksLikeClasses(labels)) ? numberLabels(labels).numbers : undefined;
  const mayHaveTail = areTags || (typeof labels[0] === "number" && !stratify);
  const classOf = strata && mayHaveTail ? poolTail(strata) : strata;
  if (groups) {
    const numbers = readGroups(groups, rows, "groups").groups;
    const sides = atOnce(
      placeGroups(numbers, { rows, classOf }, [1 - testRows / rows, testRows / rows], seed),
    );
    return numbers.map((group) => sides[group]);
  }
  const [classes, inTest] = [atOnce(shuffledClasses(rowsFrom(0, rows), classOf, seed)), new Uint8Array(rows)];
  const sizes = classes.map((members) => members.length);
  for (const [at, count] of quotas(sizes, rows, testRows).entries())
    for (const row of classes[at].slice(0, count)) inTest[row] = 1;
  return inTest;
}

/** How many rows X has, and a function that copies some of them in the form that was given. */
function openRows(X: MatrixInput | readonly string[]): [rows: number, copy: (rows: number[]) => unknown] {
  if (holdsTexts(X)) {
    const texts = readTexts(X);
    return [texts.length, (rows) => rows.map((row) => texts[row])];
  }
  // Gaps stay gaps, for a fit to fill.
  const matrix = readMatrix(X, () => NaN);
  function copy(rows: number[]): unknown {
    const { values: data, columns, indptr, indices } = selectRows(matrix, rows);
    return Array.isArray(X)
      ? plainRows(data, rows.length, columns)
      : { ...(indptr && { indptr, indices }), data, columns };
  }
  return [matrix.rows, copy];
}

/**
 * Sets some rows aside for testing, chosen at random within each class.
 * @example
 * const { train, test } = trainTestSplit(X, y, { testSize: 0.2, seed: 1 });
 * const accuracy = (await SVC.fit(train.X, train.y)).score(test.X, test.y);
 */
export function trainTestSplit<
  Input extends MatrixInput | readonly string[],
  L extends Label | readonly Label[],
>(
  X: Input,
  y: ArrayLike<L>,
  options?: SplitOptions,
): { train: SplitPart<Input, L>; test: SplitPart<Input, L> } {
  const { testSize = 0.25, ...choice } = checkOptions<SplitOptions>(options, RULES, "trainTestSplit");
  const [count, copy] = openRows(X);
  const tags = holdsTags(y) ? checkTags(y, count).map((own) => [...own]) : undefined;
  // Each different set of tags is a class.
  const labels =
    tags?.map((own) => JSON.stringify(own.toSorted(compareLabels))) ?? Array.from(checkLabels(y, count));
  // 0.07 × 100 is a hair over 7.
  const testRows = testSize < 1 ? Math.ceil(testSize * count * (1 - 1e-12)) : testSize;
  if (testRows >= count)
    throw invalidOption("testSize", `testSize ${testSize} leaves none of the ${count} rows for training.`);
  const inTest = chooseTests(labels, tags !== undefined, testRows, choice);
  const [train, test] = [0, 1].map((side) => {
    const rows = Array.from(rowsWhere(count, (row) => inTest[row] === side));
    return { X: copy(rows), y: rows.map((row) => (tags ?? labels)[row]), rows } as SplitPart<Input, L>;
  });
  return { train, test };
}
