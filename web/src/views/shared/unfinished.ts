import type { TwoClassFit } from "../../fit/fit.ts";
import { functionLayer } from "../../layers/field.ts";
import { pointsLayer } from "../../layers/points.ts";
import { ringsLayer } from "../../layers/rings.ts";
import type { Evaluate } from "../../plot/lattice.ts";
import type { Layer } from "../../plot/scene.ts";

/** The street and the rings of multipliers that need not be the solution. With all of them zero there is neither. */
export function unfinishedLayers(fit: TwoClassFit, alpha: ArrayLike<number>, f: Evaluate): Layer[] {
  const rows = fit.rows.map((row, index) => ({ ...row, alpha: alpha[index], role: "on-margin" as const }));
  if (rows.every((row) => row.alpha === 0)) return [pointsLayer];
  return [functionLayer(f, fit.model.classes), pointsLayer, ringsLayer({ ...fit, rows }, false)];
}
