import { limits } from "../common/limits.ts";
import type { MatrixInput } from "../common/types.ts";
import { compiledModule } from "../engine/compile.ts";
import { instantiate, nativeFailure } from "../engine/instance.ts";
import { nextTurn } from "../engine/slices.ts";
import { linearForm } from "../prediction/evaluate.ts";
import { explainFailure } from "../training/failures.ts";
import { train } from "../training/train.ts";
import { type Exercise, prepareExercise, readExercise, withFunction } from "./exercise.ts";

/** The state after one step of the solver. */
export interface TraceStep {
  /** The two rows whose multipliers moved. */
  i: number;
  j: number;
  /** The multiplier of every row. */
  alpha: Float64Array;
  /** As a model's: for the linear kernel, in the caller's units. */
  intercept: number;
  dualObjective: number;
  violation: number;
  /** f under these multipliers, for each row of X. */
  decisionFunction(X: MatrixInput): Float64Array;
}

function guarded<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (cause) {
    throw nativeFailure(cause);
  }
}

async function* steps(read: Promise<Exercise>): AsyncGenerator<TraceStep, void> {
  const exercise = await read;
  const { dataset, settings } = exercise;
  // Pair steps would climb for ever where there is no hard margin. A fit says so at once.
  if (settings.C === Infinity) await train(dataset, { ...settings, maxIterations: Infinity });
  const { spec, modelOf } = await prepareExercise(exercise);
  // An instance of its own goes with the iterator, however that is abandoned.
  const { native } = await instantiate(await compiledModule(dataset.estimator.binary));
  const tracer = guarded(() => new native.Tracer(spec));
  for (let count = 0; count < settings.maxIterations; count++) {
    await nextTurn();
    settings.signal?.throwIfAborted();
    const step = guarded(() => tracer.next());
    if (!step) return;
    if (!Number.isFinite(step.dualObjective))
      throw explainFailure({ code: "overflow", pair: 0 }, dataset, settings);
    const alpha = step.alpha.slice();
    const model = () => modelOf(alpha, step.intercept);
    const { intercept } = settings.kernel === "linear" && settings.scaling ? linearForm(model()) : step;
    yield withFunction({ ...step, intercept }, model);
  }
}

export function trace(X: MatrixInput, y: unknown, options: unknown): AsyncGenerator<TraceStep, void> {
  // The input is copied now, and a fault in it is thrown by the first step.
  const read = (async () => readExercise("SVC.trace", X, y, options, limits.traceRows))();
  read.catch(() => {});
  return steps(read);
}
