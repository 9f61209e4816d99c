import { schemaValidator } from "../common/schema.ts";
import type {
  LinearSVCOptions,
  NuSVCOptions,
  OneClassSVMOptions,
  Params,
  SVCOptions,
  SVROptions,
} from "../common/types.ts";
import * as v from "../common/validators.ts";
import {
  BOOLEAN,
  CALLBACK,
  checkOptions,
  invalidOption,
  oneOf,
  type Rule,
  type Rules,
  SEED,
  SIGNAL,
  WEIGHTS,
  WORKERS,
} from "../input/options.ts";
import {
  finite,
  isObject,
  isThreshold,
  KERNEL_NAMES,
  MOST_DEGREE,
  nonNegative,
  positive,
  SCALINGS,
  wholeFrom,
} from "../input/values.ts";
import { isFolds } from "./folding.ts";

export const DEFAULTS = {
  kernel: "rbf",
  C: 1,
  nu: 0.5,
  epsilon: 0.1,
  gamma: "scale",
  degree: 3,
  coef0: 0,
  tol: 1e-3,
  probability: false,
  seed: 0,
  maxIterations: Infinity,
  timeLimitMs: Infinity,
  cacheSizeMb: 500,
  workers: Infinity,
} as const;

/** Under a large `nu`, f follows the shape of the data's middle, and misses faults near its edge. */
const EDGE_NU = 0.05;

type AnyOptions = SVCOptions &
  NuSVCOptions &
  SVROptions &
  OneClassSVMOptions &
  Pick<Params, "loss" | "penalty"> &
  Pick<LinearSVCOptions, "maxWeights" | "text">;

/** Validated options, with the defaults filled in. */
export type Settings = AnyOptions & {
  [Name in keyof typeof DEFAULTS]: Exclude<AnyOptions[Name], undefined>;
} & {
  /** The options that the caller set. */
  readonly given: readonly string[];
};

export const orInfinity = (schema: v.GenericSchema) => v.union([schema, v.literal(Infinity)]);

export const POSITIVE: Rule = [positive, "a finite number above 0"];
export const NON_NEGATIVE: Rule = [nonNegative, "a finite number from 0"];

export const COUNT: Rule = [orInfinity(wholeFrom(1)), "a whole number from 1, or Infinity"];
export const SHARE: Rule = [v.number((share) => share > 0 && share < 1), "a share between 0 and 1"];

export const KERNEL_RULES: Rules = {
  kernel: [
    v.union([v.picklist(KERNEL_NAMES), v.function()]),
    '"linear", "poly", "rbf", "sigmoid", "precomputed" or a function of two rows',
  ],
  gamma: [v.union([positive, v.picklist(["scale", "auto"])]), 'a finite number above 0, "scale" or "auto"'],
  degree: [wholeFrom(0, MOST_DEGREE), `a whole number from 0 to ${MOST_DEGREE}`],
  coef0: [finite, "a finite number"],
  cacheSizeMb: POSITIVE,
};

export const CLASSIFIER_RULES: Rules = {
  classWeight: [
    v.union([v.literal("balanced"), v.custom(isObject)]),
    '"balanced", a Map, or an object keyed by label',
  ],
  probability: BOOLEAN,
  threshold: [v.custom(isThreshold), '{ recall } or { precision }, above 0 and at most 1, or "f1"'],
  reject: SHARE,
};

/** What every estimator takes. */
export const COMMON_RULES: Rules = {
  tol: POSITIVE,
  scaling: /* @__PURE__ */ oneOf(...SCALINGS),
  missing: /* @__PURE__ */ oneOf("fill"),
  sampleWeight: WEIGHTS,
  folds: [
    v.custom(isFolds),
    "a whole number from 2, a fold number for each row, { groups }, { forward, gap } or a list of { train, test }",
  ],
  seed: SEED,
  warmStart: [v.custom(isObject), "an earlier model"],
  signal: SIGNAL,
  onProgress: CALLBACK,
  maxIterations: COUNT,
  timeLimitMs: [orInfinity(positive), "a number above 0"],
  workers: WORKERS,
  schema: [schemaValidator, "the schema that readCsv gave"],
};

export function readSettings<Extra = unknown>(
  options: unknown,
  { rules, defaults }: { rules: Rules; defaults?: Partial<Settings> },
  owner: string,
): Settings & Extra {
  const checked = checkOptions<AnyOptions>(options, rules, owner);
  const settings = {
    ...DEFAULTS,
    ...defaults,
    ...checked,
    given: Object.keys(checked),
  } as unknown as Settings & Extra;
  if (settings.kernel === "precomputed") {
    for (const option of ["scaling", "missing"] as const)
      if (settings[option])
        throw invalidOption(option, `${option} does not apply to a precomputed kernel.`, {
          remedy: "Scale and fill the rows that it is made from.",
        });
  } else if (settings.schema) settings.missing = "fill";
  if (settings.threshold && settings.reject)
    throw invalidOption("reject", "reject does not go with threshold.", { remedy: "Use one of them." });
  // Otherwise f ranks a rare class badly.
  if (settings.threshold) settings.classWeight ??= "balanced";
  if (settings.falseAlarms) settings.nu = checked.nu ?? Math.max(settings.falseAlarms, EDGE_NU);
  for (const option of ["schema", "text", "threshold"] as const)
    settings[option] &&= structuredClone(settings[option]) as never;
  return settings;
}
