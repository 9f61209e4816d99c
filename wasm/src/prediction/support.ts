import type { KernelOption } from "../common/types.ts";
import type { Matrix } from "../engine/native.ts";
import { rowsWhere, selectRows } from "../input/rows.ts";
import { type Machine, type ModelData, supportCount } from "./model-data.ts";

/** The rows that some machines use, ascending, and the machines with their support as places in that list. */
export function renumberSupport<Terms extends { readonly support: Int32Array }>(
  machines: readonly Terms[],
  rows: number,
): { support: Int32Array; machines: Terms[] } {
  const place = new Int32Array(rows);
  for (const { support } of machines) for (let s = 0; s < support.length; s++) place[support[s]] = 1;
  const support = rowsWhere(rows, (row) => place[row] === 1);
  for (let s = 0; s < support.length; s++) place[support[s]] = s;
  const renumber = (machine: Terms): Terms => {
    const places = machine.support.slice();
    for (let s = 0; s < places.length; s++) places[s] = place[places[s]];
    return { ...machine, support: places };
  };
  return { support, machines: machines.map(renumber) };
}

/** Keeps the rows of X that the machines use, and renumbers each machine's support to match. */
export function gatherSupport(
  machines: readonly Machine[],
  X: Matrix,
  rows: number,
  kernel: KernelOption,
): Pick<ModelData, "machines" | "supportVectors"> & { support: Int32Array } {
  const used = renumberSupport(machines, rows);
  return { ...used, supportVectors: selectRows(X, kernel === "precomputed" ? [] : used.support) };
}

/** The two-class model that is pair number `pair`, between the classes numbered a < b. */
export function pairData(data: ModelData, pair: number, a: number, b: number): ModelData {
  const { training, params } = data;
  const machine = data.machines[pair];
  const { support, ...gathered } = gatherSupport(
    [machine],
    data.supportVectors,
    supportCount(data),
    params.kernel,
  );
  return {
    ...data,
    ...gathered,
    classes: data.classes?.filter((_, number) => number === a || number === b),
    params: machine.C === undefined ? params : { ...params, C: machine.C },
    training: training && { rows: training.rows, support: support.map((s) => training.support[s]) },
    sigmoids: data.sigmoidsByClass ? undefined : data.sigmoids?.slice(2 * pair, 2 * pair + 2),
    sigmoidsByClass: undefined,
    rejectBelow: undefined,
    classWeights: data.classWeights?.filter((_, number) => number === a || number === b),
  };
}
