import type { Fit } from "../../fit/fit.ts";
import { withoutNoise } from "../../fit/noise.ts";

export interface Loss {
  readonly name: string;
  /** The class of its curve. */
  readonly kind: string;
  at(value: number): number;
  /** How steeply it falls towards its best, which is how hard a point pushes, in units of C. */
  push(value: number): number;
}

/** What a point costs, as a function of its t·f. The logistic loss is in bits, so that every curve passes through (0, 1). */
const classLosses: readonly Loss[] = [
  { name: "Hinge", kind: "accent", at: (z) => Math.max(1 - z, 0), push: (z) => Number(z < 1) },
  { name: "0–1", kind: "loss-steps", at: (z) => Number(z <= 0), push: () => 0 },
  {
    name: "Logistic",
    kind: "loss-smooth",
    at: (z) => (Math.max(-z, 0) + Math.log1p(Math.exp(-Math.abs(z)))) / Math.LN2,
    push: (z) => 1 / (1 + Math.exp(z)) / Math.LN2,
  },
  { name: "Squared", kind: "loss-squared", at: (z) => (1 - z) ** 2, push: (z) => 2 * (1 - z) },
];

/** The same for a regression, as a function of y − f. */
const regressionLosses = (epsilon: number): readonly Loss[] => [
  {
    name: "ε-insensitive",
    kind: "accent",
    at: (r) => Math.max(Math.abs(r) - epsilon, 0),
    push: (r) => Number(Math.abs(r) > epsilon),
  },
  { name: "Absolute", kind: "loss-smooth", at: Math.abs, push: (r) => Number(r !== 0) },
  { name: "Squared", kind: "loss-squared", at: (r) => r * r, push: (r) => 2 * Math.abs(r) },
];

/** The model's own loss comes first. */
export const lossesOf = (fit: Fit) =>
  fit.task === "regression" ? regressionLosses(fit.model.params.epsilon ?? 0) : classLosses;

/** A point's t·f or y − f. Within the solver's tolerance of the loss's corner, it is on it. */
export function readValue(fit: Fit, index: number): number {
  const { value, role } = fit.rows[index];
  if (role !== "on-margin") return withoutNoise(value);
  return fit.task === "regression" ? Math.sign(value) * (fit.model.params.epsilon ?? 0) : 1;
}
