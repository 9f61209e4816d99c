import { extent, max, range } from "d3-array";
import { svg } from "lit";
import { dot, trace, upright, WIDTH } from "../../charts/chart.ts";
import { planeOf } from "../../charts/plane.ts";
import { scatter } from "../../charts/scatter.ts";
import type { Figure } from "../../figure/figure.ts";
import type { Fit } from "../../fit/fit.ts";
import { clamp, type Pixel, type Range } from "../../geometry/plane.ts";
import { formatNumber } from "../../text/format.ts";
import { symbolsOf } from "../../text/notation.ts";
import { litMark, marksOf, pointChart } from "../shared/linked.ts";
import { nameOf } from "../shared/parts.ts";
import { type Loss, lossesOf, readValue } from "./losses.ts";

const HEIGHT = 210;
/** Places at which each curve is worked out. */
const PLACES = 300;

/** Far points gather at the edges, and leave the room to the corner. */
function domainsOf(fit: Fit): { across: Range; up: Range } {
  const values = fit.rows.map(({ value }) => value);
  if (fit.task === "regression") {
    const reach = 1.15 * Math.max(max(values, Math.abs) ?? 0, 2 * (fit.model.params.epsilon ?? 0)) || 1;
    return { across: [-reach, reach], up: [0, reach] };
  }
  const [low = 0, high = 0] = extent([-1, 3, ...values]);
  const across = [Math.max(low - 0.2, -6), Math.min(high + 0.2, 7)] as const;
  return { across, up: [0, Math.max(1.2 - across[0], 3)] };
}

/** The losses as curves, with every point on the model's own. Call the result with the point to mark on them all. */
export function lossChart(figure: Figure, fit: Fit) {
  const losses = lossesOf(fit);
  const { across, up } = domainsOf(fit);
  const valueName = () => (fit.task === "regression" ? "y − f" : `${symbolsOf(figure.settings).t}·f`);
  const plane = () =>
    planeOf({
      width: WIDTH,
      height: HEIGHT,
      x: { title: valueName(), domain: across },
      y: { title: "loss", domain: up },
    });
  const { x, y } = plane();
  /** There is none above the chart. */
  const on = (loss: Loss, value: number): Pixel | undefined =>
    loss.at(value) <= up[1] ? [x(value), y(loss.at(value))] : undefined;
  const places = range(PLACES + 1).map((k) => across[0] + (k * (across[1] - across[0])) / PLACES);
  const curves = losses.toReversed().map((loss) =>
    trace(
      places.map((value) => on(loss, value)),
      loss.kind,
    ),
  );
  const shown = fit.rows.map(({ value }) => clamp(value, ...across));
  const marks = marksOf(figure, fit, (index) => [x(shown[index]), y(losses[0].at(shown[index]))]);
  marks.sort((a, b) => a.spot[0] - b.spot[0]);
  const describe = (index: number) =>
    `${nameOf(fit, index)}: ${valueName()} = ${formatNumber(readValue(fit, index))}, loss ${formatNumber(losses[0].at(readValue(fit, index)))}`;

  return (chosen: number) => {
    const { value } = fit.rows[chosen];
    const others = losses.slice(1).map((loss) => on(loss, value));
    return pointChart(
      figure,
      { label: "Each point’s loss", height: HEIGHT, marks, describe },
      svg`${plane().axes} ${curves} ${upright(x(value), y.range, "guide")} ${others.map((pixel) => pixel && dot(pixel, "hollow"))}
        ${scatter(marks)} ${litMark(marks, figure)}`,
    );
  };
}
