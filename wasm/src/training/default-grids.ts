import type { DataScale } from "./estimator.ts";
import type { Settings } from "./settings.ts";

/** The ratio between neighbours on an axis. */
const GRID_STEP = 4;

/** unit × 2^from, and on by steps up to unit × 2^to. */
function powers(unit: number, from: number, to: number): number[] {
  return Array.from({ length: (to - from) / 2 + 1 }, (_, step) => unit * 2 ** from * GRID_STEP ** step);
}

/**
 * C × ‖x‖² sets how closely a linear machine fits. The axis starts where the widest columns begin to count, and
 * ends where columns of unit size do, since unscaled tables have both.
 */
export function linearCAxis({ gamma, output }: DataScale): number[] {
  const exponent = Math.round(Math.log2(gamma));
  const [from, to] = [exponent - 5, Math.max(exponent + 9, 5)];
  const [cells, stride] = [8, Math.ceil((to - from) / 7)];
  return Array.from({ length: cells }, (_, step) => output * 2 ** (from + stride * step));
}

export function cAxis(scale: DataScale, { kernel }: Settings, highestPower: number): number[] {
  return kernel === "linear" ? linearCAxis(scale) : powers(scale.output, -3, highestPower);
}

/** Classes that overlap have a margin only from some ν up, which nears the largest as they merge. */
export function nuAxis({ largestNu }: DataScale, { classWeight }: Settings): number[] {
  const shares = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99];
  // Only balanced weights allow the same ν in every fold.
  if (classWeight === "balanced") shares.push(1);
  return shares.map((share) => Number((share * largestNu).toPrecision(3)));
}

export function kernelAxes({ gamma }: DataScale, { kernel }: Settings): Record<string, number[]> {
  if (kernel === "rbf") return { gamma: powers(gamma, -8, 4) };
  return kernel === "poly" || kernel === "sigmoid" ? { gamma: powers(gamma, -4, 0) } : {};
}

/** Multiplying y, C, ε and `tol` by one number multiplies f by it, so any units tune alike. */
export const tolAxis = ({ output, bulk }: DataScale): number[] => [Math.min(output / 1000, bulk / 10)];
export const epsilonAxis = ({ bulk }: DataScale): number[] => [bulk / 10];
