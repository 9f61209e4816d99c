import { NuSVC, NuSVR, OneClassSVM, SVC, SVR, SvmError } from "widemargin";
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
import { type Summary, summarise } from "./summary.ts";

/** Past this, a fit and its picture take more than a frame. */
const MANY_POINTS = 1000;
/** Far below the last digit that is shown or marked. The others serve where doubles cannot reach the first. */
const TOLERANCES = [1e-8, 1e-5, TOLERANCE];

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
  readonly summary: Summary;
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

/** The options that the chosen estimator takes, for marks, steps and folds. The figure's own fit has a tighter `tol`. */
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
  how: { tol: number; warmStart?: Fit["model"]; signal: AbortSignal },
): Promise<Fit> {
  const options = optionsOf(settings);
  const run = { ...options, ...how };
  const finish = <Solved extends Pick<Fit, "task" | "model" | "X" | "y" | "rows">>(solved: Solved) => ({
    ...solved,
    settings,
    points,
    options,
    summary: summarise(solved, settings),
  });

  if (isRegression(settings)) {
    const X = points.map((point) => [point.x]);
    const y = points.map((point) => point.y);
    const model = await (settings.estimator === "svr" ? SVR.fit(X, y, run) : NuSVR.fit(X, y, run));
    return finish({ task: "regression", model, X, y, rows: regressionRows(model, X, y) });
  }

  const X = points.map((point) => [point.x, point.y]);
  if (settings.estimator === "one-class") {
    const model = await OneClassSVM.fit(X, run);
    return finish({ task: "one-class", model, X, y: [], rows: oneClassRows(model, X) });
  }

  const y = points.map((point) => point.label);
  const model = await (settings.estimator === "svc" ? SVC.fit(X, y, run) : NuSVC.fit(X, y, run));
  if (model.classes.length > 2)
    return finish({ task: "multi-class", model, X, y, rows: multiClassRows(model, X, y) });
  return finish({ task: "two-class", model, X, y, rows: twoClassRows(model, X, y) });
}

export async function train(
  settings: Settings,
  points: readonly Point[],
  previous: Fit | undefined,
  signal: AbortSignal,
): Promise<Fit> {
  const warmStart = warmStartFrom(previous, settings, points);
  const attempt = ([tol, ...looser]: readonly number[]): Promise<Fit> =>
    solve(settings, points, { tol, warmStart, signal }).catch((error) => {
      if (looser.length > 0 && error instanceof SvmError && error.code === "numerical")
        return attempt(looser);
      throw error;
    });
  const many = points.length > MANY_POINTS;
  // Until a drag rests, a large model stays in single precision, in which it is drawn twice as fast.
  const fit = await attempt(many && warmStart ? [TOLERANCE] : TOLERANCES);
  // Judging the rows and drawing them would together make one long task.
  if (many) await new Promise((resolve) => setTimeout(resolve));
  return fit;
}
