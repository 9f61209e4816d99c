import { minIndex } from "d3-array";
import { html, svg } from "lit";
import { chart, heading, label, WIDTH } from "../../charts/chart.ts";
import type { Figure } from "../../figure/figure.ts";
import type { TwoClassFit } from "../../fit/fit.ts";
import { cleanWeights, withoutNoise } from "../../fit/noise.ts";
import { targetOf } from "../../fit/readings.ts";
import { formatCost, formatCount, formatNumber } from "../../text/format.ts";
import { equation, fraction, m, math, signed } from "../../text/math.ts";
import { costEquation, litIn, subscriptOf } from "../shared/parts.ts";
import type { Content } from "../shared/view.ts";
import { type Attempt, costOf, isSoft, nearestTo, percentOf, within } from "./attempt.ts";

/** As near to the best street as a hand can be asked to come. */
export const FOUND_PERCENT = 98;

/** What differs between the search for the widest empty street and that for the cheapest soft one. */
export interface Rules {
  readonly caption: Content;
  /** The solver's street, after "the". */
  readonly best: string;
  formula(attempt: Attempt, fit: TwoClassFit, figure: Figure): Content;
  verdict(attempt: Attempt, fit: TwoClassFit): string;
  chart(attempt: Attempt, fit: TwoClassFit): Content;
}

/** Each bar is a width, or a cost of narrowness and then the whole cost, on a track that `full` fills. */
function bars(
  yours: readonly number[],
  best: readonly number[],
  name: string,
  full: number,
  description: string,
) {
  const length = (value: number) => (WIDTH - 10) * Math.min(value / full, 1);
  const bar = (title: string, [first, whole]: readonly number[], top: number, kind: string) =>
    svg`${heading(title, whole ? formatCost(whole) : formatNumber(first), top)}
      <rect class="band" y=${top + 6} width=${WIDTH - 10} height="10" rx="3" />
      <rect class="challenge-slack" y=${top + 6} width=${length(whole ?? 0)} height="10" rx="3" />
      <rect class=${kind} y=${top + 6} width=${length(first)} height="10" rx="3" />`;
  return chart(
    84,
    [
      bar("Your street", yours, 12, "challenge-yours"),
      bar(name, best, 50, "challenge-best"),
      label(yours.length > 1 ? "solid: the cost of narrowness; pale: the cost of slack" : "width", [0, 81]),
    ],
    description,
  );
}

function lineFormula({ normal, offset, margin }: Attempt, fit: TwoClassFit, scale: number) {
  const norm = scale / (margin || 1);
  const [w1, w2] = cleanWeights([norm * normal.x, norm * normal.y], fit);
  return equation(m`f(*x)`, m`= ${w1} x_1 ${signed(w2)} x_2 ${signed(withoutNoise(-norm * offset, scale))}`);
}

const widest: Rules = {
  caption: "Many lines part the two classes: move the ends of yours to find the one with the widest street.",
  best: "widest",

  formula(attempt, fit, figure) {
    const { margin, distances } = attempt;
    const scale = figure.settings.rescale;
    const norm = scale / (margin || 1);
    const index = litIn(figure, fit) ?? nearestTo(attempt)[0] ?? within(attempt, 0)[0];
    const width = margin > 0 ? m`= ${fraction(m`2 × ${scale}`, norm)} = ${2 * margin}` : m`= 0`;
    return html`${lineFormula(attempt, fit, scale)}
      ${equation(m`f(*x_${subscriptOf(fit, index)}) = ${norm * targetOf(fit, index) * distances[index]}`)}
      ${equation(m`"width" = ${fraction(m`2 × f("edge")`, "‖*w‖")}`, width)}`;
  },

  verdict(attempt, fit) {
    if (attempt.margin === 0)
      return `No street yet: ${formatCount(within(attempt, 0).length, "point is", "points are")} on the wrong side.`;
    const percent = percentOf(attempt, fit);
    const nearest = nearestTo(attempt);
    const advice =
      new Set(nearest.map((index) => fit.y[index])).size > 1
        ? "It touches both classes, so only turning will widen it."
        : `Move away from the circled ${nearest.length > 1 ? "points" : "point"}.`;
    return `Your street is ${percent}% as wide as the widest. ${percent >= FOUND_PERCENT ? "You have found it." : advice}`;
  },

  chart({ margin }, { summary: { width } }) {
    const description = `Your street is ${formatNumber(2 * margin)} wide, and the widest is ${formatNumber(width)}.`;
    return bars([2 * margin], [width], "The widest", width, description);
  },
};

const cheapest: Rules = {
  caption: html`Here points may enter the street, at a price of ${math`C`}: move your line and its edge to find the cheapest street.`,
  best: "cheapest",

  formula: (attempt, fit) =>
    html`${lineFormula(attempt, fit, 1)} ${costEquation(costOf(attempt, fit), fit.settings.c)}`,

  verdict(attempt, fit) {
    const percent = percentOf(attempt, fit);
    const costAt = (factor: number) => costOf({ ...attempt, margin: factor * attempt.margin }, fit).primal;
    const advice = [
      "Its width suits this line, so move the line.",
      "A wider one would be cheaper.",
      "A narrower one would be cheaper.",
    ];
    const next = percent >= FOUND_PERCENT ? "You have found it." : advice[minIndex([1, 1.15, 0.87], costAt)];
    return `The cheapest street costs ${percent}% of what yours does. ${next}`;
  },

  chart(attempt, fit) {
    const { narrowness, primal } = costOf(attempt, fit);
    const best = fit.summary;
    const description = `Your street costs ${formatCost(primal)}, and the cheapest ${formatCost(best.primal)}.`;
    return bars([narrowness, primal], [best.narrowness, best.primal], "The cheapest", primal, description);
  },
};

export const rulesOf = (fit: TwoClassFit) => (isSoft(fit) ? cheapest : widest);
