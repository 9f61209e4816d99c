/** Reading the option `folds`. */
import { show } from "../common/errors.ts";
import type { Folds, Label, Split } from "../common/types.ts";
import { invalidOption } from "../input/options.ts";
import { checkLabels, numberLabels } from "../input/targets.ts";
import { isCount, isList, isObject } from "../input/values.ts";
import { DEFAULT_FOLDS, type Fold, type Folding } from "./folds.ts";

const refusal = (reason: string, row?: number) =>
  invalidOption("folds", `folds ${reason}.`, row === undefined ? {} : { row });

export function isFolds(given: unknown): boolean {
  const isMany = (count: unknown): boolean => isCount(count) && count > 1;
  if (!isObject(given)) return isMany(given) || isList(given);
  const { groups, count = DEFAULT_FOLDS, forward, gap = 0 } = given;
  const allowed = groups ? ["groups", "count"] : ["forward", "gap"];
  const isValid = groups ? isList(groups) && isMany(count) : isCount(forward) && forward > 0 && isCount(gap);
  return isValid && Object.keys(given).every((name) => allowed.includes(name));
}

/** Numbers the groups as they first appear. */
export function readGroups(
  keys: ArrayLike<Label>,
  rows: number,
  option: string,
): { groups: Int32Array; size: number } {
  const { seen, numbers } = numberLabels(checkLabels(keys, rows, undefined, "groups"));
  if (seen.length > 1) return { groups: new Int32Array(numbers), size: seen.length };
  throw invalidOption(option, "groups puts every row in one group, which leaves none to train on.");
}

function readSplit(split: Split, number: number, rows: number): Fold {
  const [train, test] = [split?.train, split?.test].map((list) => {
    if (isList(list) && list.length && Array.from(list).every((row) => isCount(row) && row < rows))
      return Int32Array.from(list);
    throw refusal(
      `needs train and test in entry ${number}, each with some row numbers from 0 to ${rows - 1}`,
    );
  });
  const tested = new Set(test);
  const row = train.find((one) => tested.has(one));
  if (row !== undefined) throw refusal(`has row ${row} on both sides of entry ${number}`, row);
  return { train, test: Int32Array.from(tested).sort() };
}

function readFoldNumbers(given: ArrayLike<number>, rows: number): Folding {
  if (given.length !== rows) throw refusal(`has length ${given.length}, but X has ${rows} rows`);
  const numbers = Array.from(given);
  const row = numbers.findIndex((fold) => !isCount(fold));
  if (row >= 0) throw refusal(`has ${show(numbers[row])} in row ${row}, not a whole number from 0`, row);
  const places = new Map(
    Array.from(Float64Array.from(new Set(numbers)).sort(), (fold, place) => [fold, place]),
  );
  if (places.size < 2) throw refusal("puts every row in one fold, which leaves none to train on");
  return {
    groups: Int32Array.from(numbers, (fold) => places.get(fold) as number),
    count: places.size,
    areFolds: true,
  };
}

export function readFolding(folds: Folds | undefined, rows: number): Folding {
  if (folds === undefined) return DEFAULT_FOLDS;
  if (typeof folds === "number") {
    if (folds > rows) throw refusal(`is ${folds}, but X has only ${rows} rows`);
    return folds;
  }
  if ("forward" in folds) return { forward: folds.forward, gap: folds.gap ?? 0 };
  if ("groups" in folds) {
    const { groups, size } = readGroups(folds.groups, rows, "folds");
    return { groups, count: Math.min(folds.count ?? DEFAULT_FOLDS, size) };
  }
  if (isObject(folds[0]))
    return Array.from(folds as Split[], (split, number) => readSplit(split, number, rows));
  return readFoldNumbers(folds as ArrayLike<number>, rows);
}
