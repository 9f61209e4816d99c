import { cumsum, sum } from "d3-array";
import { css, html, svg } from "lit";
import { chart, heading, WIDTH } from "../charts/chart.ts";
import type { Figure } from "../figure/figure.ts";
import type { TwoClassFit } from "../fit/fit.ts";
import { cleanWeights, withoutNoise } from "../fit/noise.ts";
import { fieldLayer } from "../layers/field.ts";
import { pointsLayer } from "../layers/points.ts";
import { ringsLayer } from "../layers/rings.ts";
import { columnFormat, formatCount, formatLabel, formatNumber } from "../text/format.ts";
import { equation, m, math } from "../text/math.ts";
import { MAX_ARROWS, pushesLayer } from "./forces/layer.ts";
import { type Push, type Side, type Sides, sidesOf } from "./forces/pushes.ts";
import { unlessDirected, unlessLinear, unlessTwoClasses } from "./shared/obstacles.ts";
import { dataTable, plainRow, pointRow, shortlist } from "./shared/parts.ts";
import type { ViewDefinition } from "./shared/view.ts";

const LISTED = 5;
/** Thinner parts than these could not be told apart in a bar. */
const MAX_PARTS = 40;
/** A heading has room for this many characters beside its total. */
const MAX_HEADING = 40;

function shortened(text: string): string {
  const characters = [...text];
  return characters.length > MAX_HEADING ? `${characters.slice(0, MAX_HEADING).join("")}…` : text;
}

/** Σ a t x */
const weightedSum = (pushes: readonly Push[]) =>
  (["x", "y"] as const).map((axis) => sum(pushes, (push) => push.alpha * push.target * push[axis]));

function balanceChart(figure: Figure, { model }: TwoClassFit, sides: Sides) {
  const unit = (WIDTH - 10) / Math.max(sides[0].total, sides[1].total);
  const nameOf = (k: number) => `Push from class ${formatLabel(model.classes[k], figure.classes)}`;
  const bar = ({ pushes, total }: Side, k: number) => {
    const top = 12 + 42 * k;
    const ends = cumsum(pushes, ({ alpha }) => alpha * unit);
    const part = ({ index, alpha }: Push, p: number) => {
      const lit = index === figure.highlight;
      if (pushes.length > MAX_PARTS && !lit) return undefined;
      return svg`<rect class="forces-part ${lit ? "lit" : ""}" x=${ends[p] - alpha * unit} y=${top + 6} width=${alpha * unit} height="14"
        @pointerenter=${() => figure.hover(index)} @pointerleave=${() => figure.hover(undefined)} />`;
    };
    return svg`${heading(shortened(nameOf(k)), formatNumber(total), top)}
      <rect class="forces-bar" y=${top + 6} width=${total * unit} height="14" fill="var(--class-${figure.classIndex(model.classes[k])})" />
      ${pushes.map(part)}`;
  };
  return chart(
    76,
    sides.map(bar),
    sides.map(({ total }, k) => `${nameOf(k)}: ${formatNumber(total)}.`).join(" "),
  );
}

function termsTable(figure: Figure, fit: TwoClassFit, sides: Sides) {
  const pushes = sides.flatMap((side) => side.pushes).sort((a, b) => b.alpha - a.alpha);
  const { listed, others } = shortlist(figure, pushes, LISTED);
  const format = columnFormat([pushes[0].alpha]);
  const cells = (some: readonly Push[]) => [
    format(
      withoutNoise(
        sum(some, ({ alpha, target }) => alpha * target),
        pushes[0].alpha,
      ),
    ),
    `(${cleanWeights(weightedSum(some), fit)
      .map((value) => formatNumber(value))
      .join(", ")})`,
  ];
  return dataTable(
    "What each support vector adds",
    ["From", html`Push ${math`a_i t_i`}`, html`Part of ${math`*w`}`],
    [
      listed.map((push) => pointRow(figure, fit, push.index, cells([push]))),
      others.length > 0 ? plainRow(formatCount(others.length, "other"), cells(others)) : undefined,
      plainRow("Sum", cells(pushes), "total"),
    ],
  );
}

export const forces: ViewDefinition = {
  title: "Forces",
  styles: css`
    .forces-part { fill: transparent; stroke: var(--paper); stroke-width: 1.5; }
    .forces-part.lit { fill: var(--accent); }
  `,
  open(figure) {
    let sides: Sides;
    return {
      obstacle: (fit: TwoClassFit) =>
        unlessTwoClasses(fit) ??
        unlessLinear(
          fit,
          html`The pushes act along ${math`*w`}, which under this kernel lies in the feature space and has no direction on the plot.`,
        ) ??
        unlessDirected(fit, "there is no street to push on"),
      update(fit: TwoClassFit) {
        sides = sidesOf(fit);
      },
      caption: () =>
        html`Each support vector pushes on the street with strength ${math`a`}, and the pushes balance.`,

      formula(fit: TwoClassFit) {
        const [w1, w2] = cleanWeights(fit.model.coef, fit);
        return html`${equation(m`Σ_i a_i t_i`, m`= ${sides[1].total} − ${sides[0].total} = 0`)}
          ${equation(m`*w = Σ_i a_i t_i *x_i`, m`= (${w1}, ${w2})`)}
          ${equation(m`"width" = 2/‖*w‖ = ${fit.summary.width}`)}`;
      },

      panel: (fit: TwoClassFit) => html`<div class="stack">
        ${balanceChart(figure, fit, sides)} ${termsTable(figure, fit, sides)}
        <p class="note">
          The street neither slides nor turns: the two sides push equally hard, and from directly opposite places (the dotted line).
          ${fit.model.support.length > MAX_ARROWS ? "There are too many arrows to draw, so point at a support vector to see its own." : ""}
        </p>
      </div>`,

      layers: (fit: TwoClassFit) => [fieldLayer(fit), pointsLayer, ringsLayer(fit), pushesLayer(fit, sides)],
    };
  },
};
