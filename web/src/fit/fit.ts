import { NuSVC, NuSVR, OneClassSVM, SVC, SVR } from "widemargin";
import type { Label, Point } from "../geometry/points.ts";
import { isRegression, type Settings } from "../settings/table.ts";
import {
  type Classifier,
  multiClassRows,
  oneClassRows,
  type Row,
  regressionRows,
  TOLERANCE,
  twoClassRows,
} from "./rows.ts";

/** Up to this many points, a warm fit takes about as long as a message to a worker and back. */
const QUICK_POINTS = 1000;

export type FitOptions = ReturnType<typeof optionsOf>;

interface FitOf<Task, Model, Target> {
  readonly task: Task;
  readonly model: Model;
  /** As they were when the fit began. */
  readonly settings: Settings;
  readonly points: readonly Point[];
  readonly X: number[][];
  readonly y: Target[];
  readonly options: FitOptions;
  readonly rows: readonly Row[];
}

export type TwoClassFit = FitOf<"two-class", Classifier, Label>;
export type MultiClassFit = FitOf<"multi-class", Classifier, Label>;
export type RegressionFit = FitOf<"regression", SVR | NuSVR, number>;
export type OneClassFit = FitOf<"one-class", OneClassSVM, never>;

/** A model, together with what it was fitted to. */
export type Fit = TwoClassFit | MultiClassFit | RegressionFit | OneClassFit;

export interface Failure extends Pick<Fit, "settings" | "points"> {
  readonly error: unknown;
}

/** The options that the chosen estimator takes. */
export function optionsOf({ estimator, kernel, gamma, degree, coef0, c, nu, epsilon }: Settings) {
  const penalty = {
    svc: { C: c },
    "nu-svc": { nu },
    svr: { C: c, epsilon },
    "nu-svr": { C: c, nu },
    "one-class": { nu },
  }[estimator];
  return { kernel, gamma, degree, coef0, tol: TOLERANCE, ...penalty };
}

/** An earlier model is a good start for the same points, moved or under other parameters. */
function warmStartFrom(previous: Fit | undefined, settings: Settings, points: readonly Point[]) {
  // The sigmoid kernel's problem is not convex, so another start may end somewhere else.
  const alike =
    settings.kernel !== "sigmoid" &&
    previous?.points.length === points.length &&
    (["estimator", "kernel", "sample", "seed"] as const).every(
      (name) => previous.settings[name] === settings[name],
    );
  return alike ? previous.model : undefined;
}

async function solve(
  settings: Settings,
  points: readonly Point[],
  previous: Fit | undefined,
  signal: AbortSignal,
): Promise<Fit> {
  const options = optionsOf(settings);
  const warmStart = warmStartFrom(previous, settings, points);
  const run = {
    ...options,
    signal,
    warmStart,
    ...(warmStart && points.length <= QUICK_POINTS && { workers: 0 }),
  };
  const given = { settings, points, options };

  if (isRegression(settings)) {
    const X = points.map((point) => [point.x]);
    const y = points.map((point) => point.y);
    const model = await (settings.estimator === "svr" ? SVR.fit(X, y, run) : NuSVR.fit(X, y, run));
    return { ...given, task: "regression", model, X, y, rows: regressionRows(model, X, y) };
  }

  const X = points.map((point) => [point.x, point.y]);
  if (settings.estimator === "one-class") {
    const model = await OneClassSVM.fit(X, run);
    return { ...given, task: "one-class", model, X, y: [], rows: oneClassRows(model, X) };
  }

  const y = points.map((point) => point.label);
  const model = await (settings.estimator === "svc" ? SVC.fit(X, y, run) : NuSVC.fit(X, y, run));
  if (model.classes.length > 2) {
    return { ...given, task: "multi-class", model, X, y, rows: multiClassRows(model, X, y) };
  }
  return { ...given, task: "two-class", model, X, y, rows: twoClassRows(model, X, y) };
}

export async function train(...job: Parameters<typeof solve>): Promise<Fit> {
  const fit = await solve(...job);
  // Judging the rows and drawing them would together make one long task.
  if (fit.points.length > QUICK_POINTS) await new Promise((resolve) => setTimeout(resolve));
  return fit;
}
