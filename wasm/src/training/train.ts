import type { SvmError } from "../common/errors.ts";
import type { FitResult } from "../engine/fit.ts";
import { preparePrediction } from "../engine/predictors.ts";
import { nextTurn } from "../engine/slices.ts";
import { runJob } from "../jobs/dispatch.ts";
import type { Unit } from "../jobs/job.ts";
import { isWorthSpreading, threadCount } from "../jobs/plan.ts";
import { contests, type ModelData } from "../prediction/model-data.ts";
import { assemble } from "./assemble.ts";
import { Calibration } from "./calibrate.ts";
import type { Dataset } from "./dataset.ts";
import type { Spec } from "./estimator.ts";
import { explainFailure } from "./failures.ts";
import { solverData } from "./prepare.ts";
import type { Settings } from "./settings.ts";
import { readWarmStart, specOf } from "./spec.ts";

/** Splits the machines into runs of about equal cost. Neighbouring pairs share a class, and so kernel values. */
function splitMachines(spec: Spec, cost: number, threads: number): Unit[] {
  if (threads < 2) return [{ spec, cost }];
  const sizes = new Float64Array(spec.classCount);
  for (const target of spec.targets ?? []) sizes[target]++;
  const costs = contests(spec.classCount, spec.oneVsRest).map(([a, b]) =>
    a === undefined ? 1 : (sizes[a] + sizes[b]) ** 2,
  );
  const share = costs.reduce((sum, machineCost) => sum + machineCost) / threads;
  const runs = Array.from({ length: threads }, (): number[] => []);
  let before = 0;
  costs.forEach((machineCost, machine) => {
    runs[Math.floor((before + machineCost / 2) / share)].push(machine);
    before += machineCost;
  });
  return runs
    .filter((run) => run.length)
    .map((run) => ({ spec: { ...spec, pairs: new Int32Array(run) }, cost: cost / threads }));
}

export interface PathListener {
  /** Hears as soon as a step is known to fail. It may throw, to end the fit. */
  onFailure(step: number, error: SvmError): void;
  /** Is given the model of each other step in turn. */
  onModel(step: number, model: ModelData): void | Promise<void>;
}

/** Fits a model for each of some settings that differ only in their penalties. Each starts from the one before. */
export async function trainPath(
  dataset: Dataset,
  path: readonly Settings[],
  listener: PathListener,
): Promise<void> {
  const [settings, spec] = [path[0], specOf(dataset, path)];
  const warmStart = readWarmStart(dataset, spec, settings.warmStart);
  settings.signal?.throwIfAborted();
  const { kind, binary } = dataset.estimator;
  await preparePrediction(kind, binary);
  const { data, scaling, fill } = await solverData(dataset, settings);
  const cost = dataset.estimator.cost(dataset.X, spec) * path.length;
  // Every part works the shared basis out for itself, and a time limit could stop them at different ones.
  const mayDisagree = spec.maxSupportVectors < Infinity && settings.timeLimitMs < Infinity;
  const divisible = spec.classCount > 2 && isWorthSpreading(cost) && !mayDisagree;
  const parts = splitMachines(
    { ...spec, warmStart },
    cost,
    divisible ? await threadCount(data.X, settings.workers) : 1,
  );
  const calibration = settings.probability ? await Calibration.plan(dataset, spec, settings.seed) : undefined;
  const folds = (calibration?.folds ?? []).map(
    (rows): Unit => ({ spec: { ...spec, heldOut: { rows, want: "pairValues" } }, cost }),
  );

  const results: FitResult[] = [];
  const feasibleSteps = new Set(path.keys());
  let [checked, foldTimedOut] = [0, false];
  const onResult = (unit: number, result: FitResult): void => {
    if (unit >= parts.length) {
      for (const step of feasibleSteps)
        calibration?.record(unit - parts.length, step, result.outcomes[step].heldOut);
      foldTimedOut ||= result.timedOut;
      return;
    }
    results[unit] = result;
    // The failure to report is that of the first machine, whichever thread is the first to finish.
    for (; results[checked]; checked++)
      for (const [step, { failure }] of results[checked].outcomes.entries())
        if (failure && feasibleSteps.delete(step))
          listener.onFailure(step, explainFailure(failure, dataset, path[step]));
  };
  await runJob({ binary, data, units: [...parts, ...folds], settings, onResult });

  const learnt = {
    ...results[0],
    scaling: scaling ?? results[0].scaling,
    fill: fill ?? results[0].fill,
    oneVsRest: spec.oneVsRest,
    foldTimedOut,
  };
  const classWeights = learnt.classWeight.some((weight, _, [first]) => weight !== first)
    ? learnt.classWeight
    : undefined;
  for (const step of feasibleSteps) {
    await nextTurn();
    const batches = results.flatMap((result) => result.machines[step]);
    const model = await assemble(dataset, path[step], learnt, batches);
    const sigmoids = await calibration?.sigmoids(step, model, settings.signal);
    settings.signal?.throwIfAborted();
    await listener.onModel(step, sigmoids ? { ...model, sigmoids, classWeights } : model);
  }
}

/** Fits one model. */
export function train(dataset: Dataset, settings: Settings): Promise<ModelData> {
  return new Promise((resolve, reject) => {
    const onFailure = (_: number, error: SvmError): never => {
      throw error;
    };
    trainPath(dataset, [settings], { onFailure, onModel: (_, model) => resolve(model) }).catch(reject);
  });
}
