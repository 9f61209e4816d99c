import type { Schema } from "../common/schema.ts";
import type { EstimatorName, Label, Params } from "../common/types.ts";
import type { FittedMachine } from "../engine/batches.ts";
import type { Binary } from "../engine/compile.ts";
import type { Matrix, TrainingSpec } from "../engine/native.ts";
import type { Rules } from "../input/options.ts";
import type { ModelData } from "../prediction/model-data.ts";
import type { Folding } from "./folds.ts";
import type { Settings } from "./settings.ts";

/** What C++ needs to know, apart from X. */
export type Spec = Omit<TrainingSpec, "X" | "cacheBytes">;

/** The sizes of the data that a default grid is laid out in. */
export interface DataScale {
  /** What `gamma: "scale"` comes to, as a power of two: about 1 / ‖x − z‖² for two rows. */
  readonly gamma: number;
  /** The size of f, as a power of two: 1 for classes, and the target's deviation in regression. */
  readonly output: number;
  /** The same without outliers. */
  readonly bulk: number;
  /** The largest `nu` that the sizes of the classes allow. */
  readonly largestNu: number;
}

/** Strings in place of X. */
export interface Texts {
  readonly strings: readonly string[];
  /** The dataset with its X and `schema`, by a vocabulary of the rows that have weight. At the last use, X overwrites the counts. */
  encode(
    dataset: Dataset,
    settings: Settings,
    onShare?: (share: number) => void,
    isLastUse?: boolean,
  ): Promise<Dataset>;
  /** An earlier model, over the terms of this schema. */
  startFrom(earlier: ModelData, schema: Schema): ModelData;
  /** The model without the terms that have no weight. */
  withoutUnused(model: ModelData): ModelData;
}

/** The library's own validated copy of what is to be fitted. */
export interface Dataset {
  readonly estimator: Estimator;
  /** Replaced when it comes back from a worker that borrowed it. For `texts`, it has no columns until they are encoded. */
  X: Matrix;
  readonly texts?: Texts;
  readonly schema?: Schema;
  readonly folding: Folding;
  /** Whether X holds NaN. Each fit fills its own copy, from the rows that it learns from. */
  readonly hasGaps?: boolean;
  /** A class number or a regression target for each row. −1 marks a row whose whole class has no weight. */
  readonly targets?: Float64Array;
  /** Those that have weight, sorted. */
  readonly classes?: readonly Label[];
  /** Where `classes` are tags: their numbers in each different set of them. `targets` then number the sets. */
  readonly tagSets?: readonly (readonly number[])[];
  readonly sampleWeight?: Float64Array;
  /** By label. */
  readonly classWeight?: "balanced" | ReadonlyMap<Label, number>;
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
  /** Present if it takes strings as X, and if it takes several tags for a row. */
  readonly readTexts?: (strings: readonly string[], settings: Settings) => Texts;
  readonly readTags?: (
    y: unknown,
    rows: number,
    weights: Float64Array | undefined,
    settings: Settings,
  ) => Partial<Dataset>;
  /** What tells C++ which problem to pose. */
  pose(settings: Settings, dataset: Dataset): Pick<Spec, "formulation"> & Partial<Spec>;
  /** A guess at the nanoseconds that a fit takes, good enough to tell where to run it. */
  cost(X: Matrix, spec: Spec): number;
  /** The parameters that the fit itself found for a machine. */
  found?(machine: FittedMachine): Pick<Params, "C" | "epsilon">;
  /** The values to try for each option when no grid is given. */
  grid(scale: DataScale, settings: Settings): Record<string, number[]>;
}
