import { invalidOption } from "../input/options.ts";
import type { Dataset } from "./estimator.ts";
import type { Settings } from "./settings.ts";

/** The `epsilon` and the `tol` to suggest, as shares of the range of y. */
const SUGGESTED = { epsilon: 1 / 40, tol: 1 / 1000 };

/** A tube that holds every target makes the best f a constant. Only someone who chose its width can mean that. */
export function checkDefaultTube(
  { estimator, targets = new Float64Array(), sampleWeight }: Dataset,
  { epsilon, tol, given }: Settings,
): void {
  if (!("epsilon" in estimator.rules) || given.includes("epsilon") || !epsilon) return;
  let [least, most] = [Infinity, -Infinity];
  for (let row = 0; row < targets.length; row++) {
    if (sampleWeight?.[row] === 0) continue;
    least = Math.min(least, targets[row]);
    most = Math.max(most, targets[row]);
  }
  const range = most - least;
  if (range === 0 || range > 2 * epsilon + tol) return;
  const suggest = (name: keyof typeof SUGGESTED): number => Number((range * SUGGESTED[name]).toPrecision(1));
  const finerTol = tol > suggest("epsilon") / 2 ? ` and tol: ${suggest("tol")}` : "";
  throw invalidOption(
    "epsilon",
    `y spans only ${Number(range.toPrecision(2))}, which fits inside the default epsilon of ±${epsilon}, so the model would be one constant.`,
    { remedy: `Pass epsilon: ${suggest("epsilon")}${finerTol}.` },
  );
}
