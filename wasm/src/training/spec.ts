import { isLinear } from "../common/kinds.ts";
import type { Expansion, HeldOutValues, Penalty } from "../engine/native.ts";
import { invalidOption } from "../input/options.ts";
import { findData } from "../models/model.ts";
import { nativeKernel } from "../prediction/evaluate.ts";
import { contests, machineNumber } from "../prediction/model-data.ts";
import type { Dataset, Spec } from "./estimator.ts";
import { type Fold, weightsIn } from "./folds.ts";
import type { Settings } from "./settings.ts";

const penaltyOf = ({ C, nu, epsilon }: Settings): Penalty => ({ C, nu, epsilon });

function budgetOf(path: readonly Settings[]): number {
  const { maxSupportVectors = Infinity, kernel } = path[0];
  if (maxSupportVectors === Infinity) return Infinity;
  const refusal = (what: string, remedy: string) =>
    invalidOption("maxSupportVectors", `maxSupportVectors does not apply to ${what}.`, { remedy });
  if (kernel === "precomputed")
    throw refusal("a precomputed kernel", "Pass the rows, and name their kernel.");
  if (path.some(({ C }) => C === Infinity))
    throw refusal("a hard margin, which so few vectors may not allow", "Use a finite C.");
  return maxSupportVectors;
}

/** The settings of a path differ only in their penalties. */
export function specOf(dataset: Dataset, path: readonly Settings[]): Spec {
  const { estimator, classes, tagSets, targets, sampleWeight, classWeight } = dataset;
  const [settings, classCount] = [path[0], (tagSets ?? classes)?.length ?? 0];
  return {
    classCount,
    oneVsRest: estimator.oneVsRest && (classCount > 2 || tagSets !== undefined),
    targets: classes && sampleWeight ? targets?.map((target) => Math.max(0, target)) : targets,
    sampleWeight,
    classWeight:
      typeof classWeight === "object"
        ? new Float64Array(classes?.map((label) => classWeight.get(label) ?? 1) ?? [])
        : classWeight,
    fillsGaps: settings.missing && typeof settings.kernel !== "function",
    kernel: nativeKernel(settings),
    scaling: typeof settings.kernel === "function" ? undefined : settings.scaling,
    path: path.map(penaltyOf),
    tol: settings.tol,
    maxIterations: settings.maxIterations,
    maxSupportVectors: budgetOf(path),
    ...estimator.pose(settings, dataset),
  };
}

/** The spec of a fit that holds a fold out. */
export function foldSpec(spec: Spec, rows: number, fold: Fold, want: HeldOutValues): Spec {
  const sampleWeight = fold.train ? weightsIn(fold, rows, spec.sampleWeight) : spec.sampleWeight;
  return { ...spec, sampleWeight, heldOut: { rows: fold.test, want } };
}

/** Under a small C, f grows with the total weight. With C raised to match, a fold's f is on the scale of the whole's. */
export function onScaleOfWhole(spec: Spec, rows: number, fold: Fold): Spec {
  const total = (weights: Float64Array): number => weights.reduce((sum, weight) => sum + weight, 0);
  const ratio =
    (spec.sampleWeight ? total(spec.sampleWeight) : rows) / total(weightsIn(fold, rows, spec.sampleWeight));
  return { ...spec, path: spec.path.map((penalty) => ({ ...penalty, C: penalty.C * ratio })) };
}

const COLD_START: Expansion = { support: new Int32Array(), coef: new Float64Array(), intercept: 0 };

/** Where each machine starts: at the earlier model's for the same labels, if it has one. */
export function readWarmStart(
  { estimator, X, classes, texts, schema }: Dataset,
  spec: Spec,
  model: unknown,
): Expansion[] | undefined {
  if (model === undefined) return undefined;
  const { kind } = estimator;
  const found = findData(model);
  const earlier = found?.kind === kind && texts && schema ? texts.startFrom(found, schema) : found;
  const rows = earlier?.training?.support ?? [];
  if (isLinear(kind)) {
    if (earlier?.kind !== kind || earlier.columns !== X.columns)
      throw invalidOption("warmStart", `warmStart must be a ${kind} model of ${X.columns} columns.`);
  } else if (earlier?.kind !== kind || (earlier.training?.rows ?? Infinity) > X.rows) {
    const given = earlier?.training
      ? `one that ${earlier.kind} fitted on ${earlier.training.rows}`
      : earlier
        ? "one with no record of its training, as from toBytes()"
        : "something else";
    throw invalidOption(
      "warmStart",
      `warmStart must be a model that ${kind} fitted on at most ${X.rows} rows, not ${given}.`,
    );
  }
  const startAt = (number: number): Expansion => {
    const { support, coef, intercept, weights } = earlier.machines[number] ?? COLD_START;
    const fits = earlier.columns === X.columns;
    return { support: support.map((s) => rows[s]), coef, intercept, weights: fits ? weights : undefined };
  };
  const before = earlier.classes;
  if (!classes || !before) return [startAt(0)];
  const places = classes.map((label) => before.indexOf(label));
  return contests(classes.length, spec.oneVsRest).map(([a, b]) =>
    startAt(machineNumber(earlier, a === undefined ? a : places[a], places[b])),
  );
}
