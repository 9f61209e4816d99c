import { SvmError } from "../common/errors.ts";
import { allocate } from "../common/limits.ts";
import type { Progress } from "../common/types.ts";
import type { Outcome, PredictorOutput } from "../engine/native.ts";
import { runJob } from "../jobs/dispatch.ts";
import { progressMeter } from "../jobs/progress.ts";
import { evaluateRows } from "../prediction/evaluate.ts";
import type { ModelData } from "../prediction/model-data.ts";
import type { Dataset } from "../training/dataset.ts";
import { explainFailure } from "../training/failures.ts";
import { solverData } from "../training/prepare.ts";
import { specOf } from "../training/spec.ts";
import { trainPath } from "../training/train.ts";
import { checkDefaultTube } from "../training/tube.ts";
import { type Cell, leaveOut, paths } from "./cells.ts";
import type { Plan } from "./plan.ts";
import type { HeldOut } from "./scoring.ts";

export interface Trial {
  readonly cells: readonly Cell[];
  readonly withClassScores: boolean;
  /** Hears each cell's predictions fold by fold, or why its first failing fold failed, as soon as that is known. */
  onCell(cell: Cell, outcome: HeldOut[] | SvmError): void;
  readonly onProgress: ((progress: Progress) => void) | undefined;
}

type Recorder = (cell: Cell, fold: number, outcome: HeldOut | SvmError) => void;

/** The scores with the class of each row: the first with the largest. */
function decide(classScores: Float64Array, classCount: number): HeldOut {
  const predicted = new Float64Array(classScores.length / classCount).map((_, row) => {
    let best = 0;
    for (let c = 1; c < classCount; c++)
      if (classScores[row * classCount + c] > classScores[row * classCount + best]) best = c;
    return best;
  });
  return { predicted, classScores };
}

/** The solver evaluates the held-out rows itself, and no model is made. */
async function predictInSolver(
  { dataset, settings, folds }: Plan,
  trial: Trial,
  record: Recorder,
): Promise<void> {
  const classCount = trial.withClassScores ? dataset.classes?.length : undefined;
  const want = classCount ? ("classScores" as const) : ("predictions" as const);
  function read({ failure, heldOut }: Outcome, cell: Cell): HeldOut | SvmError {
    if (failure || !heldOut?.every(Number.isFinite))
      return explainFailure(failure ?? { code: "overflow", pair: 0 }, dataset, cell.settings);
    return classCount ? decide(heldOut, classCount) : { predicted: heldOut };
  }

  // A kernel function on scaled or filled rows gives each fold a matrix of its own. Otherwise, one job serves all.
  const apart = typeof settings.kernel === "function" && (settings.scaling || dataset.hasGaps);
  const batches = apart ? folds.map((_, fold) => [fold]) : [[...folds.keys()]];
  const report = progressMeter(
    batches.map(() => 1),
    trial.onProgress,
  );
  for (const [number, batch] of batches.entries()) {
    const part = apart ? leaveOut(dataset, folds[batch[0]]) : dataset;
    const { data } = await solverData(part, settings);
    const units = paths(trial.cells).flatMap((path) => {
      const spec = specOf(
        { ...dataset, classWeight: path[0].classWeight },
        path.map((cell) => cell.settings),
      );
      const cost = dataset.estimator.cost(dataset.X, spec) * path.length;
      return batch.map((fold) => ({
        spec: { ...spec, heldOut: { rows: folds[fold], want } },
        cost,
        path,
        fold,
      }));
    });
    await runJob({
      binary: dataset.estimator.binary,
      data,
      units,
      settings: { ...settings, onProgress: (progress) => report(number, progress) },
      limitEachUnit: true,
      onResult(unit, { outcomes }) {
        const { path, fold } = units[unit];
        for (const [step, cell] of path.entries())
          if (!settings.signal?.aborted) record(cell, fold, read(outcomes[step], cell));
      },
    });
    // A worker may have borrowed the rows.
    dataset.X = part.X;
  }
}

/** The dataset without one fold, and without any class that goes with it. Also the old number of each class. */
function trainingPart({ dataset, folds, settings }: Plan, fold: number): { part: Dataset; kept: number[] } {
  const { targets, sampleWeight, classes = [] } = leaveOut(dataset, folds[fold]);
  const kept = [...new Set(targets?.filter((_, row) => sampleWeight?.[row]))].sort((a, b) => a - b);
  if (kept.length < 2) throw explainFailure({ code: "single-class", pair: 0 }, dataset, settings);
  const numbers = classes.map((_, old) => kept.indexOf(old));
  const renumbered = {
    targets: targets?.map((old) => numbers[old] ?? -1),
    classes: kept.map((old) => classes[old]),
  };
  return { part: { ...dataset, sampleWeight, ...renumbered }, kept };
}

/** What a calibrated model says of some rows. The classes that it never saw get zeros. */
async function predictWith(
  model: ModelData,
  { X }: Dataset,
  rows: Int32Array,
  kept: number[],
  { dataset, settings }: Plan,
): Promise<HeldOut> {
  const classCount = dataset.classes?.length ?? 0;
  async function table(output: PredictorOutput): Promise<Float64Array> {
    const [own, all] = [
      await evaluateRows(model, X, rows, output, settings.signal),
      allocate(rows.length * classCount),
    ];
    for (let row = 0, at = 0; row < rows.length; row++)
      for (const old of kept) all[row * classCount + old] = own[at++];
    return all;
  }
  const probabilities = await table("probabilities");
  return {
    ...decide(model.classWeights ? await table("classScores") : probabilities, classCount),
    probabilities,
  };
}

/** Probabilities decide the labels, so each fold needs whole models, calibrated on folds of their own. */
async function predictCalibrated(plan: Plan, trial: Trial, record: Recorder): Promise<void> {
  const runs = paths(trial.cells).flatMap((path) => plan.folds.map((rows, fold) => ({ path, rows, fold })));
  const report = progressMeter(
    runs.map(({ path }) => path.length),
    trial.onProgress,
  );
  for (const [number, { path, rows, fold }] of runs.entries()) {
    const { part, kept } = trainingPart(plan, fold);
    const weighted = { ...part, classWeight: path[0].classWeight };
    const onProgress = (progress: Progress) => report(number, progress);
    await trainPath(
      weighted,
      path.map(({ settings }) => ({ ...settings, onProgress })),
      {
        onFailure: (step, error) => record(path[step], fold, error),
        onModel: async (step, model) =>
          record(path[step], fold, await predictWith(model, weighted, rows, kept, plan)),
      },
    );
    plan.dataset.X = weighted.X;
  }
}

/** Fits each cell without each fold, and predicts that fold as the model would. */
export function predictHeldOut(plan: Plan, trial: Trial): Promise<void> {
  const { dataset, folds, settings } = plan;
  checkDefaultTube(dataset, trial.cells[0].settings);
  const found = new Map(trial.cells.map((cell) => [cell, new Map<number, HeldOut | SvmError>()]));
  const record: Recorder = (cell, fold, outcome) => {
    const own = found.get(cell)?.set(fold, outcome);
    if (own?.size !== folds.length) return;
    const outcomes = folds.map((_, number) => own.get(number));
    found.delete(cell);
    trial.onCell(cell, outcomes.find((one) => one instanceof SvmError) ?? (outcomes as HeldOut[]));
  };
  return (settings.probability ? predictCalibrated : predictInSolver)(plan, trial, record);
}
