import { extent } from "d3-array";
import { svg } from "lit";
import { bottomAxis, label, upright, WIDTH } from "../../charts/chart.ts";
import { linearScale } from "../../charts/scale.ts";
import { scatter } from "../../charts/scatter.ts";
import type { Figure } from "../../figure/figure.ts";
import type { TwoClassFit } from "../../fit/fit.ts";
import { targetOf } from "../../fit/readings.ts";
import { columnFormat } from "../../text/format.ts";
import { litMark, marksOf, pointChart } from "../shared/linked.ts";
import { nameOf } from "../shared/parts.ts";

const [TOP, BOTTOM] = [38, 108];

/** Every point on the one axis that the rule looks at. Call the result with f(u) to draw it. */
export function scoreStrip(figure: Figure, fit: TwoClassFit) {
  const scores = fit.rows.map(({ value }, index) => targetOf(fit, index) * value);
  const [low = 0, high = 0] = extent([-1.5, 1.5, ...scores]);
  const room = 0.08 * (high - low);
  const x = linearScale([low - room, high + room], [4, WIDTH - 10]);
  // Lanes keep points with much the same score apart.
  const lane = (index: number) =>
    (TOP + BOTTOM) / 2 - 16 * targetOf(fit, index) + 4.5 * ((Math.floor(index / 2) % 5) - 2);
  const marks = marksOf(figure, fit, (index) => [x(scores[index]), lane(index)]);
  marks.sort((a, b) => a.spot[0] - b.spot[0]);
  const format = columnFormat(scores);
  const describe = (index: number) => `${nameOf(fit, index)}: f = ${format(scores[index])}`;

  return (f: number) =>
    pointChart(
      figure,
      { label: "The score of each point", height: BOTTOM + 20, marks, describe },
      svg`${label("Every point’s score f", [0, 12], "start", "title")}
        <rect class="band" x=${x(-1)} y=${TOP} width=${x(1) - x(-1)} height=${BOTTOM - TOP} />
        ${[-1, 0, 1].map((value) => upright(x(value), [TOP, BOTTOM], value === 0 ? "" : "guide"))}
        ${bottomAxis(x, BOTTOM, x.ticks(7))}
        ${scatter(marks)}
        ${upright(x(f), [TOP - 3, BOTTOM], "accent")}${label("u", [x(f), TOP - 8], "middle", "accent")}
        ${litMark(marks, figure)}`,
    );
}
