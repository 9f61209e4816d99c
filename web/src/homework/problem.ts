import type { Failure, Fit, TwoClassFit } from "../fit/fit.ts";
import { MAX_MULTIPLIERS } from "../settings/entries.ts";

/** Why a problem cannot be set as homework, if it cannot. */
export function objectionTo(outcome: Fit | Failure | undefined): string | undefined {
  if (!outcome || "error" in outcome) return "this problem has no solution";
  if (outcome.task !== "two-class" || outcome.settings.estimator !== "svc")
    return "homework needs two classes, classified with C";
  if (outcome.points.length > MAX_MULTIPLIERS)
    return `homework takes up to ${MAX_MULTIPLIERS} points, and there are ${outcome.points.length}`;
  return undefined;
}

/** The fit, or else a `RangeError` with the objection. */
export function asHomework(outcome: Fit | Failure | undefined): TwoClassFit {
  const objection = objectionTo(outcome);
  if (objection) throw new RangeError(objection);
  return outcome as TwoClassFit;
}
