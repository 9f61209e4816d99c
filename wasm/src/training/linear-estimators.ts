/** The problems of LIBLINEAR, as scikit-learn poses them: the intercept is one more weight, and pays the same penalty. */
import { binary } from "../../generated/linear.ts";
import type { Matrix } from "../engine/native.ts";
import { oneOf } from "../input/options.ts";
import { CLASS_LOSSES, PENALTIES, REGRESSION_LOSSES } from "../input/values.ts";
import { epsilonAxis, linearCAxis } from "./default-grids.ts";
import type { Estimator, Spec } from "./estimator.ts";
import { CLASSIFIER_RULES, COMMON_RULES, NON_NEGATIVE, POSITIVE, type Settings } from "./settings.ts";

const isSquared = ({ loss }: Settings): boolean =>
  loss === "squared-hinge" || loss === "squared-epsilon-insensitive";

const linear = (settings: Settings): Spec["linear"] => ({
  squaredLoss: isSquared(settings),
  l1: settings.penalty === "l1",
});

/** Nanoseconds for each machine: about a dozen passes over the rows. */
function cost({ rows, values, indptr }: Matrix, spec: Spec): number {
  const machines = spec.oneVsRest ? spec.classCount : 1;
  return machines * (100 * rows + values.length * (indptr ? 10 : 4)) * (spec.linear?.l1 ? 10 : 1);
}

const SHARED_RULES = { C: POSITIVE, penalty: oneOf(...PENALTIES) };

export const linearSvc: Estimator = {
  kind: "LinearSVC",
  binary,
  rules: { ...SHARED_RULES, loss: oneOf(...CLASS_LOSSES), ...CLASSIFIER_RULES, ...COMMON_RULES },
  parameters: ["C", "loss", "penalty"],
  defaults: { kernel: "linear", loss: "squared-hinge", penalty: "l2" },
  oneVsRest: true,
  pose: (settings) => ({ formulation: "SVC", linear: linear(settings) }),
  cost,
  grid: (scale) => ({ C: linearCAxis(scale) }),
};

export const linearSvr: Estimator = {
  kind: "LinearSVR",
  binary,
  rules: {
    ...SHARED_RULES,
    loss: oneOf(...REGRESSION_LOSSES),
    epsilon: NON_NEGATIVE,
    ...COMMON_RULES,
  },
  parameters: ["C", "loss", "penalty", "epsilon"],
  defaults: { kernel: "linear", loss: "epsilon-insensitive", penalty: "l2", epsilon: 0 },
  pose: (settings) => ({ formulation: "SVR", linear: linear(settings) }),
  cost,
  grid(scale, settings) {
    // C carries the units of y to the penalty's power, less the loss's.
    const power = (settings.penalty === "l1" ? 1 : 2) - (isSquared(settings) ? 2 : 1);
    return { C: linearCAxis({ ...scale, output: scale.output ** power }), epsilon: epsilonAxis(scale) };
  },
};
