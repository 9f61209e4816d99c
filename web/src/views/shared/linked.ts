import { minIndex } from "d3-array";
import { svg } from "lit";
import { chart } from "../../charts/chart.ts";
import { explorer } from "../../charts/explorer.ts";
import { type Mark, marker } from "../../charts/scatter.ts";
import type { Figure } from "../../figure/figure.ts";
import type { Fit } from "../../fit/fit.ts";
import type { Pixel } from "../../geometry/plane.ts";
import { markerOf } from "../../plot/scene.ts";

/** How near the pointer must come to a mark. */
const REACH = 24;

/** A mark for each of a fit's points, in their order. */
export const marksOf = (figure: Figure, { points }: Fit, spotOf: (index: number) => Pixel): Mark[] =>
  points.map((point, index) => ({ index, classIndex: markerOf(figure, point), spot: spotOf(index) }));

/** The halo that the plot gives the same point. */
export function litMark(marks: readonly Mark[], figure: Figure) {
  const mark = marks.find(({ index }) => index === figure.highlight);
  if (!mark) return undefined;
  return svg`<circle class="halo" data-point=${mark.index} cx=${mark.spot[0]} cy=${mark.spot[1]} r="11" />${marker(mark, 5)}`;
}

export interface PointChart {
  readonly label: string;
  readonly height: number;
  /** In the order that the arrow keys visit them. */
  readonly marks: readonly Pick<Mark, "index" | "spot">[];
  describe(index: number): string;
}

/** A chart that is linked to the plot: the mark under the pointer or the arrow keys is lit in both. */
export function pointChart(figure: Figure, { label, height, marks, describe }: PointChart, content: unknown) {
  const at = Math.max(
    marks.findIndex(({ index }) => index === figure.highlight),
    0,
  );
  const find = ([left, top]: Pixel) => {
    const distance = ({ spot }: Pick<Mark, "spot">) => Math.hypot(spot[0] - left, spot[1] - top);
    const nearest = minIndex(marks, distance);
    return distance(marks[nearest]) <= REACH ? nearest : undefined;
  };
  const visit = (position: number) => figure.hover(marks[position].index);
  const leave = () => figure.hover(undefined);
  return explorer(
    { label, count: marks.length, at, text: describe(marks[at].index), find, visit, leave },
    chart(height, content),
  );
}
