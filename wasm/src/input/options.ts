import { SvmError, type SvmErrorDetails, show } from "../common/errors.ts";
import * as v from "../common/validators.ts";
import { isList, isObject, wholeFrom } from "./values.ts";

/** What an option allows: as a schema, and in words. */
export type Rule = readonly [schema: v.GenericSchema, allowed: string];
export type Rules = Readonly<Record<string, Rule>>;

export function oneOf(...choices: readonly string[]): Rule {
  return [v.picklist(choices), choices.map(show).join(" or ")];
}

export const CALLBACK: Rule = [v.function(), "a function"];
export const SIGNAL: Rule = [
  v.object({ aborted: v.boolean(), addEventListener: v.function() }),
  "an AbortSignal",
];
export const WORKERS: Rule = [v.union([wholeFrom(0), v.literal(Infinity)]), "a whole number from 0"];
export const BOOLEAN: Rule = [v.boolean(), "true or false"];
export const WEIGHTS: Rule = [v.custom(isList), "an array with a weight for each row"];
export const SEED: Rule = [v.number(Number.isSafeInteger), "a whole number"];

/** What other libraries call our options, in lower case and without underscores. */
const OTHER_NAMES: Readonly<Record<string, string>> = {
  C: "cost",
  kernel: "kerneltype",
  gamma: "sigma rbfsigma",
  epsilon: "p",
  tol: "tolerance eps",
  scaling: "scale scaler normalize standardize",
  classWeight: "weight classweights",
  missing: "impute imputer fill",
  sampleWeight: "weights sampleweights",
  probability: "probabilityestimates probabilities",
  maxWeights: "maxfeatures",
  text: "ngramrange ngrams analyzer mindf",
  seed: "randomstate random",
  maxSupportVectors: "budget ncomponents landmarks",
  maxIterations: "maxiter iterations maxpasses",
  timeLimitMs: "timeout timelimit",
  cacheSizeMb: "cachesize cache",
  workers: "njobs threads",
  onProgress: "verbose quiet",
  folds: "cv k kfold nfolds nsplits",
  grid: "paramgrid",
  scoring: "metric",
  testSize: "trainsize",
};

export function invalidOption(option: string, reason: string, details?: SvmErrorDetails): SvmError {
  return new SvmError("invalid-option", reason, { option, ...details });
}

function unknownOption(option: string, rules: Rules, owner: string): SvmError {
  const spelling = option.toLowerCase().replaceAll("_", "");
  const names = Object.keys(rules);
  const ours = names.find(
    (name) => name.toLowerCase() === spelling || OTHER_NAMES[name]?.split(" ").includes(spelling),
  );
  const remedy = ours ? `Did you mean "${ours}"?` : `It takes ${names.join(", ")}.`;
  return invalidOption(option, `${owner} has no option ${show(option)}.`, { remedy });
}

/** A copy of the options that are not `undefined`, each of which has passed its rule. */
export function checkOptions<Options>(options: unknown, rules: Rules, owner: string): Options {
  if (options !== undefined && (!isObject(options) || options instanceof Promise || options instanceof Map))
    throw invalidOption("options", `The options of ${owner} must be a plain object, not ${show(options)}.`);
  const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
  for (const [option, value] of given) {
    if (!Object.hasOwn(rules, option)) throw unknownOption(option, rules, owner);
    const [schema, allowed] = rules[option];
    if (!v.is(schema, value))
      throw invalidOption(option, `${option} must be ${allowed}, not ${show(value)}.`);
  }
  return Object.fromEntries(given) as Options;
}

/** `rules` without the named options. */
export function without(rules: Rules, ...names: string[]): Rules {
  return Object.fromEntries(Object.entries(rules).filter(([name]) => !names.includes(name)));
}
