import { gridSearch, SVC, SvmError } from "widemargin";
import { type Fit, type TwoClassFit, train } from "../../fit/fit.ts";
import { decades } from "../../settings/kinds.ts";
import type { ViewSettings } from "../../settings/views.ts";
import { mistakesOf, unseenFor } from "../shared/unseen.ts";

export type Parameter = ViewSettings["sweep"];

export const FOLDS = 5;

const everyOther = (stops: readonly number[]) => stops.filter((_, k) => k % 2 === 0);

/** Each runs over the range of its slider, and stops where the slider can. */
export const parameters = {
  c: { symbol: "C", option: "C", values: [...everyOther(decades(-3, 3)), Infinity] },
  gamma: { symbol: "γ", option: "gamma", values: everyOther(decades(-2, 2)) },
} as const;

/** What is measured at one value. Errors are shares of the points; NaN means that there is no answer. */
export interface Stop {
  readonly value: number;
  readonly width: number;
  readonly support: readonly number[];
  readonly trainingError: number;
  readonly heldOutError: number;
  readonly unseenError: number;
}

export interface Path {
  readonly parameter: Parameter;
  /** Only those where there is a model. */
  readonly stops: readonly Stop[];
}

/** A value that cannot be fitted leaves a gap. An abort is not such a value. */
function gap(error: unknown): undefined {
  if (!(error instanceof SvmError)) throw error;
}

export async function heldOutErrors(
  { X, y, options }: TwoClassFit,
  parameter: Parameter,
  values: readonly number[],
  signal: AbortSignal,
): Promise<number[]> {
  const { option } = parameters[parameter];
  const search = {
    ...options,
    [option]: undefined,
    grid: { [option]: values },
    folds: Math.min(FOLDS, y.length),
    signal,
  };
  const found = await gridSearch(SVC, X, y, search).catch(gap);
  return values.map((_, k) => 1 - (found?.results[k].score ?? Number.NaN));
}

export function stopOf(fit: TwoClassFit, parameter: Parameter, heldOutError: number): Stop {
  const { model, settings, summary } = fit;
  const unseen = unseenFor(fit);
  return {
    value: settings[parameter],
    width: summary.width,
    support: model.support,
    trainingError: 1 - model.score(fit.X, fit.y),
    heldOutError,
    unseenError: mistakesOf(model, unseen).length / unseen.length,
  };
}

export async function walk(fit: TwoClassFit, parameter: Parameter, signal: AbortSignal): Promise<Path> {
  const stops: Stop[] = [];
  let previous: Fit | undefined;
  for (const value of parameters[parameter].values) {
    const next = await train({ ...fit.settings, [parameter]: value }, fit.points, previous, signal).catch(
      gap,
    );
    if (next?.task === "two-class") stops.push(stopOf(next, parameter, Number.NaN));
    previous = next ?? previous;
  }
  const errors = await heldOutErrors(
    fit,
    parameter,
    stops.map(({ value }) => value),
    signal,
  );
  return {
    parameter,
    stops: stops.map((stop, k) => ({ ...stop, heldOutError: errors[k] })),
  };
}
