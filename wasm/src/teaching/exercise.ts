import { unsupported } from "../common/errors.ts";
import { checkLimit } from "../common/limits.ts";
import type { MatrixInput, SVCOptions } from "../common/types.ts";
import type { TrainingSpec } from "../engine/native.ts";
import { preparePrediction } from "../engine/predictors.ts";
import { without } from "../input/options.ts";
import { filled, rowsFrom, rowsWhere, selectRows } from "../input/rows.ts";
import { evaluate } from "../prediction/evaluate.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { readDataset } from "../training/dataset.ts";
import type { Dataset } from "../training/estimator.ts";
import { svc } from "../training/kernel-estimators.ts";
import { learnUnits, solverData } from "../training/prepare.ts";
import { readSettings, type Settings } from "../training/settings.ts";
import { specOf } from "../training/spec.ts";

const FOR_FITS_ALONE = [
  "probability",
  "threshold",
  "reject",
  "folds",
  "warmStart",
  "onProgress",
  "timeLimitMs",
  "maxSupportVectors",
] as const;

/** The options of `SVC.trace` and `checkDual`. @interface */
export type TraceOptions = Omit<SVCOptions, (typeof FOR_FITS_ALONE)[number]>;

/** A small two-class `SVC` problem, to be followed step by step or marked. */
export interface Exercise {
  readonly dataset: Dataset;
  readonly settings: Settings;
}

export function readExercise(
  owner: string,
  X: MatrixInput,
  y: unknown,
  options: unknown,
  mostRows: number,
): Exercise {
  const settings = readSettings(options, { rules: without(svc.rules, ...FOR_FITS_ALONE) }, owner);
  const dataset = readDataset(svc, X, y, settings);
  checkLimit(dataset.X.rows, mostRows, `rows for ${owner}`, "Use fewer, or SVC.fit.");
  if (dataset.classes?.length !== 2)
    throw unsupported(
      `${owner} is for two classes, and y has ${dataset.classes?.length}. Pass the rows of two.`,
    );
  return { dataset, settings };
}

export interface PreparedExercise {
  readonly spec: TrainingSpec;
  /** The f of some multipliers, one for each row, with the constant b on the scaled rows. */
  modelOf(alpha: Float64Array, b: number): ModelData;
}

export async function prepareExercise({ dataset, settings }: Exercise): Promise<PreparedExercise> {
  await preparePrediction(svc.kind, svc.binary);
  const { data } = await solverData(dataset, settings);
  const { gamma, scaling, origin, fill } = await learnUnits(dataset, settings);
  const { targets = [] } = dataset;
  const X = filled(dataset.X, fill);
  const { kernel, degree, coef0, tol } = settings;
  return {
    spec: {
      ...specOf(dataset, [settings]),
      X: typeof kernel === "function" ? data.X : X,
      cacheBytes: 2 ** 25,
    },
    modelOf(alpha, intercept) {
      const rows = rowsWhere(X.rows, (row) => alpha[row] !== 0);
      const coef = Float64Array.from(rows, (row) => (targets[row] === 1 ? alpha[row] : -alpha[row]));
      return {
        kind: "SVC",
        columns: X.columns,
        params: { kernel, gamma, degree, coef0, tol },
        fill,
        scaling,
        origin: kernel === "rbf" ? origin : undefined,
        needsDouble: true,
        training: { rows: X.rows, support: rows },
        supportVectors: selectRows(X, kernel === "precomputed" ? [] : rows),
        machines: [{ support: rowsFrom(0, rows.length), coef, intercept }],
      };
    },
  };
}

/** Adds a hidden `decisionFunction`, so that the report stays plain data that can be cloned. */
export function withFunction<Report extends object>(report: Report, describe: () => ModelData) {
  let model: ModelData | undefined;
  const value = (X: MatrixInput): Float64Array => {
    model ??= describe();
    return evaluate(model, X, "decisionValues");
  };
  return Object.defineProperty(report, "decisionFunction", { value }) as Report & {
    decisionFunction: typeof value;
  };
}
