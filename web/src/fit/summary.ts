import { greatest, max, sum } from "d3-array";
import type { NuSVR, OneClassSVM, SVR } from "widemargin";
import type { Label } from "../geometry/points.ts";
import type { Settings } from "../settings/table.ts";
import { cleanWeights } from "./noise.ts";
import { type Classifier, type Row, TOLERANCE } from "./rows.ts";

/** What every view says of a fit as a whole. A number is NaN where the fit has none. */
export interface Summary {
  /** Whether w = 0, so that f is the same everywhere. */
  readonly flat: boolean;
  /** Of the street between two classes. The sigmoid kernel is no dot product, and gives it none. */
  readonly width: number;
  /** For two classes under C: ½‖w‖², Σξ, CΣξ, and the two objectives. */
  readonly narrowness: number;
  readonly slack: number;
  readonly penalty: number;
  readonly primal: number;
  readonly dual: number;
}

interface Solved {
  readonly task: string;
  readonly model: Classifier | SVR | NuSVR | OneClassSVM;
  readonly X: number[][];
  readonly y: readonly Label[];
  readonly rows: readonly Row[];
}

/** A w this much shorter than the terms that sum to it is what the solver's tolerance has left of 0. */
const CANCELLED = 1e-4;
/** The tolerance holds f at the support vectors. What it has left of w can move f a few times as far at other points. */
const MOST_RIPPLE = 5 * TOLERANCE;
/** Objectives this near are one number, which must not be rounded in two ways. */
const SAME_OBJECTIVE = 1e-5;

/** Under a kernel w cannot be looked at, but it lies in the span of the points, so it is 0 if f = b at each of them. */
function termsCancel({ task, rows, model, X, y }: Solved): boolean {
  const score = ({ value }: Row, index: number) => {
    if (task === "regression") return Number(y[index]) - value;
    return task === "two-class" && y[index] === (model as Classifier).classes[0] ? -value : value;
  };
  const largest = max(rows, (row, index) => Math.abs(score(row, index) - model.intercept)) ?? 0;
  if (largest > MOST_RIPPLE) return false;
  const vectors = model.support.map((index) => X[index]);
  const farthest = greatest(vectors, (row: number[]) => Math.hypot(...row));
  const kernels = farthest ? model.kernelMatrix(vectors, [farthest]) : [];
  return largest <= CANCELLED * sum(model.dualCoef, (weight, s) => Math.abs(weight * kernels[s]));
}

export function summarise(solved: Solved, { kernel, estimator, c }: Settings): Summary {
  const { task, model, rows } = solved;
  const flat =
    task !== "multi-class" &&
    (kernel === "linear"
      ? cleanWeights(model.coef, solved).every((part) => part === 0)
      : termsCancel(solved));
  const width =
    task === "two-class" && kernel !== "sigmoid" && !flat ? (model as Classifier).width : Number.NaN;

  const dual = task === "two-class" && estimator === "svc" ? model.summary.dualObjective : Number.NaN;
  // The dual is Σa − ½‖w‖².
  const narrowness = flat ? 0 : 2 / width ** 2 || sum(rows, (row) => row.alpha) - dual;
  // On the margin a slack is rounding, which a large C would magnify.
  const slack = sum(rows, (row) => (row.role === "on-margin" ? 0 : row.slack));
  const penalty = slack && c * slack;
  const gap = narrowness + penalty - dual;
  const primal = Math.abs(gap) <= SAME_OBJECTIVE * Math.abs(dual) ? dual : dual + gap;
  return { flat, width, narrowness, slack, penalty, primal, dual };
}
