import { max, range } from "d3-array";
import { svg } from "lit";
import { guard } from "lit/directives/guard.js";
import {
  ACROSS,
  bottomAxis,
  chart,
  dot,
  heading,
  label,
  leftAxis,
  level,
  trace,
  upright,
} from "../../charts/chart.ts";
import { linearScale, logScale, type Scale } from "../../charts/scale.ts";
import type { Figure } from "../../figure/figure.ts";
import { TOLERANCE } from "../../fit/rows.ts";
import type { Pixel } from "../../geometry/plane.ts";
import { formatCost, formatNumber } from "../../text/format.ts";
import { symbolsOf } from "../../text/notation.ts";
import { pointChart } from "../shared/linked.ts";
import { nameOf } from "../shared/parts.ts";
import { multipliersAfter, pairAt, type Run } from "./run.ts";

const DUAL = [72, 24] as const;
const GAP = [156, 108] as const;
const BARS = [56, 22] as const;

/** The dual rising to its optimum, and the worst violation falling to the tolerance. `others` are drawn faintly. */
export function progressChart(run: Run, count: number, others: readonly Run[]) {
  const runs = [...others, run];
  const best = run.fit.summary.dual;
  const x = linearScale([0, max(runs, ({ steps }) => steps.length) ?? 1], ACROSS);
  const dual = linearScale([0, best], DUAL);
  const worst = max(runs, ({ steps }) => max(steps, (step) => step.violation)) ?? 1;
  const gap = logScale([TOLERANCE / 10, Math.max(worst, 1)], GAP);
  const spotOn = ({ steps }: Run, y: Scale, taken: number): Pixel | undefined => {
    const step = steps[taken - 1];
    if (y === dual) return [x(taken), y(step?.dualObjective ?? 0)];
    return step && [x(taken), y(step.violation)];
  };
  const line = (of: Run, y: Scale) =>
    trace(
      range(of.steps.length + 1).map((taken) => spotOn(of, y, taken)),
      of === run ? "" : "faint",
    );
  const now = run.steps[count - 1];
  const here = [dual, gap].map((y) => spotOn(run, y, count));
  return chart(
    GAP[0] + 20,
    svg`${heading("The dual rises", `${formatCost(now?.dualObjective ?? 0)} of ${formatCost(best)}`, 12)}
      ${heading("The worst KKT violation falls", now ? formatNumber(now.violation, 2) : "", GAP[1] - 12)}
      ${guard(
        [run, others[0]],
        () => svg`${leftAxis(dual, [0, best], (value) => formatNumber(value, 2))} ${leftAxis(gap, [TOLERANCE, 1])}
          ${level(gap(TOLERANCE), ACROSS, "guide")} ${label("stop", [ACROSS[0] + 4, gap(TOLERANCE) - 4])}
          ${bottomAxis(x, GAP[0], x.ticks(5).filter(Number.isInteger))}
          ${runs.map((each) => [line(each, dual), line(each, gap)])}`,
      )}
      ${[DUAL, GAP].map((span) => upright(x(count), span, "accent thin"))}
      ${here.map((spot) => spot && dot(spot, "accent"))}`,
    `After ${count} of ${run.steps.length} steps the dual is ${formatNumber(now?.dualObjective ?? 0)}; its optimum is ${formatNumber(best)}.`,
  );
}

/** A bar for each point's multiplier, class by class, with the pair that has just moved marked. */
export function multipliersChart(figure: Figure, run: Run, count: number) {
  const { fit, steps } = run;
  const alpha = multipliersAfter(run, count);
  const classOf = (index: number) => figure.classIndex(fit.y[index]);
  const pitch = (ACROSS[1] - ACROSS[0]) / alpha.length;
  const tallest = Math.max(...alpha, ...(steps.at(-1)?.alpha ?? []));
  const y = linearScale([0, tallest], BARS);
  const marks = range(alpha.length)
    .sort((a, b) => classOf(a) - classOf(b))
    .map((index, place) => ({ index, spot: [ACROSS[0] + (place + 0.5) * pitch, BARS[0] - 16] as const }));
  const pair: readonly number[] = count > 0 ? pairAt(run, count) : [];
  const width = Math.min(0.75 * pitch, 14);
  const bar = ({ index, spot: [left] }: (typeof marks)[number]) => {
    const top = Math.min(y(alpha[index]), BARS[0] - 1);
    return svg`${index === figure.highlight ? svg`<rect class="halo" data-point=${index} x=${left - width / 2 - 2} y=${BARS[1] - 3} width=${width + 4} height=${BARS[0] - BARS[1] + 6} rx="2" />` : undefined}
      <rect x=${left - width / 2} y=${top} width=${width} height=${BARS[0] - top} fill="var(--class-${classOf(index)})" />
      ${pair.includes(index) ? label("ij"[pair.indexOf(index)], [left, BARS[0] + 13], "middle", "accent") : undefined}`;
  };
  const describe = (index: number) =>
    `${nameOf(fit, index)}: ${symbolsOf(figure.settings).a} = ${formatNumber(alpha[index])}`;
  const lit = marks.find(({ index }) => index === figure.highlight);
  return pointChart(
    figure,
    { label: "Each point’s multiplier at this step", height: BARS[0] + 14, marks, describe },
    svg`${heading("Multipliers", lit ? describe(lit.index) : "", 12)}
      ${leftAxis(y, [0, tallest], (value) => formatNumber(value, 2))} ${marks.map(bar)}`,
  );
}
