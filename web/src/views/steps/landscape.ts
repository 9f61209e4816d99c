// With three points the balance Σ a t = 0 gives the lone point's multiplier as the sum of the other two,
// so the dual is a surface over a plane.

import { max, range, sum } from "d3-array";
import { html, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { ACROSS, chart, dot, label, trace, WIDTH } from "../../charts/chart.ts";
import { type Axis, planeOf } from "../../charts/plane.ts";
import type { LinearScale } from "../../charts/scale.ts";
import { ringsOf } from "../../drawing/contours.ts";
import { polygon } from "../../drawing/paths.ts";
import type { Figure } from "../../figure/figure.ts";
import type { Fit, TwoClassFit } from "../../fit/fit.ts";
import type { Pixel } from "../../geometry/plane.ts";
import { formatCount, formatNumber } from "../../text/format.ts";
import { math } from "../../text/math.ts";
import { symbolsOf } from "../../text/notation.ts";
import { nameOf, subscriptOf } from "../shared/parts.ts";
import { multipliersAfter, type Run } from "./run.ts";

const HEIGHT = 270;
/** Places along each side at which the dual is worked out. */
const PLACES = 60;
/** The contours' heights, as shares of the summit's. */
const LEVELS = [-3, -2, -1, -0.5, 0, 0.25, 0.5, 0.7, 0.85, 0.95, 0.99, 1.15, 1.4, 2, 3, 5];
/** The box is shown whole while C is within this many times the largest multiplier. */
const NEAR_BOX = 3;

export const hasLandscape = ({ points }: Fit) => points.length === 3;

/** The two points of one class, and then the lone one. */
function rolesOf({ y }: TwoClassFit): [number, number, number] {
  const lone = y.findIndex((label) => y.indexOf(label) === y.lastIndexOf(label));
  const [p, q] = [0, 1, 2].filter((index) => index !== lone);
  return [p, q, lone];
}

/** Σ a − ½ ΣΣ a a t t k, as a function of the first two multipliers. */
function dualOf(fit: TwoClassFit): (first: number, second: number) => number {
  const kernel = fit.model.kernelMatrix(rolesOf(fit).map((index) => fit.X[index]));
  return (first, second) => {
    const weights = [first, second, -(first + second)];
    return (
      2 * (first + second) - 0.5 * sum(kernel, (k, at) => weights[Math.floor(at / 3)] * weights[at % 3] * k)
    );
  };
}

function contourLines(fit: TwoClassFit, x: LinearScale, y: LinearScale) {
  const dual = dualOf(fit);
  const [[left, right], [bottom, top]] = [x.range, y.range];
  const [across, down] = [(right - left) / (PLACES - 1), (bottom - top) / (PLACES - 1)];
  const heights = range(PLACES ** 2).map((k) =>
    dual(x.invert(left + across * (k % PLACES)), y.invert(top + down * Math.floor(k / PLACES))),
  );
  // A ring is broken off where it closes outside the places.
  const isInside = (place: number) => place >= 0 && place <= PLACES - 1;
  const pixelOf = ([i, j]: Pixel): Pixel | undefined =>
    isInside(i) && isInside(j) ? [left + across * i, top + down * j] : undefined;
  const rings = LEVELS.flatMap((share) => ringsOf(heights, PLACES, share * fit.model.summary.dualObjective));
  return rings.map((ring) => trace(ring.map(pixelOf), "steps-contour"));
}

/** The dual's contours, the multipliers that are allowed, and the path of the first `count` steps. */
export function landscapeChart(figure: Figure, run: Run, count: number, others: readonly Run[]) {
  const { fit } = run;
  const { c } = fit.settings;
  const { a } = symbolsOf(figure.settings);
  const [p, q, lone] = rolesOf(fit);
  const pathOf = (of: Run) => range(of.steps.length + 1).map((taken) => multipliersAfter(of, taken));
  const [path, ...otherPaths] = [run, ...others].map(pathOf);
  const largest = max([path, ...otherPaths].flat(), (alpha) => Math.max(alpha[p], alpha[q])) || 1;
  const boxed = c <= NEAR_BOX * largest;
  const reach = boxed ? 1.15 * c : 1.4 * largest;
  const axis = (index: number): Axis => ({
    title: `multiplier ${a} of ${nameOf(fit, index)}`,
    domain: [-0.12 * reach, reach],
  });
  const { x, y, axes } = planeOf({ width: WIDTH, height: HEIGHT, x: axis(p), y: axis(q) });
  const at = (first: number, second: number): Pixel => [x(first), y(second)];
  const pixels = (steps: readonly Float64Array[]) => steps.map((alpha) => at(alpha[p], alpha[q]));

  // The lone multiplier's bound cuts the box along its diagonal.
  const edge = Math.min(c, reach);
  const allowed = [at(0, 0), at(edge, 0), at(edge, c - edge), at(c - edge, edge), at(0, edge)];
  const summit = at(fit.rows[p].alpha, fit.rows[q].alpha);
  const taken = pixels(path.slice(0, count + 1));
  const dual = formatNumber(run.steps[count - 1]?.dualObjective ?? 0, 4);
  const best = formatNumber(fit.model.summary.dualObjective, 4);
  const picture = svg`${axes} ${label(`dual ${dual} of ${best}`, [ACROSS[1], 12], "end", "value")}
    <path class="steps-allowed" d=${polygon(allowed)} />
    ${guard([run, others[0]], () => contourLines(fit, x, y))}
    ${boxed ? [trace([at(c, 0), at(c, c), at(0, c)], "guide"), label("the box, up to C", [x(c), y(c) - 5], "end")] : undefined}
    ${otherPaths.map((other) => trace(pixels(other), "faint"))} ${trace(pixels(path), "accent thin dashed")} ${trace(taken, "accent")}
    ${dot(summit, "hollow")} ${label("summit", [summit[0] + 8, summit[1] - 7], "start", "value")} ${dot(taken[count], "accent")}`;
  return html`${chart(HEIGHT, picture, `The dual’s contours over the multipliers of ${nameOf(fit, p)} and ${nameOf(fit, q)}. After ${formatCount(count, "step")} the dual is ${dual}; the summit is ${best}.`)}
    <p class="note">
      The balance gives ${math`a_${subscriptOf(fit, lone)} = a_${subscriptOf(fit, p)} + a_${subscriptOf(fit, q)}`}. The shaded part keeps all three
      ${c === Infinity ? "at 0 or more" : html`between 0 and ${math`C`}`}, and the summit is its highest place.
    </p>`;
}
