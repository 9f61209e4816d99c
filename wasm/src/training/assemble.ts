import { isLinear } from "../common/kinds.ts";
import type { Params } from "../common/types.ts";
import { BATCH_ENTRIES, type FittedMachine, unpack } from "../engine/batches.ts";
import type { Floats, MachineBatch, Matrix } from "../engine/native.ts";
import { nextTurn } from "../engine/slices.ts";
import { planSelection, rowsWhere } from "../input/rows.ts";
import { type Machine, type ModelData, summedWeights } from "../prediction/model-data.ts";
import type { Dataset } from "./estimator.ts";
import { ruleOption } from "./rules.ts";
import type { Settings } from "./settings.ts";

/** What a fit learnt besides its machines. */
export interface Learnt extends Pick<ModelData, "scaling" | "origin" | "fill" | "oneVsRest"> {
  readonly gamma: number;
  /** Whether a time limit cut the calibration short, which the summary then shows. */
  readonly foldTimedOut: boolean;
}

function paramsOf(
  { estimator, classWeight }: Dataset,
  settings: Settings,
  gamma: number,
  only: FittedMachine | undefined,
): Params {
  const { kernel, degree, coef0, tol, scaling, missing, probability, seed } = settings;
  const rule = ruleOption(settings);
  const own = estimator.parameters.filter((name) => settings[name] !== undefined);
  return {
    kernel,
    gamma,
    degree,
    coef0,
    tol,
    ...(only && estimator.found?.(only)),
    ...Object.fromEntries(own.map((name) => [name, settings[name]])),
    ...(scaling && { scaling }),
    ...(missing && { missing }),
    ...(classWeight && {
      classWeight: classWeight === "balanced" ? classWeight : Object.fromEntries(classWeight),
    }),
    ...(probability && { probability }),
    ...(rule && { [rule]: settings[rule] }),
    ...((probability || rule) && { seed }),
  };
}

/** JSON has no −0, and a saved model must be the same to the bit. */
function dropSignOfZero(weights: Floats): void {
  for (let column = 0; column < weights.length; column++) weights[column] += 0;
}

function machineOf(fitted: FittedMachine, { estimator }: Dataset, timedOut: boolean): Machine {
  const { support, coef, weights, normSquared } = fitted;
  const { status, iterations, violation, dualObjective, primalObjective } = fitted;
  if (weights) dropSignOfZero(weights);
  return {
    support,
    coef,
    intercept: fitted.intercept + 0,
    weights,
    normSquared,
    C: estimator.found?.(fitted).C,
    summary: {
      status: timedOut ? "time-limit" : status,
      iterations,
      violation,
      dualObjective,
      primalObjective,
    },
  };
}

/** The rows that some machines use, ascending, and the machines with their support as places in that list. */
function renumberSupport(batches: readonly MachineBatch[], rows: number): [Int32Array, MachineBatch[]] {
  const place = new Int32Array(rows);
  for (const { support } of batches) for (let s = 0; s < support.length; s++) place[support[s]] = 1;
  const used = rowsWhere(rows, (row) => place[row] === 1);
  for (let s = 0; s < used.length; s++) place[used[s]] = s;
  const renumber = (batch: MachineBatch): MachineBatch => {
    const support = batch.support.slice();
    for (let s = 0; s < support.length; s++) support[s] = place[support[s]];
    return { ...batch, support };
  };
  return [used, batches.map(renumber)];
}

async function selectInTurns(X: Matrix, rows: ArrayLike<number>, fill?: Float64Array): Promise<Matrix> {
  const { selection, copy } = planSelection(X, rows, fill);
  const batch = Math.ceil((BATCH_ENTRIES * rows.length) / (1 + selection.values.length));
  for (let from = 0; from < rows.length; from += batch) {
    await nextTurn();
    copy(from, Math.min(rows.length, from + batch));
  }
  return selection;
}

/** The model that the solver's machines make. */
export async function assemble(
  dataset: Dataset,
  settings: Settings,
  { gamma, scaling, origin, fill, oneVsRest, foldTimedOut }: Learnt,
  batches: readonly MachineBatch[],
): Promise<ModelData> {
  const { estimator, X, classes } = dataset;
  const [support, renumbered] = renumberSupport(batches, X.rows);
  const machines: Machine[] = [];
  let [needsDouble, last] = [false, undefined as FittedMachine | undefined];
  for (const batch of renumbered) {
    await nextTurn();
    for (last of unpack(batch)) {
      const machine = machineOf(last, dataset, foldTimedOut);
      if (last.summed) summedWeights.set(machine, last.summed);
      machines.push(machine);
      needsDouble ||= last.needsDouble;
    }
  }
  // A model with no rows shows no trace of the form that they came in.
  const rows = isLinear(estimator.kind) ? { rows: 0, columns: X.columns, values: new Float64Array() } : X;
  return {
    kind: estimator.kind,
    classes,
    columns: X.columns,
    params: paramsOf(dataset, settings, gamma, machines.length === 1 ? last : undefined),
    fill,
    scaling,
    origin,
    needsDouble,
    training: { rows: X.rows, support },
    oneVsRest: oneVsRest || undefined,
    multilabel: dataset.tagSets && true,
    schema: dataset.schema,
    supportVectors: await selectInTurns(rows, settings.kernel === "precomputed" ? [] : support, fill),
    machines,
  };
}
