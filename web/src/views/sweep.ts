import { least } from "d3-array";
import { html } from "lit";
import type { Figure } from "../figure/figure.ts";
import type { TwoClassFit } from "../fit/fit.ts";
import { streetLayers } from "../layers/street.ts";
import { unseenLayer } from "../layers/unseen.ts";
import { formatCost, formatNumber } from "../text/format.ts";
import { equation, m, math } from "../text/math.ts";
import { Background } from "./shared/background.ts";
import { obstacle, unlessAtMost, unlessPosedWithC, unlessTwoClasses } from "./shared/obstacles.ts";
import { costEquation, dataTable, plainRow, toggle } from "./shared/parts.ts";
import { mistakesOf, unseenOnShow, unseenToggle } from "./shared/unseen.ts";
import type { Obstacle, Offer, ViewDefinition } from "./shared/view.ts";
import { pathCharts } from "./sweep/charts.ts";
import {
  FOLDS,
  heldOutErrors,
  type Parameter,
  type Path,
  parameters,
  type Stop,
  stopOf,
  walk,
} from "./sweep/path.ts";

const MAX_POINTS = 1000;

const RBF: Offer = { label: "Use the RBF kernel", settings: { kernel: "rbf" } };
const VARY_C: Offer = { label: "Vary C instead", settings: { sweep: "c" } };

function unlessKernelSuits({ settings }: Figure, fit: TwoClassFit): Obstacle | undefined {
  const { kernel } = fit.settings;
  if (kernel === "linear" && settings.sweep === "gamma")
    return obstacle(fit, html`The linear kernel has no ${math`γ`} to vary.`, RBF, VARY_C);
  if (kernel !== "sigmoid") return undefined;
  return obstacle(
    fit,
    "A sweep follows the street’s width, and the sigmoid kernel, which is not a true dot product, gives it none.",
    RBF,
  );
}

function objectiveFormula({ summary, settings }: TwoClassFit) {
  if (settings.c === Infinity)
    return equation(m`½‖*w‖^2 = ${formatCost(summary.primal)}`, m`", with no slack"`);
  return costEquation(summary, settings.c);
}

function endsOfPath({ y, model }: TwoClassFit, { parameter, stops }: Path) {
  if (parameter === "gamma") return undefined;
  const even = 2 * y.filter((label) => label === model.classes[0]).length === y.length;
  return html`As ${math`C → 0`},
    ${even ? "every point becomes a support vector, because the classes are the same size." : "the larger class need only match the smaller one’s push, so not every point need become a support vector."}
    ${stops.at(-1)?.value === Infinity ? "" : "No hard margin can be found."}`;
}

/** The two ends of the path against its best, on points that none of them has seen. */
function unseenTable(count: number, { parameter, stops }: Path, now: Stop) {
  const best = least(stops, (stop: Stop) => stop.unseenError);
  if (count === 0 || !best) return undefined;
  const row = (name: string, { value, unseenError }: Stop) =>
    plainRow(name, [formatNumber(value), Math.round(count * unseenError)]);
  return dataTable(
    "Mistakes on unseen points",
    [`On ${count} unseen points`, parameters[parameter].symbol, "Wrong"],
    [
      row("This model (the crosses)", now),
      row("The best on the path", best),
      row("The largest", stops[stops.length - 1]),
    ],
  );
}

export const sweep: ViewDefinition = {
  title: "Sweep",
  open(figure) {
    const path = new Background<Path>(figure);
    const heldOut = new Background<number[]>(figure);

    const choice = (parameter: Parameter) =>
      toggle(`Vary ${parameters[parameter].symbol}`, figure.settings.sweep === parameter, () =>
        figure.set({ sweep: parameter }),
      );

    return {
      obstacle: (fit: TwoClassFit) =>
        unlessTwoClasses(fit) ??
        unlessPosedWithC(fit) ??
        unlessKernelSuits(figure, fit) ??
        unlessAtMost(fit, MAX_POINTS, "A sweep fits nearly two hundred models."),
      caption: () =>
        figure.settings.sweep === "c"
          ? html`Drag along the charts: a larger ${math`C`} gives up width to fit the points, which may not help with new ones.`
          : html`Drag along the charts: a larger ${math`γ`} lets the boundary bend more tightly, which may not help with new points.`,
      formula: objectiveFormula,

      panel(fit: TwoClassFit) {
        const parameter = figure.settings.sweep;
        const value = fit.settings[parameter];
        // Moving along the path does not change it.
        const held = JSON.stringify({ ...fit.options, [parameters[parameter].option]: parameter });
        path.request([fit.points, held], (signal) => walk(fit, parameter, signal));
        const charts = (walked: Path) => {
          const stop = walked.parameter === parameter && walked.stops.find((each) => each.value === value);
          if (!stop) heldOut.request([fit], (signal) => heldOutErrors(fit, parameter, [value], signal));
          const error = stop ? stop.heldOutError : (heldOut.value?.[0] ?? Number.NaN);
          const now = stopOf(fit, walked.parameter, error);
          return html`${walked.stops.length > 0 ? pathCharts(figure, fit, walked, now) : undefined}
            ${unseenTable(unseenOnShow(figure, fit).length, walked, now)}
            <p class="note">Held-out error is by ${Math.min(FOLDS, fit.y.length)}-fold cross-validation. ${endsOfPath(fit, walked)}</p>`;
        };
        // Drawing the charts may be what asks for the held-out error.
        const shown = path.show(charts);
        return html`<div class="stack" aria-busy=${heldOut.busy}>
          <div class="row">${fit.settings.kernel === "linear" ? undefined : [choice("c"), choice("gamma")]} ${unseenToggle(figure, fit)}</div>
          ${shown}
        </div>`;
      },
      layers(fit: TwoClassFit) {
        const unseen = unseenOnShow(figure, fit);
        return streetLayers(fit, unseenLayer(unseen, mistakesOf(fit.model, unseen)));
      },
      close() {
        path.cancel();
        heldOut.cancel();
      },
    };
  },
};
