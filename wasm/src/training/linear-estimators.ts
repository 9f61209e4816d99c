/** The problems of LIBLINEAR, as scikit-learn poses them: the intercept is one more weight, and pays the same penalty. */
import { binary } from "../../generated/linear.ts";
import type { Matrix } from "../engine/native.ts";
import { TEXT_RULE } from "../features/corpus.ts";
import { oneOf } from "../input/options.ts";
import { CLASS_LOSSES, PENALTIES, REGRESSION_LOSSES } from "../input/values.ts";
import { epsilonAxis, linearCAxis } from "./default-grids.ts";
import type { Dataset, Estimator, Spec } from "./estimator.ts";
import { readTags, setsByTag } from "./linear-tags.ts";
import { textsOf } from "./linear-text.ts";
import {
  CLASSIFIER_RULES,
  COMMON_RULES,
  COUNT,
  NON_NEGATIVE,
  POSITIVE,
  type Settings,
  SHARE,
} from "./settings.ts";

const isSquared = ({ loss }: Settings): boolean =>
  loss === "squared-hinge" || loss === "squared-epsilon-insensitive";

const linear = (settings: Settings, dataset: Dataset): Spec["linear"] => ({
  squaredLoss: isSquared(settings),
  l1: settings.penalty === "l1",
  tags: setsByTag(dataset),
  maxWeights: settings.maxWeights ?? Infinity,
  unitRows: dataset.texts !== undefined,
});

/** Nanoseconds for each machine: about a dozen passes over the rows. */
function cost({ rows, values, indptr }: Matrix, spec: Spec): number {
  const machines = spec.linear?.tags?.length ?? (spec.oneVsRest ? spec.classCount : 1);
  return machines * (100 * rows + values.length * (indptr ? 10 : 4)) * (spec.linear?.l1 ? 10 : 1);
}

const SHARED_RULES = {
  C: POSITIVE,
  penalty: oneOf(...PENALTIES),
  maxWeights: COUNT,
  text: TEXT_RULE,
};

export const linearSvc: Estimator = {
  kind: "LinearSVC",
  binary,
  rules: { ...SHARED_RULES, loss: oneOf(...CLASS_LOSSES), ...CLASSIFIER_RULES, ...COMMON_RULES },
  parameters: ["C", "loss", "penalty", "maxWeights"],
  defaults: { kernel: "linear", loss: "squared-hinge", penalty: "l2" },
  oneVsRest: true,
  readTexts: textsOf,
  readTags,
  pose: (settings, dataset) => ({ formulation: "SVC", linear: linear(settings, dataset) }),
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
    coverage: SHARE,
    ...COMMON_RULES,
  },
  parameters: ["C", "loss", "penalty", "epsilon", "maxWeights"],
  defaults: { kernel: "linear", loss: "epsilon-insensitive", penalty: "l2", epsilon: 0 },
  readTexts: textsOf,
  pose: (settings, dataset) => ({ formulation: "SVR", linear: linear(settings, dataset) }),
  cost,
  grid(scale, settings) {
    // C carries the units of y to the penalty's power, less the loss's.
    const power = (settings.penalty === "l1" ? 1 : 2) - (isSquared(settings) ? 2 : 1);
    return { C: linearCAxis({ ...scale, output: scale.output ** power }), epsilon: epsilonAxis(scale) };
  },
};
