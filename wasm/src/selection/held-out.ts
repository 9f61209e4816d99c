import { SvmError } from "../common/errors.ts";
import type { Progress } from "../common/types.ts";
import type { Outcome, PredictorOutput } from "../engine/native.ts";
import { runJob } from "../jobs/dispatch.ts";
import { progressMeter } from "../jobs/progress.ts";
import { decideByScores } from "../prediction/answers.ts";
import { evaluateRows } from "../prediction/evaluate.ts";
import type { Dataset } from "../training/estimator.ts";
import { explainFailure } from "../training/failures.ts";
import { encoded, leaveOut, solverData } from "../training/prepare.ts";
import { foldSpec, specOf } from "../training/spec.ts";
import { trainPath } from "../training/train.ts";
import { checkDefaultTube } from "../training/tube.ts";
import { type Cell, groupedBy, paths } from "./cells.ts";
import type { Plan } from "./plan.ts";
import { ofNovelty, predictWith } from "./predictions.ts";
import type { HeldOut } from "./scoring.ts";

export interface Trial {
  readonly cells: readonly Cell[];
  readonly withClassScores: boolean;
  /** Hears each cell's predictions fold by fold, or why its first failing fold failed, as soon as that is known. */
  onCell(cell: Cell, outcome: HeldOut[] | SvmError): void;
  readonly onProgress: ((progress: Progress) => void) | undefined;
}

type Recorder = (cell: Cell, fold: number, outcome: HeldOut | SvmError) => void;

/** The solver evaluates the held-out rows itself, and no model is made. */
async function predictInSolver(
  { dataset, truth, settings, folds }: Plan,
  trial: Trial,
  record: Recorder,
): Promise<void> {
  const { classes, tagSets } = dataset;
  const want = classes && (trial.withClassScores || tagSets) ? "classScores" : "predictions";
  function read({ failure, heldOut }: Outcome, cell: Cell): HeldOut | SvmError {
    if (failure || !heldOut?.every(Number.isFinite))
      return explainFailure(failure ?? { code: "overflow", pair: 0 }, dataset, cell.settings);
    if (!classes || want === "predictions")
      return truth.classes && !classes ? ofNovelty(heldOut) : { predicted: heldOut };
    const predicted = decideByScores(heldOut, { classes, multilabel: tagSets && true });
    return { predicted, classScores: trial.withClassScores ? heldOut : undefined };
  }

  // Texts, and a kernel function on scaled or filled rows, give each fold a matrix of its own. Otherwise, one job serves all.
  const apart =
    dataset.texts || (typeof settings.kernel === "function" && (settings.scaling || dataset.hasGaps));
  const batches = groupedBy(paths(trial.cells), ([{ settings }]) => JSON.stringify(settings.text)).flatMap(
    (own) => (apart ? folds.map((_, fold) => [fold]) : [[...folds.keys()]]).map((batch) => ({ own, batch })),
  );
  const report = progressMeter(
    batches.map(() => 1),
    trial.onProgress,
  );
  for (const [number, { own, batch }] of batches.entries()) {
    const part = apart ? await encoded(leaveOut(dataset, folds[batch[0]]), own[0][0].settings) : dataset;
    const { data } = await solverData(part, settings);
    const units = own.flatMap((path) => {
      const spec = specOf(
        { ...dataset, classWeight: path[0].classWeight },
        path.map((cell) => cell.settings),
      );
      const cost = dataset.estimator.cost(part.X, spec) * path.length;
      return batch.map((fold) => ({
        spec: foldSpec(spec, part.X.rows, folds[fold], want),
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
    if (!dataset.texts) dataset.X = part.X;
  }
}

/** The dataset without one fold, and without any class that goes with it. Also the old number of each class. */
function trainingPart({ dataset, folds, settings }: Plan, fold: number): { part: Dataset; kept: number[] } {
  const part = leaveOut(dataset, folds[fold]);
  const { targets, sampleWeight, classes = [], tagSets } = part;
  if (tagSets || !targets) return { part, kept: [...classes.keys()] };
  const kept = [...new Set(targets?.filter((_, row) => sampleWeight?.[row]))].sort((a, b) => a - b);
  if (kept.length < 2) throw explainFailure({ code: "single-class", pair: 0 }, dataset, settings);
  const numbers = classes.map((_, old) => kept.indexOf(old));
  const renumbered = {
    targets: targets?.map((old) => numbers[old] ?? -1),
    classes: kept.map((old) => classes[old]),
  };
  return { part: { ...part, ...renumbered }, kept };
}

/** Probabilities or cut-offs decide the labels, so each fold needs whole models, calibrated on folds of their own. */
async function predictCalibrated(plan: Plan, trial: Trial, record: Recorder): Promise<void> {
  const runs = paths(trial.cells).flatMap((path) =>
    plan.folds.map(({ test: rows }, fold) => ({ path, rows, fold })),
  );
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
        async onModel(step, model) {
          const evaluate = (output: PredictorOutput) =>
            evaluateRows(model, weighted.texts?.strings ?? weighted.X, rows, output, plan.settings.signal);
          record(path[step], fold, await predictWith(model, evaluate, kept, plan.dataset.classes));
        },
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
  const { probability, threshold, reject, falseAlarms } = settings;
  const predict = probability || threshold || reject || falseAlarms ? predictCalibrated : predictInSolver;
  return predict(plan, trial, record);
}
