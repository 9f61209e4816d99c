import { css, html } from "lit";
import type { TwoClassFit } from "../fit/fit.ts";
import { streetLayers } from "../layers/street.ts";
import { MAX_MULTIPLIERS } from "../settings/entries.ts";
import { isSeeded, type Settings } from "../settings/table.ts";
import { m, math } from "../text/math.ts";
import { conditionsFormula, interceptTable, staircase } from "./kkt/conditions.ts";
import { studentIdField } from "./kkt/hand-in.ts";
import { Worksheet } from "./kkt/worksheet.ts";
import { unlessAtMost, unlessPosedWithC, unlessTwoClasses } from "./shared/obstacles.ts";
import { toggle } from "./shared/parts.ts";
import type { ViewDefinition } from "./shared/view.ts";

/** Homework has no controls to read these from. */
function problemOf({ c, kernel, gamma, degree, coef0 }: Settings) {
  const margin = c === Infinity ? "a hard margin" : math`C = ${String(c)}`;
  const product = m`${String(gamma)} *x·*z ${coef0 < 0 ? "−" : "+"} ${String(Math.abs(coef0))}`;
  const formula = {
    linear: undefined,
    poly: math`(${product})^{${degree}}`,
    rbf: math`"exp"(−${String(gamma)} ‖*x − *z‖^2)`,
    sigmoid: math`"tanh"(${product})`,
  }[kernel];
  return html`${margin}${formula && html` and the kernel ${formula}`}`;
}

export const kkt: ViewDefinition = {
  title: "KKT",
  styles: css`
    .kkt-sheet input[type="text"] { width: 64px; min-height: 28px; padding-block: 0; text-align: right; }
    .kkt-sheet .scroller { max-height: 236px; }
    .kkt-checks { display: grid; gap: 5px; margin: 0; padding: 0; font-size: 14px; list-style: none; }
    .kkt-checks li { display: flex; align-items: baseline; gap: 8px; }
    .kkt-sign { display: inline-block; flex: none; width: 1em; color: var(--class-2); font-weight: 700; }
    .kkt-sign.fails { color: var(--danger); }
    .kkt-verdict { min-height: 3em; }
    .kkt-answers { gap: 6px 12px; font-size: 14px; }
    .kkt-slip { margin: 0; }
    .kkt-hand-in input { flex: 1 1 100px; min-width: 0; }
  `,
  open(figure) {
    const worksheet = new Worksheet(figure);
    let chart: ReturnType<typeof staircase>;
    /** What was typed, kept while the solver's answer is on show. */
    let setAside: readonly string[] = [];

    const byHand = () => figure.settings.homework || figure.settings.multipliers !== null;
    const asksForId = () => figure.settings.homework && figure.settings.personal && isSeeded(figure.settings);
    /** Until it is given, the points are not this student's. */
    const lacksId = () => asksForId() && !figure.settings.studentId;
    const swap = () => {
      const { multipliers } = figure.settings;
      figure.set({ multipliers: multipliers ? undefined : setAside });
      setAside = multipliers ?? [];
    };

    const content = (fit: TwoClassFit) =>
      byHand() ? worksheet.panel(fit) : [chart(), interceptTable(figure, fit)];

    return {
      obstacle(fit: TwoClassFit) {
        const tooMany = byHand()
          ? unlessAtMost(fit, MAX_MULTIPLIERS, "Multipliers are typed one by one.")
          : undefined;
        const giveUp = { label: "Show the solver’s", settings: { multipliers: undefined } };
        return (
          unlessTwoClasses(fit) ??
          unlessPosedWithC(fit) ??
          (tooMany && { ...tooMany, offers: [giveUp, ...tooMany.offers] })
        );
      },
      update(fit: TwoClassFit) {
        chart = staircase(figure, fit);
      },
      concealed: byHand,
      check: (fit: TwoClassFit) => (byHand() && !lacksId() ? worksheet.check(fit) : undefined),
      caption: (fit) =>
        byHand()
          ? html`Find a multiplier ${math`a`} for each point, so that every condition holds with ${problemOf(fit.settings)}.`
          : html`At the optimum every point lies on the chart’s shaded track, so a point clear of the street must have ${math`a = 0`}.`,
      formula: (fit: TwoClassFit) => (byHand() ? "" : conditionsFormula(figure, fit)),
      panel: (fit: TwoClassFit) => html`<div class="stack">
        ${asksForId() ? studentIdField(figure) : undefined}
        ${lacksId() ? html`<p class="note">Type it and press Enter, to get your own problem.</p>` : content(fit)}
        ${
          figure.settings.homework || fit.points.length > MAX_MULTIPLIERS
            ? undefined
            : html`<div class="row">${toggle("Try your own multipliers", byHand(), swap)}</div>`
        }
      </div>`,
      layers: (fit: TwoClassFit) => (lacksId() ? [] : byHand() ? worksheet.layers(fit) : streetLayers(fit)),
      close: () => worksheet.close(),
    };
  },
};
