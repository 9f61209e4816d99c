import { invalidData, show, unsupported } from "../common/errors.ts";
import type { Label, MatrixInput } from "../common/types.ts";
import { checkLabels } from "../input/targets.ts";
import type { Classifier } from "../models/classifier.ts";
import { findData, notImported } from "../models/model.ts";
import { onlyMachine } from "../prediction/answers.ts";
import { evaluate } from "../prediction/evaluate.ts";
import { withRows } from "../prediction/model-data.ts";

export type Role = "outside" | "on-margin" | "inside" | "misclassified";

export interface RowReport {
  /** Its number in X. */
  row: number;
  /** Its multiplier a. */
  alpha: number;
  /** t·f(x), where t is 1 for `classes[1]` and −1 for `classes[0]`. */
  functionalMargin: number;
  /** ξ = max(0, 1 − t·f(x)). */
  slack: number;
  /** `"on-margin"` means that t·f(x) is within 2·`tol` of 1. */
  role: Role;
}

function roleOf(margin: number, tol: number): Role {
  if (Math.abs(margin - 1) <= 2 * tol) return "on-margin";
  if (margin > 1) return "outside";
  return margin < 0 ? "misclassified" : "inside";
}

/**
 * The part that each training row plays in a two-class model. X and y must be those that were fitted.
 * For a `pair` of a larger model, pass all of them: rows of the other classes are passed over.
 */
export function inspect(model: Classifier<Label>, X: MatrixInput, y: ArrayLike<Label>): RowReport[] {
  const data = findData(model);
  if (!data?.classes)
    throw unsupported(`inspect takes an SVC or NuSVC model, not ${data?.kind ?? show(model)}.`);
  const { coef, support, summary } = onlyMachine(withRows(data, "inspect"), "inspect");
  if (Number.isFinite(data.params.maxSupportVectors) && summary?.status !== "optimal")
    throw unsupported(
      "inspect needs multipliers, and an approximate model has none.",
      "Fit without maxSupportVectors.",
    );
  const training = data.training ?? notImported("inspect");
  const f = evaluate(data, X, "decisionValues");
  const same = "inspect needs the X and y that were fitted, in the same order.";
  if (f.length !== training.rows) throw invalidData(`X has ${f.length} rows, not ${training.rows}. ${same}`);
  checkLabels(y, f.length, data.classes[0]);
  const signed = new Float64Array(f.length);
  for (let s = 0; s < support.length; s++) signed[training.support[support[s]]] = coef[s];

  const reports: RowReport[] = [];
  for (let row = 0; row < f.length; row++) {
    const t = Number(y[row] === data.classes[1]) - Number(y[row] === data.classes[0]);
    if (signed[row] && Math.sign(signed[row]) !== t)
      throw invalidData(`Row ${row} was not labelled ${show(y[row])} in training. ${same}`, {
        row,
      });
    if (!t) continue;
    const functionalMargin = t * f[row];
    const [alpha, slack] = [Math.abs(signed[row]), Math.max(0, 1 - functionalMargin)];
    reports.push({ row, alpha, functionalMargin, slack, role: roleOf(functionalMargin, data.params.tol) });
  }
  return reports;
}
