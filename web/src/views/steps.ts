import { css, html } from "lit";
import type { Figure } from "../figure/figure.ts";
import type { TwoClassFit } from "../fit/fit.ts";
import { clamp } from "../geometry/plane.ts";
import { pairLayer } from "../layers/pair.ts";
import { pointsLayer } from "../layers/points.ts";
import type { Layer } from "../plot/scene.ts";
import { parsePoints } from "../settings/points.ts";
import { formatCount, formatGap, formatNumber } from "../text/format.ts";
import { equation, m, math } from "../text/math.ts";
import { button } from "../theme/fields.ts";
import { Background } from "./shared/background.ts";
import { unlessAtMost, unlessPosedWithC, unlessTwoClasses } from "./shared/obstacles.ts";
import { dial, nameOf, subscriptOf } from "./shared/parts.ts";
import { unfinishedLayers } from "./shared/unfinished.ts";
import type { ViewDefinition } from "./shared/view.ts";
import { multipliersChart, progressChart } from "./steps/charts.ts";
import { hasLandscape, landscapeChart } from "./steps/landscape.ts";
import { Player } from "./steps/player.ts";
import { distanceFromFit, multipliersAfter, pairAt, type Run, traceRun } from "./steps/run.ts";

const MAX_POINTS = 200;

/** The run on show and, if its rows are shuffled, the one in the points' own order. */
type Runs = readonly [Run, ...Run[]];

function layersAt(run: Run, count: number): Layer[] {
  if (count === 0) return [pointsLayer];
  const [i, j] = pairAt(run, count).map((index) => run.fit.points[index]);
  const street = unfinishedLayers(
    run.fit,
    multipliersAfter(run, count),
    run.steps[count - 1].decisionFunction,
  );
  return [pairLayer([i, j]), ...street];
}

function describeStep(run: Run, count: number): string {
  if (count === 0) return "The start: every multiplier is 0.";
  const [i, j] = pairAt(run, count).map((index) => nameOf(run.fit, index));
  const dual = formatNumber(run.steps[count - 1].dualObjective, 4);
  return `Step ${count} of ${run.steps.length} moves ${i} and ${j}, and the dual is ${dual}.`;
}

function stepFormula(run: Run, count: number) {
  const dual = equation(
    m`Σ_i a_i − ½ Σ_{i j} a_i a_j t_i t_j k_{i j}`,
    m`= ${formatNumber(run.steps[count - 1]?.dualObjective ?? 0, 4)}`,
  );
  if (count === 0) return html`${equation(m`a_i = 0 " for every point"`)} ${dual}`;
  const [before, after] = [count - 1, count].map((taken) => multipliersAfter(run, taken));
  const moves = pairAt(run, count).map(
    (index, k) => m`a_${subscriptOf(run.fit, index)} : ${before[index]} → ${after[index]} ${k ? "" : ","}`,
  );
  return html`${equation(...moves)} ${dual}`;
}

function outcome([run, ...others]: Runs) {
  const length = formatCount(run.steps.length, "step");
  if (!run.finished) {
    return `Pair steps are very slow here, so only the first ${length} are shown. A fit takes larger strides when that happens.`;
  }
  const lengths =
    others.length > 0
      ? `${length} in this order, ${others[0].steps.length.toLocaleString("en")} in the first (grey)`
      : length;
  const convexity =
    run.fit.settings.kernel === "sigmoid"
      ? "The sigmoid kernel’s problem is not convex, so another order may end elsewhere."
      : "Any order ends there: the problem is convex.";
  return html`${lengths}, ending within ${formatGap(distanceFromFit(run))} of the fit’s ${math`f`} at every point. ${convexity}`;
}

const THREE_POINTS = "-1,0,-1,P; 1,2,1,Q; 2,-1,1,R";

/** Where the reader may choose the data at all. */
function offerThreePoints(figure: Figure) {
  const { readonly, controls } = figure.settings;
  if (readonly || controls?.includes("sample") === false || figure.points.length === 3) return undefined;
  const load = () => figure.set({ points: parsePoints(THREE_POINTS), kernel: "linear", step: 0 });
  return html`<div class="row">${button("See the dual of three points", load)}</div>`;
}

export const steps: ViewDefinition = {
  title: "Steps",
  styles: css`
    .steps-buttons .primary { min-width: 62px; }
    .steps-allowed { fill: var(--accent); fill-opacity: 0.1; stroke: var(--accent); stroke-opacity: 0.5; }
    .trace.steps-contour { stroke: var(--edge); stroke-width: 0.75; }
    .steps-buttons > :last-child { margin-left: auto; }
  `,
  open(figure) {
    const background = new Background<Runs>(figure);
    let drawn: { run: Run; count: number; layers: Layer[] } | undefined;

    const runsOf = (fit: TwoClassFit) => {
      const { shuffle } = figure.settings;
      return background.request([fit, shuffle], async (signal) => [
        await traceRun(fit, shuffle, signal),
        ...(shuffle === 0 ? [] : [await traceRun(fit, 0, signal)]),
      ]);
    };
    const length = () => background.value?.[0].steps.length ?? 0;
    const count = () => Math.min(figure.settings.step, length());
    const tell = () => background.value && figure.announce(describeStep(background.value[0], count()));
    const player = new Player(figure, length, tell);
    const go = (step: number) => {
      player.pause();
      figure.set({ step: clamp(step, 0, length()) });
      tell();
    };
    const playOrPause = () => (player.playing ? go(count()) : player.play());
    const shuffle = () => {
      figure.set({ shuffle: (figure.settings.shuffle % 1000) + 1, step: 0 });
      figure.announce("The rows are in a new order, and the run is at its start.");
    };

    const transport = () => html`<div>
      <div class="row steps-buttons">
        ${button(player.playing ? "Pause" : "Play", playOrPause, "primary")}
        ${button("Back", count() > 0 && (() => go(count() - 1)))}
        ${button("Next", count() < length() && (() => go(count() + 1)))}
        ${button("Shuffle", shuffle)}
      </div>
      <div class="dials">${dial({ label: "Step", value: count(), range: [0, length()], text: `${count()} of ${length()}`, change: go })}</div>
    </div>`;

    const charts = ([run, ...others]: Runs) =>
      hasLandscape(run.fit)
        ? landscapeChart(figure, run, count(), others)
        : [multipliersChart(figure, run, count()), progressChart(run, count(), others)];

    return {
      obstacle: (fit: TwoClassFit) =>
        unlessTwoClasses(fit) ??
        unlessPosedWithC(fit) ??
        unlessAtMost(fit, MAX_POINTS, "There would be too many steps to follow."),
      caption: () =>
        "The solver climbs the dual by moving two multipliers at a time, which keeps them in balance.",
      formula(fit: TwoClassFit) {
        const run = runsOf(fit).value?.[0];
        return run ? stepFormula(run, count()) : "";
      },
      panel: (fit: TwoClassFit) =>
        runsOf(fit).show(
          (runs) =>
            html`${transport()} ${charts(runs)} <p class="note steps-outcome">${outcome(runs)}</p> ${offerThreePoints(figure)}`,
        ),
      layers(fit: TwoClassFit) {
        const run = runsOf(fit).value?.[0];
        if (!run) return [pointsLayer];
        if (drawn?.run !== run || drawn.count !== count())
          drawn = { run, count: count(), layers: layersAt(run, count()) };
        return drawn.layers;
      },
      close() {
        player.pause();
        background.cancel();
      },
    };
  },
};
