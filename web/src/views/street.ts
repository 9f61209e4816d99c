import { cross, least } from "d3-array";
import { css, html, nothing } from "lit";
import { whyFlat } from "../fit/describe.ts";
import type { Fit, TwoClassFit } from "../fit/fit.ts";
import { cleanWeights, withoutNoise } from "../fit/noise.ts";
import { hasSlack, hasWidth, targetOf } from "../fit/readings.ts";
import type { Point } from "../geometry/points.ts";
import { rulerLayer } from "../layers/ruler.ts";
import { streetLayers } from "../layers/street.ts";
import { formatCost } from "../text/format.ts";
import { equation, fraction, m, math, signed } from "../text/math.ts";
import { properties } from "../theme/properties.ts";
import type { Content, ViewDefinition } from "./shared/view.ts";
import { renderLegend } from "./street/legend.ts";

const hasStraightStreet = (fit: Fit): fit is TwoClassFit =>
  fit.task === "two-class" && fit.settings.kernel === "linear" && !fit.summary.flat;

/** The two closest support vectors that face each other across the street: x₋ and x₊. */
function facingPair({ points, rows, model }: TwoClassFit): [Point, Point] | undefined {
  const [negative, positive] = model.classes.map((label) =>
    points
      .filter((point, i) => point.label === label && rows[i].alpha > 0 && rows[i].role === "on-margin")
      .slice(0, 20),
  );
  return least(cross(negative, positive), ([a, b]) => Math.hypot(a.x - b.x, a.y - b.y));
}

function caption(fit: Fit): Content {
  if (fit.task === "regression") {
    return html`Regression finds the flattest curve whose tube holds the points, and pays for each one left outside.`;
  }
  if (fit.summary.flat) {
    return html`Here ${math`*w = 0`}, because ${whyFlat(fit)}: try another kernel.`;
  }
  if (fit.task === "one-class" && fit.settings.kernel !== "rbf") {
    return html`With one class, the boundary parts the points from the feature space’s origin, and leaves out a share of at most ${math`ν`}.`;
  }
  if (fit.task === "one-class") {
    return html`With one class, the boundary wraps the bulk of the points and leaves out a share of at most ${math`ν`}.`;
  }
  if (fit.task === "multi-class") {
    return html`Each pair of classes gets a street of its own, and the pairs vote: a class holds the ground where it wins them all.`;
  }
  if (fit.settings.kernel === "sigmoid") {
    return html`The sigmoid kernel is not a true dot product, so its street has no width, though the ringed points still decide it.`;
  }
  if (fit.settings.kernel !== "linear") {
    return html`The street is straight in the kernel’s feature space, so here it curves, and the ringed points alone hold it in place.`;
  }
  if (!fit.rows.some(hasSlack)) {
    return html`Of all the streets between the two classes this is the widest, and the ringed points alone hold it in place.`;
  }
  if (fit.settings.estimator === "nu-svc") {
    return html`The street widens until a share ${math`ν`} of the points hold it: no more than that have slack, and no fewer are support vectors.`;
  }
  return html`A soft margin buys a wider street by letting points in, at a price of ${math`C`} for each unit of slack.`;
}

function decisionFormula(fit: Fit) {
  const { task, model, settings } = fit;
  if (task === "multi-class") {
    const count = model.classes.length;
    return equation(m`${fraction(m`${count}·${count - 1}`, 2)} = ${(count * (count - 1)) / 2} " streets"`);
  }
  const b = signed(withoutNoise(model.intercept));
  const x = task === "regression" ? "x" : "*x";
  if (fit.summary.flat)
    return equation(m`f(${x})`, m`= b = ${withoutNoise(Number(model.intercept.toFixed(6)))}`);
  if (settings.kernel !== "linear") {
    const weight = { "two-class": "a_i t_i", regression: "(a_i − â_i)", "one-class": "a_i" }[task];
    return equation(m`f(${x})`, m`= Σ_i ${weight} k(${x}_i, ${x}) ${b}`);
  }
  const [w1, w2] = cleanWeights(model.coef, fit);
  const terms = task === "regression" ? m`${w1} x` : m`${w1} x_1 ${signed(w2)} x_2`;
  return equation(m`f(${x})`, m`= ${terms} ${b}`);
}

/** ν lies between the share of points with slack and the share that are support vectors. */
function sharesFormula({ rows, settings, model }: Fit) {
  const share = (count: number) => fraction(count, rows.length);
  return equation(
    m`${share(rows.filter(hasSlack).length)} ≤ ν = ${settings.nu} ≤ ${share(model.support.length)}`,
  );
}

function widthFormula(fit: Fit) {
  if (fit.task === "regression")
    return equation(m`"tube" = f(x) ± ε`, m`= f(x) ± ${fit.model.params.epsilon ?? 0}`);
  if (fit.task === "one-class") return sharesFormula(fit);
  if (!hasWidth(fit)) return nothing;
  const name = fit.settings.kernel === "linear" ? m`"width"` : m`"width in the feature space"`;
  const projected =
    hasStraightStreet(fit) && facingPair(fit) ? [m`= (*x_+ − *x_−)·${fraction("*w", "‖*w‖")}`] : [];
  return equation(name, ...projected, m`= ${fraction(2, "‖*w‖")} = ${fit.summary.width}`);
}

function renderBargain(fit: Fit) {
  if (fit.task !== "two-class" || !hasWidth(fit)) return nothing;
  if (fit.settings.estimator === "svc") return renderObjective(fit);
  return html`<div><p class="street-title">With slack, and support vectors</p>${sharesFormula(fit)}</div>`;
}

/** A boundary can lie so far away that the plot is all one colour. */
function renderOneSided(fit: Fit) {
  if (fit.task !== "two-class" || fit.summary.flat) return nothing;
  const sides = new Set(fit.rows.map(({ value }, index) => targetOf(fit, index) * value > 0));
  return sides.size > 1
    ? nothing
    : html`<p class="note">Every point is on one side of the boundary, which may lie beyond the plot.</p>`;
}

/** The two terms of the objective, side by side. */
function renderObjective({ settings, summary: { narrowness, penalty, primal } }: TwoClassFit) {
  return html`<div class="street-objective">
    <p class="street-title">What the solver minimises <span>${formatCost(primal)}</span></p>
    <div class="street-bar" aria-hidden="true" ${properties({ "--share": narrowness / primal || 0 })}></div>
    <div class="street-terms">
      <p>${math`½‖*w‖^2 = ${formatCost(narrowness)}`} <span class="note">the cost of narrowness</span></p>
      <p class=${penalty > 0 ? "paid" : ""}>${math`C Σ ξ = ${formatCost(penalty)}`} <span class="note">${settings.c === Infinity ? "no slack is allowed" : "the cost of slack"}</span></p>
    </div>
  </div>`;
}

export const street: ViewDefinition = {
  title: "Street",
  styles: css`
    .street-title { display: flex; justify-content: space-between; margin: 6px 0; font-size: 14px; font-weight: 600; }
    .street-title span { color: var(--muted); font-weight: 400; font-variant-numeric: tabular-nums; }
    .street-legend { display: grid; gap: 4px; margin: 0; padding: 0; font-size: 14px; list-style: none; }
    .street-legend li { display: flex; align-items: center; gap: 9px; }
    .street-legend svg { flex: none; width: 20px; height: 20px; }
    .street-legend b { margin-left: auto; font-weight: 400; font-variant-numeric: tabular-nums; }
    .street-legend .none { color: var(--muted); }
    .street-legend + .street-legend { margin-top: 10px; padding-top: 10px; border-top: 1px solid var(--line); }
    .street-bar {
      height: 5px; border-radius: 3px;
      background: linear-gradient(to right, var(--ink) calc(100% * var(--share)), var(--danger) 0);
    }
    .street-terms { display: flex; align-items: baseline; justify-content: space-between; gap: 8px; margin-top: 7px; }
    .street-terms p { display: grid; justify-items: start; margin: 0; }
    .street-terms p + p { justify-items: end; }
    .street-terms .paid { color: var(--danger); }
  `,
  open: () => ({
    caption,
    formula: (fit) => html`${decisionFormula(fit)} ${widthFormula(fit)}`,
    panel: (fit) => html`${renderLegend(fit)} ${renderOneSided(fit)} ${renderBargain(fit)}`,
    layers: (fit) => streetLayers(fit, ...(hasStraightStreet(fit) ? [rulerLayer(fit, facingPair(fit))] : [])),
  }),
};
