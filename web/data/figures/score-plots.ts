import { max } from "d3-array";
import { html, svg } from "lit";
import { chart, dot, level, trace } from "../../src/charts/chart.ts";
import { fluid } from "../../src/charts/fluid.ts";
import { planeOf } from "../../src/charts/plane.ts";
import { polygon, rectangle } from "../../src/drawing/paths.ts";
import { formatFixed } from "../../src/text/format.ts";
import { amount, tick } from "../common/text.ts";
import type { Pair } from "../common/types.ts";
import { domainOf } from "../state/slicer.ts";
import type { ClassReport, Roc } from "../worker/evaluate.ts";

const rate = (title: string) => ({ title, domain: [0, 1] as const, ticks: [0, 0.25, 0.5, 0.75, 1] });

export const rocPlot = ({ points, area }: Roc, { model }: ClassReport) =>
  html`<div class="square">${fluid((width) => {
    const height = width + 20;
    const { x, y, axes } = planeOf({
      width,
      height,
      x: rate("false positive rate"),
      y: rate("true positive rate"),
    });
    const at = ([across, up]: Pair): Pair => [x(across), y(up)];
    const marks = [
      svg`<path class="wash" d=${polygon([...points.map(at), at([1, 0])])} />`,
      trace([at([0, 0]), at([1, 1])], "guide"),
      trace(points.map(at), "accent"),
      dot(at([1 - model.recall[0], model.recall[1]])),
    ];
    return chart(height, [axes, marks], `ROC curve, with an area of ${formatFixed(area, 3)} under it`, width);
  })}</div>`;

export function residualPlot(residuals: readonly Pair[], epsilon: number, target: string) {
  const largest = max(residuals, ([, error]) => Math.abs(error)) ?? 0;
  const reach = 1.08 * Math.max(largest, epsilon);
  return html`${fluid((width) => {
    const height = Math.max(280, 0.45 * width);
    const { x, y, axes } = planeOf({
      width,
      height,
      x: { title: `predicted ${target}`, domain: domainOf(residuals.map(([at]) => at)), format: tick },
      y: { title: "true − predicted", domain: [-reach, reach], format: tick },
    });
    const [left, right] = x.range;
    const marks = [
      svg`<path class="wash" d=${rectangle([left, y(epsilon)], right - left, y(-epsilon) - y(epsilon))} />`,
      level(y(0), x.range, "guide"),
      residuals.map(([predicted, error]) => dot([x(predicted), y(error)], "accent")),
    ];
    const description = `Residuals against predictions. The largest is ${amount(largest, 3)} in size.`;
    return chart(height, [axes, marks], description, width);
  })}`;
}
