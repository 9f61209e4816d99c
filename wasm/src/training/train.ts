import { SvmError } from "../common/errors.ts";
import type { Progress } from "../common/types.ts";
import type { FitResult } from "../engine/fit.ts";
import { preparePrediction } from "../engine/predictors.ts";
import { nextTurn } from "../engine/slices.ts";
import { runJob } from "../jobs/dispatch.ts";
import type { Job, Unit } from "../jobs/job.ts";
import { isWorthSpreading, threadCount } from "../jobs/plan.ts";
import { progressMeter } from "../jobs/progress.ts";
import { contests, type ModelData } from "../prediction/model-data.ts";
import { assemble } from "./assemble.ts";
import { Calibration } from "./calibrate.ts";
import type { Dataset, Spec } from "./estimator.ts";
import { explainFailure } from "./failures.ts";
import type { Fold } from "./folds.ts";
import { encoded, leaveOut, solverData } from "./prepare.ts";
import { learnRule, ruleOption } from "./rules.ts";
import type { Settings } from "./settings.ts";
import { foldSpec, onScaleOfWhole, readWarmStart, specOf } from "./spec.ts";

/** Splits the machines into runs of about equal cost. Neighbouring pairs share a class, and so kernel values. */
function splitMachines(spec: Spec, cost: number, threads: number): Unit[] {
  if (threads < 2) return [{ spec, cost }];
  const sizes = new Float64Array(spec.classCount);
  for (const target of spec.targets ?? []) sizes[target]++;
  const costs = contests(spec.linear?.tags?.length ?? spec.classCount, spec.oneVsRest).map(([a, b]) =>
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

/** Encoding texts takes about this share of the time that fitting them does. */
const ENCODING_WORK = 0.5;

/** The model with what its held-out rows taught, or why they allow no such model. */
async function calibrated(
  model: ModelData,
  step: number,
  calibration: Calibration,
  classWeights?: Float64Array,
) {
  const { probability } = model.params;
  const scored = probability
    ? { ...model, sigmoids: await calibration.sigmoids(step, model), classWeights }
    : model;
  try {
    return { ...scored, ...(await learnRule(calibration, step, scored)) };
  } catch (error) {
    if (error instanceof SvmError) return error;
    throw error;
  }
}

/** Fits a model for each of some settings that differ only in their penalties. Each starts from the one before. */
export async function trainPath(
  given: Dataset,
  path: readonly Settings[],
  listener: PathListener,
  isLastUse = false,
): Promise<void> {
  const [settings, spec, { texts }] = [path[0], specOf(given, path), given];
  settings.signal?.throwIfAborted();
  const { kind, binary } = given.estimator;
  await preparePrediction(kind, binary);
  const calibration =
    settings.probability || ruleOption(settings) ? await Calibration.plan(given, spec, settings) : undefined;
  // Each fold of texts has a vocabulary of its own, and so a job.
  const [shared, apart] = texts ? [[], calibration?.folds ?? []] : [calibration?.folds ?? [], []];
  const report = progressMeter(
    [1, ...apart.map(() => 1), ...(texts ? [ENCODING_WORK] : [])],
    settings.onProgress,
  );
  const reportEncoding = (fraction: number) =>
    report(apart.length + 1, { fraction, iterations: 0, violation: 0 });
  const dataset = texts
    ? await texts.encode(given, settings, reportEncoding, isLastUse && !apart.length)
    : given;
  if (texts) reportEncoding(1);
  const warmStart = readWarmStart(dataset, spec, settings.warmStart);
  const { data, scaling, fill } = await solverData(dataset, settings);
  const cost = dataset.estimator.cost(dataset.X, spec) * path.length;
  // Every part works the shared basis out for itself, and a time limit could stop them at different ones.
  const mayDisagree = spec.maxSupportVectors < Infinity && settings.timeLimitMs < Infinity;
  const prunes = (settings.maxWeights ?? Infinity) < Infinity;
  const divisible = spec.classCount > 2 && isWorthSpreading(cost) && !mayDisagree && !prunes;
  const parts = splitMachines(
    { ...spec, warmStart },
    cost,
    divisible ? threadCount(data.X, settings.workers) : 1,
  );
  const unitOf = (fold: Fold): Unit => ({
    spec: foldSpec(
      onScaleOfWhole(spec, given.X.rows, fold),
      given.X.rows,
      fold,
      (calibration as Calibration).want,
    ),
    cost,
  });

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
  const start = performance.now();
  const run = (job: number, data: Job["data"], units: Unit[], first: number): Promise<void> => {
    const timeLimitMs = settings.timeLimitMs - (job && performance.now() - start);
    const onProgress = settings.onProgress && ((progress: Progress) => report(job, progress));
    return runJob({
      binary,
      data,
      units,
      settings: { ...settings, timeLimitMs, onProgress },
      onResult: (unit, result) => onResult(first + unit, result),
    });
  };
  await run(0, data, [...parts, ...shared.map(unitOf)], 0);
  for (const [number, fold] of apart.entries())
    await run(
      number + 1,
      await encoded(leaveOut(given, fold), settings),
      [unitOf(fold)],
      parts.length + number,
    );

  const learnt = {
    ...results[0],
    scaling: scaling ?? results[0].scaling,
    fill: fill ?? results[0].fill,
    oneVsRest: spec.oneVsRest,
    foldTimedOut,
  };
  const areEqual = learnt.classWeight.every((weight, _, [first]) => weight === (dataset.tagSets ? 1 : first));
  for (const step of feasibleSteps) {
    await nextTurn();
    const batches = results.flatMap((result) => result.machines[step]);
    const whole = await assemble(dataset, path[step], learnt, batches);
    const fitted = texts && prunes ? texts.withoutUnused(whole) : whole;
    const model = calibration
      ? await calibrated(fitted, step, calibration, areEqual ? undefined : learnt.classWeight)
      : fitted;
    settings.signal?.throwIfAborted();
    if (model instanceof SvmError) listener.onFailure(step, model);
    else await listener.onModel(step, model);
  }
}

/** Fits one model, which is the last use of any texts. */
export function train(dataset: Dataset, settings: Settings): Promise<ModelData> {
  return new Promise((resolve, reject) => {
    const onFailure = (_: number, error: SvmError): never => {
      throw error;
    };
    trainPath(dataset, [settings], { onFailure, onModel: (_, model) => resolve(model) }, true).catch(reject);
  });
}
