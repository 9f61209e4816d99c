import { checkLimit, limits } from "../common/limits.ts";
import { checkOptions, invalidOption } from "../input/options.ts";
import { isList } from "../input/values.ts";
import { readClassWeight } from "../training/dataset.ts";
import type { Settings } from "../training/settings.ts";
import type { Cell } from "./cells.ts";
import type { Call } from "./plan.ts";

/** The options that a grid can vary, besides an estimator's own parameters. */
const SEARCHABLE = ["gamma", "degree", "coef0", "kernel", "scaling", "classWeight", "tol", "text"];

export type AnyGrid = Readonly<Record<string, ArrayLike<unknown> | undefined>>;

function checkAxis({ dataset, settings }: Call, name: string, values: ArrayLike<unknown>): void {
  const { kind, rules, parameters } = dataset.estimator;
  if (!isList(values) || !values.length)
    throw invalidOption("grid", `grid.${name} must be an array of values to try.`);
  for (const value of Array.from(values)) checkOptions({ [name]: value }, rules, kind);
  const searchable = [...parameters, ...SEARCHABLE.filter((option) => option in rules)];
  if (!searchable.includes(name))
    throw invalidOption("grid", `A grid cannot vary ${name}, only ${searchable.join(", ")}.`);
  // These kernels change what X means, so they cannot stand beside the others.
  const kernels = [settings.kernel, ...(name === "kernel" ? Array.from(values) : [])];
  if (
    ["kernel", "scaling"].includes(name) &&
    kernels.some((kernel) => kernel === "precomputed" || typeof kernel === "function")
  )
    throw invalidOption("grid", `A grid cannot vary ${name} with a precomputed kernel or a kernel function.`);
}

/** Every combination, with the first name varying slowest. */
export function readGrid(call: Call, grid: AnyGrid): Cell[] {
  let combinations: Partial<Settings>[] = [{}];
  for (const [name, values] of Object.entries(grid)) {
    if (values === undefined) continue;
    checkAxis(call, name, values);
    checkLimit(
      combinations.length * values.length,
      limits.gridCells,
      "cells in the grid",
      "Search coarsely, then finely.",
    );
    combinations = combinations.flatMap((params) =>
      Array.from(values, (value) => ({ ...params, [name]: value })),
    );
  }
  return combinations.map((params) => {
    const set = Object.fromEntries(Object.entries(params).filter(([, value]) => value !== undefined));
    const settings = { ...call.settings, ...set, given: [...call.settings.given, ...Object.keys(set)] };
    if (!params.classWeight) return { params, settings, classWeight: call.dataset.classWeight };
    const classWeight = readClassWeight(params.classWeight, call.dataset.classes ?? []);
    if (classWeight instanceof Map && [...classWeight.values()].includes(0))
      throw invalidOption(
        "grid",
        "A classWeight in a grid cannot be 0, since every cell must have the same classes.",
      );
    return { params, settings, classWeight };
  });
}
