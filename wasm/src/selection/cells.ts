import type { Dataset } from "../training/estimator.ts";
import type { Settings } from "../training/settings.ts";

/** One combination of options to be tried on every fold. */
export interface Cell {
  /** The options that a grid varies. */
  readonly params: Partial<Settings>;
  readonly settings: Settings;
  readonly classWeight: Dataset["classWeight"];
}

export function groupedBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item, number: number) => string,
): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const [number, item] of items.entries()) {
    const key = keyOf(item, number);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** Groups the cells that can share kernel values, each group along ascending C, and the slowest group first. */
export function paths(cells: readonly Cell[]): Cell[][] {
  const groups = groupedBy(cells, (cell, number) => {
    const { C: _C, nu: _nu, epsilon: _epsilon, classWeight: _classWeight, ...shared } = cell.params;
    const weights = typeof cell.classWeight === "object" ? [...cell.classWeight] : cell.classWeight;
    // Under a limit, what a cell reaches would depend on where its neighbour left off.
    const limited = Math.min(cell.settings.maxIterations, cell.settings.timeLimitMs) < Infinity;
    return JSON.stringify(limited ? number : [shared, weights]);
  });
  const easyFirst = ({ settings: a }: Cell, { settings: b }: Cell): number =>
    a.C - b.C || b.nu - a.nu || b.epsilon - a.epsilon;
  const gammaOf = ([{ settings }]: Cell[]): number => Number(settings.gamma) || 0;
  return groups.map((path) => path.sort(easyFirst)).sort((a, b) => gammaOf(b) - gammaOf(a));
}
