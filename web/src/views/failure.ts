import { extent } from "d3-array";
import { SvmError } from "widemargin";
import type { Figure } from "../figure/figure.ts";
import type { Failure } from "../fit/fit.ts";
import { labelsOf, type Point } from "../geometry/points.ts";
import { hullsLayer, meetingLayer } from "../layers/hulls.ts";
import { pointsLayer } from "../layers/points.ts";
import type { Layer } from "../plot/scene.ts";
import { isClassification, isRegression } from "../settings/table.ts";
import { formatLabel, formatNumber } from "../text/format.ts";
import { softMargin } from "./shared/obstacles.ts";
import type { Offer } from "./shared/view.ts";

interface Explanation {
  readonly layers: readonly Layer[];
  readonly obstacle: { readonly reason: string; readonly offers: readonly Offer[] };
}

const explained = (
  reason: string,
  offers: readonly Offer[] = [],
  layers: readonly Layer[] = [pointsLayer],
) => ({
  layers,
  obstacle: { reason, offers },
});

/** Two points in one place with different labels, which nothing can separate. */
function findClash(points: readonly Point[]): Point | undefined {
  const seen = new Map<string, Point>();
  for (const point of points) {
    const place = `${point.x} ${point.y}`;
    if ((seen.get(place) ?? point).label !== point.label) return point;
    seen.set(place, point);
  }
  return undefined;
}

/** The witness weighs each class's points so that the two means coincide. */
function hullLayers(points: readonly Point[], witness: ArrayLike<number>): Layer[] {
  const labels = labelsOf(points.filter((_, index) => witness[index] > 0));
  const mean = (axis: "x" | "y") =>
    points.reduce((sum, point, index) => sum + (witness[index] * point[axis]) / 2, 0);
  return [
    hullsLayer(points, labels),
    pointsLayer,
    meetingLayer({ x: mean("x"), y: mean("y") }, "in both hulls"),
  ];
}

function explainInseparable({ settings, points }: Failure, witness: ArrayLike<number>): Explanation {
  const { estimator, kernel, nu, gamma } = settings;
  const clash = findClash(points);
  const rbf: Offer[] =
    clash || kernel === "rbf" ? [] : [{ label: "Try the RBF kernel", settings: { kernel: "rbf" } }];
  if (estimator === "nu-svc") {
    const sizes = labelsOf(points).map((label) => points.filter((point) => point.label === label).length);
    const [smallest, largest] = extent(sizes) as [number, number];
    // Halfway to the largest ν that the classes' sizes allow.
    const larger = Number((nu / 2 + smallest / (smallest + largest)).toPrecision(2));
    return explained(
      `With ν = ${formatNumber(nu)} the street shrinks to nothing: these classes overlap, so more of their points must be allowed inside it.`,
      [...(larger > nu ? [{ label: `Raise ν to ${larger}`, settings: { nu: larger } }] : []), ...rbf],
    );
  }
  if (kernel === "linear") {
    return explained(
      "A hard margin has no solution here. The cross lies in the convex hulls of both classes, so no line can have one class on each side.",
      [softMargin, ...rbf],
      hullLayers(points, witness),
    );
  }
  if (clash) {
    return explained(
      "A hard margin has no solution here, under any kernel: two points of different classes are in the same place.",
      [softMargin],
      [pointsLayer, meetingLayer(clash, "two classes here")],
    );
  }
  if (kernel === "rbf") {
    const sharper = Number((10 * gamma).toPrecision(3));
    return explained(
      "Under the RBF kernel a hard margin exists for any distinct points, but here its street is too thin to compute.",
      [softMargin, { label: `Raise γ to ${formatNumber(10 * gamma)}`, settings: { gamma: sharper } }],
    );
  }
  return explained(
    "A hard margin has no solution that can be computed here: even in this kernel’s feature space, the two classes meet.",
    [softMargin, ...rbf],
  );
}

function explain(failure: Failure, figure: Figure): Explanation {
  const { error, points, settings } = failure;
  const labels = labelsOf(points);
  // The browser cannot run the solver, and no setting will help.
  if (error instanceof SvmError && error.code === "unsupported") return explained(error.message);
  if (points.length === 0)
    return explained(`There are no points yet.${settings.readonly ? "" : " Click on the plot to add some."}`);
  if (isClassification(settings) && labels.length < 2) {
    return explained(
      `Every point is in class ${formatLabel(labels[0], figure.classes)}, and a street needs two sides. Add a point of another class.`,
      [{ label: "Fit one class instead", settings: { estimator: "one-class", kernel: "rbf" } }],
    );
  }
  if (isRegression(settings) && settings.c === Infinity) {
    return explained("Regression needs a finite C.", [{ label: "Set C to 10", settings: { c: 10 } }]);
  }
  if (error instanceof SvmError && error.witness) return explainInseparable(failure, error.witness);
  if (error instanceof SvmError && error.code === "infeasible-nu" && error.limit) {
    const nu = Number((0.95 * error.limit).toPrecision(2));
    return explained(
      `ν can be at most ${formatNumber(error.limit)} here: each class must supply half of the multipliers’ total, and the smaller has too few points.`,
      [{ label: `Lower ν to ${nu}`, settings: { nu } }],
    );
  }
  const usual = { c: undefined, nu: undefined, gamma: undefined, degree: undefined, coef0: undefined };
  const again = [{ label: "Try again with the usual parameters", settings: usual }];
  // The library's own advice is about options that a figure does not have.
  if (error instanceof SvmError && error.code === "numerical") {
    return explained(
      "The numbers here are too large for the computer’s sixteen digits to give an answer that can be trusted. A smaller C, γ or degree will help, as will smaller coordinates.",
      again,
    );
  }
  return explained(
    `No model could be fitted. ${error instanceof Error ? error.message : String(error)}`,
    again,
  );
}

/** Why there is no model, in a student's terms, and what would give one. No offer is made that the controls cannot take back. */
export function explainFailure(failure: Failure, figure: Figure): Explanation {
  const { layers, obstacle } = explain(failure, figure);
  const { controls } = figure.settings;
  const isReversible = ({ settings }: Offer) =>
    Object.entries(settings).every(
      ([name, value]) => value === undefined || (controls?.includes(name) ?? true),
    );
  return explained(obstacle.reason, obstacle.offers.filter(isReversible), layers);
}
