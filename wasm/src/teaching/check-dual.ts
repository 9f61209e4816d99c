import { checkLimit, limits } from "../common/limits.ts";
import type { Label, MatrixInput } from "../common/types.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { invalidOption } from "../input/options.ts";
import { readNumbers } from "../input/targets.ts";
import { isWeight } from "../input/values.ts";
import { linearForm } from "../prediction/evaluate.ts";
import { explainFailure } from "../training/failures.ts";
import { prepareExercise, readExercise, type TraceOptions, withFunction } from "./exercise.ts";

export interface DualCheck {
  /** Whether every multiplier a is from 0 to C, and Σat = 0, where t is the row's class as ±1. */
  feasible: boolean;
  /** Whether the multipliers are feasible and meet the KKT conditions, as every optimal answer does. */
  optimal: boolean;
  /** Σat. */
  balance: number;
  /** w = Σatx, in the caller's units. Only the linear kernel has it. */
  coef?: Float64Array;
  intercept: number;
  /** The least and the greatest intercept under which every row meets its condition. Where none does, the first is the larger. */
  interceptRange: Float64Array;
  dualObjective: number;
  primalObjective: number;
  /** How far each row is from its KKT condition, in units of f. */
  violations: Float64Array;
  /** f under these multipliers, for each row of X. */
  decisionFunction(X: MatrixInput): Float64Array;
  /**
   * If these multipliers are optimal: an optimum within `allowance` of each of `alpha`, if any. It marks rounded
   * answers, to 2,000 rows.
   */
  optimumNear(alpha: ArrayLike<number>, allowance: number): Float64Array | undefined;
}

/** Marks someone's own multipliers, one for each row, for the two-class `SVC` problem that `options` describe. */
export async function checkDual(
  X: MatrixInput,
  y: ArrayLike<Label>,
  alpha: ArrayLike<number>,
  options?: TraceOptions,
): Promise<DualCheck> {
  const exercise = readExercise("checkDual", X, y, options, limits.kernelMatrixRows);
  const { rows } = exercise.dataset.X;
  const multipliers = readNumbers(alpha, rows, "alpha");
  const { spec, modelOf } = await prepareExercise(exercise);
  const run = (wanted?: Float64Array, allowance = 0) =>
    predictorsOf("SVC").withNative((native) => native.checkDual(spec, multipliers, wanted, allowance));
  const { optimumNear: _, ...check } = run();
  if (!Number.isFinite(check.dualObjective))
    throw explainFailure({ code: "overflow", pair: 0 }, exercise.dataset, exercise.settings);
  const { coef, intercept } = check;
  // Where there is a `coef`, the intercept is in the caller's units: b, plus what scaling adds.
  const added = (): number => (coef ? linearForm(modelOf(multipliers, 0)).intercept : 0);
  const value: DualCheck["optimumNear"] = (wanted, allowance) => {
    if (!isWeight(allowance)) throw invalidOption("allowance", "allowance must be a finite number from 0.");
    checkLimit(rows * rows, limits.kernelValues, "kernel values", "Use fewer rows.");
    const { optimumNear } = run(readNumbers(wanted, rows, "alpha"), allowance);
    return optimumNear.length ? optimumNear : undefined;
  };
  const report = withFunction(check, () => modelOf(multipliers, intercept - added()));
  return Object.defineProperty(report, "optimumNear", { value }) as DualCheck;
}
