/** The five formulations of LIBSVM. */

import { binary } from "../../generated/kernel.ts";
import { PREDICTS } from "../common/kinds.ts";
import * as v from "../common/validators.ts";
import type { Formulation, Matrix } from "../engine/native.ts";
import type { Rule, Rules } from "../input/options.ts";
import { positive, wholeFrom } from "../input/values.ts";
import { cAxis, epsilonAxis, kernelAxes, nuAxis, tolAxis } from "./default-grids.ts";
import type { Estimator, Spec } from "./estimator.ts";
import {
  CLASSIFIER_RULES,
  COMMON_RULES,
  KERNEL_RULES,
  NON_NEGATIVE,
  orInfinity,
  POSITIVE,
  type Settings,
  SHARE,
} from "./settings.ts";

function cost(X: Matrix, { kernel, path, maxSupportVectors }: Spec): number {
  // Under a budget, a row meets each vector about ten times.
  const partners = Math.min(X.rows, 10 * maxSupportVectors);
  const pairwise =
    X.rows * partners * (kernel.name === "precomputed" ? 1 : 1 + X.values.length / X.rows / 20);
  if (kernel.name === "linear") return Math.min(pairwise, 200 * X.values.length);
  // A larger C takes more steps over the same kernel values.
  return pairwise * (1 + Math.min(10, Math.sqrt(path[0].C) / 10));
}

const RULES_BY_TASK = {
  class: CLASSIFIER_RULES,
  quantity: { coverage: SHARE },
  novelty: { falseAlarms: SHARE },
};

function kernelEstimator(kind: Formulation, own: Rules, rest: Pick<Estimator, "grid" | "found">): Estimator {
  return {
    kind,
    binary,
    rules: { ...own, ...RULES_BY_TASK[PREDICTS[kind]], ...KERNEL_RULES, ...COMMON_RULES },
    parameters: Object.keys(own) as (keyof Settings)[],
    pose: () => ({ formulation: kind }),
    cost,
    ...rest,
  };
}

const NU: Rule = [v.number((nu) => nu > 0 && nu <= 1), "above 0 and at most 1"];
const BUDGET: Rule = [orInfinity(wholeFrom(2)), "a whole number from 2, or Infinity"];

export const svc = kernelEstimator(
  "SVC",
  { C: [orInfinity(positive), "a number above 0, or Infinity for a hard margin"], maxSupportVectors: BUDGET },
  { grid: (scale, settings) => ({ C: cAxis(scale, settings, 11), ...kernelAxes(scale, settings) }) },
);

export const nuSvc = kernelEstimator(
  "NuSVC",
  { nu: NU },
  {
    found: ({ C }) => ({ C }),
    grid: (scale, settings) => ({ nu: nuAxis(scale, settings), ...kernelAxes(scale, settings) }),
  },
);

export const svr = kernelEstimator(
  "SVR",
  { C: POSITIVE, epsilon: NON_NEGATIVE, maxSupportVectors: BUDGET },
  {
    grid: (scale, settings) => ({
      C: cAxis(scale, settings, 7),
      ...kernelAxes(scale, settings),
      epsilon: epsilonAxis(scale),
      tol: tolAxis(scale),
    }),
  },
);

export const nuSvr = kernelEstimator(
  "NuSVR",
  { C: POSITIVE, nu: NU },
  {
    found: ({ epsilon }) => ({ epsilon }),
    grid: (scale, settings) => ({
      C: cAxis(scale, settings, 7),
      ...kernelAxes(scale, settings),
      tol: tolAxis(scale),
    }),
  },
);

export const oneClassSvm = kernelEstimator(
  "OneClassSVM",
  { nu: NU },
  {
    grid: (scale, settings) => ({ nu: [0.01, 0.02, 0.05, 0.1, 0.2, 0.5], ...kernelAxes(scale, settings) }),
  },
);
