/** Dividing rows into folds. */

import type { Steps } from "../common/steps.ts";
import { invalidOption } from "../input/options.ts";
import { rowsFrom, rowsWhere } from "../input/rows.ts";

export const DEFAULT_FOLDS = 5;

/** The rows that a model is tried on, ascending, and those that it is fitted on if they are not all the others. */
export interface Fold {
  readonly test: Int32Array;
  readonly train?: Int32Array;
}

/** The option `folds`, checked and copied. Groups are numbered from 0. */
export type Folding =
  | number
  | { readonly groups: Int32Array; readonly count: number; readonly areFolds?: boolean }
  | { readonly forward: number; readonly gap: number }
  | readonly Fold[];

/** What folds are made from. */
export interface Rows {
  readonly rows: number;
  /** The class number of each row, if each fold is to have its share of each class. */
  readonly classOf?: ArrayLike<number>;
  readonly sampleWeight?: Float64Array;
}

/** The numbers 0 … count − 1 in an order that depends only on `seed`. */
export function shuffled(count: number, seed: number): Int32Array {
  // A counter put through an integer hash. Both halves of the seed count.
  const mix = (bits: number): number => {
    const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
  const key = mix(mix(seed / 2 ** 32) + seed + 1);
  const order = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const j = Math.floor((mix(key + Math.imul(i, 0x9e3779b9)) / 2 ** 32) * (i + 1));
    order[i] = order[j];
    order[j] = i;
  }
  return order;
}

/** A few milliseconds of work at random places. */
export const ROWS_PER_TURN = 2 ** 16;

/** `rows` shuffled, then grouped by class. What the classes are called plays no part. */
export function* shuffledClasses(
  rows: Int32Array,
  classOf: ArrayLike<unknown> | undefined,
  seed: number,
): Steps<number[][]> {
  const order = shuffled(rows.length, seed);
  const groups = new Map<unknown, number[]>();
  for (let i = 0; i < order.length; i++) {
    if (i % ROWS_PER_TURN === 0) yield 0;
    const row = rows[order[i]];
    if (!groups.get(classOf?.[row])?.push(row)) groups.set(classOf?.[row], [row]);
  }
  return [...groups.values()];
}

/** The folds that have rows, given the fold of each row or −1. */
function foldsOf(foldOf: Int32Array, count: number): Fold[] {
  const sizes = new Int32Array(count);
  for (let row = 0; row < foldOf.length; row++) if (foldOf[row] >= 0) sizes[foldOf[row]]++;
  const tests = Array.from(sizes, (size) => new Int32Array(size));
  for (let row = foldOf.length - 1; row >= 0; row--)
    if (foldOf[row] >= 0) tests[foldOf[row]][--sizes[foldOf[row]]] = row;
  return tests.filter(({ length }) => length).map((test) => ({ test }));
}

/** Deals rows out like cards, class after class, so that folds differ by at most one row overall and in each class. */
function* dealtFolds(
  { rows, classOf, sampleWeight }: Rows,
  count: number,
  seed: number,
  leastRows: number,
): Steps<Fold[]> {
  const foldOf = new Int32Array(rows).fill(-1);
  let dealt = 0;
  // Rows without weight are dealt last, so that the others fall as they would without them.
  for (const counts of [true, false]) {
    const some = rowsWhere(rows, (row) => (sampleWeight?.[row] !== 0) === counts);
    for (const group of yield* shuffledClasses(some, classOf, seed))
      for (let i = 0; i < group.length && group.length >= leastRows; i++) foldOf[group[i]] = dealt++ % count;
    yield 0;
  }
  return foldsOf(foldOf, count);
}

/**
 * The part that each group of rows goes to, so that each part gets its `share` of each class. The groups that hold
 * most of a class go first, and each goes where it adds least to Σ (part's share of a class)² / share.
 */
export function* placeGroups(
  groups: Int32Array,
  { classOf, sampleWeight }: Rows,
  shares: readonly number[],
  seed: number,
): Steps<Int32Array> {
  // Each group's rows in each class, and in the class 0 that holds them all.
  const [members, totals] = [[] as Map<number, number>[], [0]];
  for (let row = 0; row < groups.length; row++) {
    if (row % ROWS_PER_TURN === 0) yield 0;
    members[groups[row]] ??= new Map([[0, 0]]);
    if (sampleWeight?.[row] === 0) continue;
    for (const c of classOf ? [0, classOf[row] + 1] : [0]) {
      members[groups[row]].set(c, (members[groups[row]].get(c) ?? 0) + 1);
      totals[c] = (totals[c] ?? 0) + 1;
    }
  }
  const holdings = members.map((own) => Array.from(own, ([c, rows]) => [c, rows / totals[c]]));
  // Within a factor of two the order is random, so that each seed gives other parts.
  const ranks = holdings.map((own) =>
    Math.clz32(1 / own.reduce((most, [, share]) => Math.max(most, share), 2 ** -31)),
  );
  const order = shuffled(members.length, seed).sort((a, b) => ranks[b] - ranks[a]);
  const [held, partOf] = [shares.map(() => new Float64Array(totals.length)), new Int32Array(members.length)];
  // A part that lacks one of two classes can be neither fitted nor scored, which outweighs any share.
  const need = totals.length > 3 ? 0 : 1 / Math.min(...shares);
  for (const [at, group] of order.entries()) {
    if (at % 1024 === 0) yield 0;
    const own = holdings[group];
    const fullness = held.map((part, p) => (part[0] + own[0][1] / 2) / shares[p]);
    const costOf = (part: Float64Array, p: number): number =>
      own.reduce(
        (sum, [c, share]) => sum + (share * (part[c] + share / 2)) / shares[p] - (part[c] ? 0 : need),
        0,
      );
    // Small classes would otherwise all go to the largest part.
    const costs = held.map((part, p) =>
      fullness[p] > Math.max(1, Math.min(...fullness)) ? Infinity : costOf(part, p),
    );
    partOf[group] = costs.indexOf(Math.min(...costs));
    for (const [c, share] of own) held[partOf[group]][c] += share;
  }
  // Large groups may leave a part empty. It then takes a group from the part that has most.
  const sizes = shares.map((_, part) => partOf.filter((own) => own === part).length);
  for (const part of sizes.keys()) {
    const fullest = sizes.indexOf(Math.max(...sizes));
    if (sizes[part] > 0 || sizes[fullest] < 2) continue;
    partOf[order.findLast((group) => partOf[group] === fullest) as number] = part;
    sizes[fullest]--;
  }
  return partOf;
}

/** As scikit-learn's `TimeSeriesSplit`: runs of one length end the rows that have weight, and the first run is longer. */
function forwardFolds({ rows, sampleWeight }: Rows, count: number, gap: number): Fold[] {
  const counted = rowsWhere(rows, (row) => sampleWeight?.[row] !== 0);
  const size = Math.floor(counted.length / (count + 1));
  const startOf = (fold: number): number => counted[counted.length - (count - fold) * size] ?? rows;
  if (!size || startOf(0) - gap <= counted[0]) {
    const reason = `${count} forward folds with a gap of ${gap} leave none of ${counted.length} rows to train the first on.`;
    throw invalidOption("folds", reason, { remedy: "Use fewer folds, or a smaller gap." });
  }
  const all = rowsFrom(0, rows);
  return Array.from({ length: count }, (_, fold) => ({
    test: all.slice(startOf(fold), startOf(fold + 1)),
    train: all.subarray(0, startOf(fold) - gap),
  }));
}

/** Where folds are dealt, a class of fewer than `leastRows` rows is in none. */
export function* makeFolds(
  rows: Rows,
  folding: Folding,
  seed: number,
  leastRows = 0,
): Steps<readonly Fold[]> {
  if (typeof folding === "number") return yield* dealtFolds(rows, folding, seed, leastRows);
  if ("length" in folding) return folding;
  if ("forward" in folding) return forwardFolds(rows, folding.forward, folding.gap);
  const { groups, count, areFolds } = folding;
  const partOf = areFolds ? undefined : yield* placeGroups(groups, rows, Array(count).fill(1 / count), seed);
  return foldsOf(partOf ? groups.map((group) => partOf[group]) : groups, count);
}

/** The weight of each row in a fold's fit. */
export function weightsIn(
  { test, train }: Fold,
  rows: number,
  sampleWeight: Float64Array | undefined,
): Float64Array {
  if (!train) {
    const weights = sampleWeight?.slice() ?? new Float64Array(rows).fill(1);
    for (let at = 0; at < test.length; at++) weights[test[at]] = 0;
    return weights;
  }
  const weights = new Float64Array(rows);
  for (let at = 0; at < train.length; at++) weights[train[at]] += sampleWeight?.[train[at]] ?? 1;
  return weights;
}
