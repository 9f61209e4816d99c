import { extent, max, maxIndex, mean } from "d3-array";
import { html, svg } from "lit";
import { ACROSS, bottomAxis, label, leftAxis, trace, upright } from "../../charts/chart.ts";
import { linearScale } from "../../charts/scale.ts";
import { scatter } from "../../charts/scatter.ts";
import type { Figure } from "../../figure/figure.ts";
import { describeRow } from "../../fit/describe.ts";
import type { TwoClassFit } from "../../fit/fit.ts";
import { withoutNoise } from "../../fit/noise.ts";
import { isAtBound, isFree, targetOf } from "../../fit/readings.ts";
import { columnFormat, formatCost, formatCount, formatNumber } from "../../text/format.ts";
import { equation, m, math } from "../../text/math.ts";
import { symbolsOf } from "../../text/notation.ts";
import { litMark, marksOf, pointChart } from "../shared/linked.ts";
import { dataTable, litIn, nameOf, plainRow, pointRow, shortlist, subscriptOf } from "../shared/parts.ts";

const [TOP, BOTTOM] = [40, 142];
const LISTED = 3;

/** Each point's multiplier against its t·f, on the line that KKT allows. Call the result to draw it. */
export function staircase(figure: Figure, fit: TwoClassFit) {
  const { rows, settings } = fit;
  const hard = settings.c === Infinity;
  const heights = rows.map(({ alpha }) => (hard ? alpha : alpha / settings.c));
  const ceiling = hard ? 1.15 * (max(heights) ?? 1) : 1;
  // Far points all have a = 0. They gather at the edge, and leave the room to the step.
  const [low = 0, high = 0] = extent([0, 2, ...rows.map(({ value }) => value)]);
  const x = linearScale([Math.max(low - 0.2, -5), Math.min(high + 0.2, 7)], ACROSS);
  const y = linearScale([0, ceiling], [BOTTOM, TOP]);
  // Along the track: by t·f, and down the step.
  const along = rows.map(({ value, role }) => (role === "on-margin" ? 1 : value));
  const marks = marksOf(figure, fit, (index) => [x(rows[index].value), y(heights[index])]);
  marks.sort(({ index: i }, { index: j }) => along[i] - along[j] || heights[j] - heights[i]);
  const format = columnFormat(along);
  const describe = (index: number) =>
    `${nameOf(fit, index)}: ${symbolsOf(figure.settings).t}·f = ${format(rows[index].value)}, ${describeRow(fit, index, figure.settings)}`;
  const corners = [
    [hard ? x(1) : ACROSS[0], TOP],
    [x(1), TOP],
    [x(1), BOTTOM],
    [ACROSS[1], BOTTOM],
  ] as const;

  return () => {
    const { t, a } = symbolsOf(figure.settings);
    return pointChart(
      figure,
      { label: `Each point’s multiplier against its ${t}·f`, height: BOTTOM + 32, marks, describe },
      svg`${label(`Multiplier ${a}${hard ? "" : "/C"} against ${t}·f`, [0, 12], "start", "title")}
        ${label("shaded: allowed by KKT", [ACROSS[1], 12], "end")}
        ${leftAxis(y, y.ticks(hard ? 3 : 2))} ${upright(x(0), [TOP, BOTTOM], "guide")}
        ${bottomAxis(x, BOTTOM + 10, x.ticks(6))} ${trace(corners, "broad")}
        ${hard ? undefined : label(`slack: ${a} = C`, [ACROSS[0], TOP - 10])}
        ${label(hard ? `on the margin: ${a} ≥ 0` : "on the margin", [x(1) + 12, TOP + 29])}
        ${label(`clear: ${a} = 0`, [ACROSS[1], BOTTOM - 11], "end")}
        ${scatter(marks)} ${litMark(marks, figure)}`,
    );
  };
}

/** Both products for the lit point, or else for the strongest support vector, and the two objectives. */
export function conditionsFormula(figure: Figure, fit: TwoClassFit) {
  const { rows, summary, settings } = fit;
  const index = litIn(figure, fit) ?? maxIndex(rows, ({ alpha }) => alpha);
  const { alpha, value, slack, role } = rows[index];
  const i = subscriptOf(fit, index);
  // Within the solver's tolerance of the margin, a point is on it.
  const [room, xi] = role === "on-margin" ? [0, 0] : [Math.max(value - 1, 0), slack];
  const mu = isAtBound(alpha, settings.c) ? 0 : settings.c - alpha;
  const products =
    settings.c === Infinity
      ? [equation(m`a_${i} (t_${i} f_${i} − 1)`, m`= ${alpha} × ${room} = ${alpha * room}`)]
      : [
          equation(m`a_${i} (t_${i} f_${i} − 1 + ξ_${i})`, m`= ${alpha} × ${room} = ${alpha * room}`),
          equation(m`μ_${i} ξ_${i} = (C − a_${i}) ξ_${i}`, m`= ${mu} × ${xi} = ${mu * xi}`),
        ];
  return html`${products} ${objectives(summary.primal, summary.dual)}`;
}

export const objectives = (primal: number, dual: number) =>
  equation(m`"primal" = ${formatCost(primal)},`, m`"dual" = ${formatCost(dual)}`);

export function interceptTable(figure: Figure, fit: TwoClassFit) {
  const { rows, model, settings } = fit;
  const free = model.support.filter((index) => isFree(rows[index], settings.c)).map((index) => ({ index }));
  if (free.length === 0) {
    return html`<p class="note">
      No support vector is free (${math`0 < a < C`}), so the conditions only hold ${math`b`} to an interval. The solver takes its middle,
      ${math`b = ${withoutNoise(model.intercept)}`}.
    </p>`;
  }
  const { listed, others } = shortlist(figure, free, LISTED);
  /** The b that would put this point exactly on its margin. */
  const given = ({ index }: { index: number }) =>
    model.intercept + targetOf(fit, index) * (1 - rows[index].value);
  const format = columnFormat([model.intercept, 1], 4);
  const meanOf = (some: typeof free) => format(mean(some, given) ?? Number.NaN);
  const rule = settings.kernel === "linear" ? math`t − *w·*x` : math`t − Σ_i a_i t_i k_i`;
  const table = dataTable(
    "b from each free support vector",
    ["Free", html`Multiplier ${math`a`}`, html`Gives ${rule}`],
    [
      listed.map((point) =>
        pointRow(figure, fit, point.index, [formatNumber(rows[point.index].alpha), meanOf([point])]),
      ),
      others.length > 0 ? plainRow(formatCount(others.length, "other"), ["", meanOf(others)]) : undefined,
      plainRow(html`Mean, ${math`b`}`, ["", meanOf(free)], "total"),
    ],
  );
  const bound = model.support.length - free.length;
  return html`${table}
    <p class="note">
      Each free support vector, with ${settings.c === Infinity ? math`a > 0` : math`0 < a < C`}, has ${math`t f = 1`} and so gives
      ${math`b`}. Their mean evens out rounding.
      ${bound > 0 ? html`The ${bound > 1 ? bound.toLocaleString("en") : "one"} at ${math`a = C`} may have slack, and must be left out.` : ""}
    </p>`;
}
