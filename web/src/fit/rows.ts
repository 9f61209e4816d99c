import { inspect, type NuSVC, type NuSVR, type OneClassSVM, type Role, type SVC, type SVR } from "widemargin";
import type { Label } from "../geometry/points.ts";

export type Classifier = SVC<Label> | NuSVC<Label>;

/** The library's usual one. */
export const TOLERANCE = 1e-3;

/** What a model makes of one training point. */
export interface Row {
  /** Its multiplier; with several classes, its largest. */
  readonly alpha: number;
  /** t·f for classes (with several, the least), y − f for regression, f for one class. */
  readonly value: number;
  readonly slack: number;
  /** Named for classes. Elsewhere "inside" means beyond the tube, or beyond the one class's boundary. */
  readonly role: Role;
}

/** `shortfall` is how far the point falls short of its constraint. Within 2·`tol`, as in the library, it is on it. */
function row(alpha: number, value: number, shortfall: number, tol: number): Row {
  const slack = Math.max(shortfall, 0);
  if (shortfall > 2 * tol) return { alpha, value, slack, role: "inside" };
  return { alpha, value, slack, role: shortfall < -2 * tol ? "outside" : "on-margin" };
}

function multipliers({ support, dualCoef }: SVR | NuSVR | OneClassSVM, count: number) {
  const alpha = new Float64Array(count);
  for (const [s, i] of support.entries()) alpha[i] = Math.abs(dualCoef[s]);
  return alpha;
}

export function regressionRows(model: SVR | NuSVR, X: number[][], y: number[]): Row[] {
  const alpha = multipliers(model, X.length);
  const { epsilon = 0, tol } = model.params;
  return Array.from(model.decisionFunction(X), (f, i) =>
    row(alpha[i], y[i] - f, Math.abs(y[i] - f) - epsilon, tol),
  );
}

export function oneClassRows(model: OneClassSVM, X: number[][]): Row[] {
  const alpha = multipliers(model, X.length);
  return Array.from(model.decisionFunction(X), (f, i) => row(alpha[i], f, -f, model.params.tol));
}

export const pairsOf = (model: Classifier) =>
  model.classes.flatMap((first, index) =>
    model.classes.slice(index + 1).map((second) => model.pair(first, second)),
  );

export const twoClassRows = (model: Classifier, X: number[][], y: Label[]): Row[] =>
  inspect(model, X, y).map(({ alpha, functionalMargin, slack, role }) => ({
    alpha,
    value: functionalMargin,
    slack,
    role,
  }));

/** Each point is judged in the pair of classes where it does worst. */
export function multiClassRows(model: Classifier, X: number[][], y: Label[]): Row[] {
  const rows = X.map((): Row => ({ alpha: 0, value: Infinity, slack: 0, role: "outside" }));
  for (const pair of pairsOf(model)) {
    for (const { row: i, alpha, functionalMargin: value, slack, role } of inspect(pair, X, y)) {
      const worst = value < rows[i].value ? { value, slack, role } : rows[i];
      rows[i] = { ...worst, alpha: Math.max(alpha, rows[i].alpha) };
    }
  }
  // The vote decides what is misclassified: a point can lose one duel and still win a tie.
  const predicted = model.predict(X);
  return rows.map((judged, i) => {
    if (predicted[i] !== y[i]) return { ...judged, role: "misclassified" };
    return judged.role === "misclassified" ? { ...judged, role: "inside" } : judged;
  });
}
