import { limits } from "../common/limits.ts";
import type { Label, MatrixInput } from "../common/types.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { readNumbers } from "../input/targets.ts";
import { linearForm } from "../prediction/evaluate.ts";
import { explainFailure } from "../training/failures.ts";
import { prepareExercise, readExercise, withFunction } from "./exercise.ts";
import type { TraceOptions } from "./trace.ts";

export interface DualCheck {
  /** Whether 0 ≤ a ≤ C and Σat = 0. */
  feasible: boolean;
  /** Whether the multipliers are feasible and meet the KKT conditions, as every optimal answer does. */
  optimal: boolean;
  /** Σat. */
  balance: number;
  /** w = Σatx, in the caller's units. Only the linear kernel has it. */
  coef?: Float64Array;
  intercept: number;
  dualObjective: number;
  primalObjective: number;
  /** How far each row is from its KKT condition, in units of f. */
  violations: Float64Array;
  /** f under these multipliers, for each row of X. */
  decisionFunction(X: MatrixInput): Float64Array;
}

/** Marks someone's own multipliers, one for each row, for the two-class `SVC` problem that `options` describe. */
export async function checkDual(
  X: MatrixInput,
  y: ArrayLike<Label>,
  alpha: ArrayLike<number>,
  options?: TraceOptions,
): Promise<DualCheck> {
  const exercise = readExercise("checkDual", X, y, options, limits.kernelMatrixRows);
  const multipliers = readNumbers(alpha, exercise.dataset.X.rows, "alpha");
  const { spec, modelOf } = await prepareExercise(exercise);
  const check = predictorsOf("SVC").withNative((native) => native.checkDual(spec, multipliers));
  if (!Number.isFinite(check.dualObjective))
    throw explainFailure({ code: "overflow", pair: 0 }, exercise.dataset, exercise.settings);
  const { coef, intercept } = check;
  // Where there is a `coef`, the intercept is in the caller's units: b, plus what scaling adds.
  const added = (): number => (coef ? linearForm(modelOf(multipliers, 0)).intercept : 0);
  return withFunction({ ...check }, () => modelOf(multipliers, intercept - added()));
}
