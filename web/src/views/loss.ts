import { range } from "d3-array";
import { css, html } from "lit";
import { level } from "../charts/chart.ts";
import type { Figure } from "../figure/figure.ts";
import type { Fit } from "../fit/fit.ts";
import { formatNumber } from "../text/format.ts";
import { equation, m, math, signed } from "../text/math.ts";
import { lossChart } from "./loss/chart.ts";
import { type Loss, lossesOf, readValue } from "./loss/losses.ts";
import { obstacle, softMargin, unlessPosedWithC, unlessTwoClasses } from "./shared/obstacles.ts";
import { dataTable, litIn, nameOf, plainRow, subscriptOf } from "./shared/parts.ts";
import type { Obstacle, ViewDefinition } from "./shared/view.ts";

function unlessPriced(fit: Fit): Obstacle | undefined {
  if (fit.task === "regression") return undefined;
  const wall = "A hard margin puts no price on entering the street: it forbids it, so its loss is a wall.";
  const hard = fit.settings.c === Infinity ? obstacle(fit, wall, softMargin) : undefined;
  return unlessTwoClasses(fit) ?? unlessPosedWithC(fit) ?? hard;
}

/** The lit point, or else one that does not push, far enough from the corner for the losses to differ. */
function pointToTell(figure: Figure, fit: Fit): number {
  const { rows } = fit;
  const idle = range(rows.length)
    .filter((index) => rows[index].alpha === 0)
    .sort((i, j) => Math.abs(rows[i].value) - Math.abs(rows[j].value));
  return litIn(figure, fit) ?? idle[Math.floor(idle.length / 3)] ?? 0;
}

function lossTable(fit: Fit, index: number) {
  const { rows, settings } = fit;
  const value = readValue(fit, index);
  const row = (loss: Loss, place: number) => {
    // At its corner the model's own loss has every slope from 0 to 1, and the solver has found the one that balances.
    const pushOf = (point: number) =>
      place === 0 ? rows[point].alpha / settings.c : loss.push(readValue(fit, point));
    const key = html`<svg class="loss-key" viewBox="0 -4 20 8" aria-hidden="true">${level(0, [1, 19], loss.kind)}</svg>`;
    const pushing = range(rows.length).filter((point) => pushOf(point) !== 0).length;
    return plainRow(html`${key} ${loss.name}`, [
      formatNumber(loss.at(value), 2),
      formatNumber(pushOf(index), 2),
      pushing.toLocaleString("en"),
    ]);
  };
  return dataTable(
    "The losses compared",
    [nameOf(fit, index), "Loss", "Push", "Points that push"],
    lossesOf(fit).map(row),
  );
}

export const loss: ViewDefinition = {
  title: "Loss",
  styles: css`
    .trace.loss-steps { stroke: var(--ink); stroke-width: 1.25; }
    .trace.loss-smooth { stroke: var(--class-2); stroke-width: 1.5; stroke-dasharray: 6 4; }
    .trace.loss-squared { stroke: var(--class-3); stroke-width: 1.75; stroke-dasharray: 0.5 4; }
    .loss-key { width: 20px; height: 8px; vertical-align: 1px; }
  `,
  open(figure) {
    let drawChart: ReturnType<typeof lossChart>;
    return {
      obstacle: unlessPriced,
      update(fit) {
        drawChart = lossChart(figure, fit);
      },
      caption: ({ task }) =>
        task === "regression"
          ? html`A point pushes as hard as its loss is steep, and inside the tube the loss is flat, so ${math`a = 0`} there.`
          : html`A point pushes as hard as its loss is steep, and past the margin the hinge is flat, so ${math`a = 0`} there.`,

      formula(fit) {
        const index = pointToTell(figure, fit);
        const [i, value] = [subscriptOf(fit, index), readValue(fit, index)];
        const slack = lossesOf(fit)[0].at(value);
        const [rule, numbers] =
          fit.task === "regression"
            ? [m`|y_${i} − f_${i}| − ε`, m`${Math.abs(value)} − ${fit.model.params.epsilon ?? 0}`]
            : [m`1 − t_${i} f_${i}`, m`1 ${signed(-value)}`];
        return html`${equation(m`ξ_${i} = "max"(0, ${rule})`)} ${equation(m`= "max"(0, ${numbers})`, m`= ${slack}`)}`;
      },

      panel(fit) {
        const index = pointToTell(figure, fit);
        return html`<div class="stack">
          ${drawChart(index)} ${lossTable(fit, index)}
          <p class="note">
            The push is the slope at this model’s ${math`f`}, in units of ${math`C`}.
            ${
              fit.task === "regression"
                ? "The other losses have no flat part, so nearly every point would be a support vector."
                : "The logistic and squared losses have no flat part, so nearly every point would be a support vector. The 0–1 loss has no slope for a solver to follow."
            }
          </p>
        </div>`;
      },
    };
  },
};
