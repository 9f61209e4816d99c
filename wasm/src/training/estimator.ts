import type { EstimatorName, Params } from "../common/types.ts";
import type { FittedMachine } from "../engine/batches.ts";
import type { Binary } from "../engine/compile.ts";
import type { Matrix, TrainingSpec } from "../engine/native.ts";
import type { Rules } from "../input/options.ts";
import type { Settings } from "./settings.ts";

/** What C++ needs to know, apart from X. */
export type Spec = Omit<TrainingSpec, "X" | "cacheBytes">;

/** The sizes of the data that a default grid is laid out in. */
export interface DataScale {
  /** What `gamma: "scale"` comes to, as a power of two: about 1 / ‖x − z‖² for two rows. */
  readonly gamma: number;
  /** The size of f, as a power of two: 1 for classes, and the target's deviation in regression. */
  readonly output: number;
  /** The largest `nu` that the sizes of the classes allow. */
  readonly largestNu: number;
}

/** All that fitting, calibration, cross-validation and searches need to know of an estimator. */
export interface Estimator {
  readonly kind: EstimatorName;
  /** The module that fits it and predicts with it. */
  readonly binary: Binary;
  /** Every option that it takes. */
  readonly rules: Rules;
  /** Those that are its own. A grid can vary them, and `params` records them. */
  readonly parameters: readonly (keyof Settings)[];
  /** Where its defaults are not `DEFAULTS`. */
  readonly defaults?: Partial<Settings>;
  /** Whether several classes are fitted one against the rest, and not in pairs. */
  readonly oneVsRest?: boolean;
  /** What tells C++ which problem to pose. */
  pose(settings: Settings): Pick<Spec, "formulation"> & Partial<Spec>;
  /** A guess at the nanoseconds that a fit takes, good enough to tell where to run it. */
  cost(X: Matrix, spec: Spec): number;
  /** The parameters that the fit itself found for a machine. */
  found?(machine: FittedMachine): Pick<Params, "C" | "epsilon">;
  /** The values to try for each option when no grid is given. Absent if there is no y to score by. */
  grid?(scale: DataScale, settings: Settings): Record<string, number[]>;
}
