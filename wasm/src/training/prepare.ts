import { allocate } from "../common/limits.ts";
import type { KernelFunction } from "../common/types.ts";
import type { FitResult } from "../engine/fit.ts";
import type { Matrix, Scaling } from "../engine/native.ts";
import { nextTurn } from "../engine/slices.ts";
import { invalidOption } from "../input/options.ts";
import { filled } from "../input/rows.ts";
import { runJob } from "../jobs/dispatch.ts";
import { callKernel, kernelRows } from "../prediction/kernel-function.ts";
import type { Dataset } from "./estimator.ts";
import { type Fold, weightsIn } from "./folds.ts";
import { DEFAULTS, type Settings } from "./settings.ts";
import { specOf } from "./spec.ts";

/** Kernel values worked out between looks at the clock. */
const BATCH = 64;

/** The dataset without one fold. Its rows keep their numbers. */
export const leaveOut = (dataset: Dataset, fold: Fold): Dataset => ({
  ...dataset,
  sampleWeight: weightsIn(fold, dataset.X.rows, dataset.sampleWeight),
});

/** The dataset with its X, which texts get by the vocabulary of the rows that have weight. */
export const encoded = (dataset: Dataset, settings: Settings) =>
  dataset.texts?.encode(dataset, settings) ?? dataset;

/** What a fit with a built-in kernel would learn before it starts, such as `fill`, `scaling` and `gamma`. */
export async function learnUnits(dataset: Dataset, settings: Settings): Promise<FitResult> {
  const spec = { ...specOf(dataset, [{ ...settings, kernel: "rbf" }]), pairs: new Int32Array() };
  let learnt: FitResult | undefined;
  await runJob({
    binary: dataset.estimator.binary,
    data: dataset,
    units: [{ spec, cost: 1 }],
    settings: { ...DEFAULTS, workers: 0, signal: settings.signal },
    onResult: (_, result) => {
      learnt = result;
    },
  });
  return learnt as FitResult;
}

async function gramMatrix(
  kernel: KernelFunction,
  rows: Float64Array[],
  signal: AbortSignal | undefined,
): Promise<Matrix> {
  const size = rows.length;
  const values = allocate(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const turn = j % BATCH ? undefined : nextTurn();
      if (turn) await turn.then(() => signal?.throwIfAborted());
      values[i * size + j] = values[j * size + i] = callKernel(kernel, rows[i], rows[j]);
    }
    // Only half of the matrix is worked out, so one mirrored value in each row stands guard for the rest.
    const j = i >> 1;
    const [below, above] = [values[i * size + j], callKernel(kernel, rows[j], rows[i])];
    if (
      Math.abs(below - above) >
      1e-6 * (Math.abs(below) + Math.abs(values[i * size + i]) + Math.abs(values[j * size + j]))
    )
      throw invalidOption(
        "kernel",
        `The kernel function must be symmetric, but rows ${i} and ${j} give ${below} and ${above}.`,
      );
  }
  return { rows: size, columns: size, values };
}

/** The matrix that the solver gets: X itself, or the values of a kernel function, with the fill and scaling behind it. */
export async function solverData(
  dataset: Dataset,
  settings: Settings,
): Promise<{ data: { X: Matrix }; scaling?: Scaling; fill?: Float64Array }> {
  const { kernel, signal } = settings;
  if (typeof kernel !== "function") return { data: dataset };
  const { scaling, fill }: Partial<FitResult> =
    settings.scaling || settings.missing ? await learnUnits(dataset, settings) : {};
  const rows = kernelRows(filled(dataset.X, fill), scaling);
  return { data: { X: await gramMatrix(kernel, rows, signal) }, scaling, fill };
}
