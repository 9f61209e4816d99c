import { groups, max, min, range } from "d3-array";
import { css, html, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { chart, label, spotOf, WIDTH } from "../../charts/chart.ts";
import { printed } from "../../charts/printed.ts";
import { marker } from "../../charts/scatter.ts";
import { isMeant } from "../../charts/touch.ts";
import { heatPicture } from "../../drawing/heat.ts";
import type { Heat } from "../../drawing/surface.ts";
import type { Figure } from "../../figure/figure.ts";
import type { Fit } from "../../fit/fit.ts";
import { withoutNoise } from "../../fit/noise.ts";
import { markerOf } from "../../plot/scene.ts";
import { formatCount, formatNumber } from "../../text/format.ts";

const [LEFT, TOP, SIZE] = [22, 22, 252];
const KEY = { left: LEFT + SIZE + 14, width: 10, height: 120 };
/** With no more points than this, the cells have room for their numbers. */
const MAX_NUMBERED = 7;
/** Pale enough for those numbers to be read. */
const NUMBERED_OPACITY = 0.45;

/** The kernel between every two points, class by class. */
export interface Gram extends Heat {
  /** The point in each row, and in each column. */
  readonly order: readonly number[];
  readonly classes: readonly number[];
}

export type Cell = readonly [row: number, column: number];

export function gramOf(figure: Figure, { model, points, X }: Fit): Gram {
  const classOf = (index: number) => markerOf(figure, points[index]);
  const order = range(points.length).sort((a, b) => classOf(a) - classOf(b));
  const values = model.kernelMatrix(order.map((index) => X[index]));
  const largest = max(values, Math.abs) || 1;
  return { order, classes: order.map(classOf), values, columns: order.length, largest };
}

export const valueAt = ({ values, columns, largest }: Gram, [row, column]: Cell) =>
  withoutNoise(values[row * columns + column], largest);

/** A band along the top and down the side for each class. */
function classBands({ classes }: Gram, pitch: number) {
  return groups(range(classes.length), (row) => classes[row]).map(([classIndex, rows]) => {
    const [start, length] = [rows[0] * pitch, rows.length * pitch];
    const middle = start + length / 2;
    return svg`<path fill="none" stroke="var(--class-${classIndex})" stroke-width="3"
        d="M${LEFT + start + 1} ${TOP - 4}h${length - 2}M${LEFT - 4} ${TOP + start + 1}v${length - 2}" />
      ${marker({ classIndex, spot: [LEFT + middle, 8] }, 4)} ${marker({ classIndex, spot: [7, TOP + middle] }, 4)}`;
  });
}

function key({ values, largest }: Gram) {
  const low = withoutNoise(min(values) ?? 0, largest) < 0 ? -1 : 0;
  const shades = range(1, low - 0.01, (low - 1) / 8);
  const height = KEY.height / shades.length;
  return svg`${shades.map(
    (
      shade,
      k,
    ) => svg`<rect class="gram-shade" x=${KEY.left} y=${TOP + k * height} width=${KEY.width} height=${height}
      fill="var(--${shade < 0 ? "edge" : "accent"})" fill-opacity=${Math.abs(shade)} shape-rendering="crispEdges" />
      ${Number.isInteger(shade) ? label(formatNumber(shade * largest, 2), [KEY.left + KEY.width + 5, TOP + (k + 0.5) * height + 4]) : undefined}`,
  )}<rect class="gram-frame" x=${KEY.left} y=${TOP} width=${KEY.width} height=${KEY.height} />`;
}

function numbers(gram: Gram, pitch: number) {
  if (gram.columns > MAX_NUMBERED) return undefined;
  return Array.from(gram.values, (_, k) => {
    const [row, column] = [Math.floor(k / gram.columns), k % gram.columns];
    return label(
      formatNumber(valueAt(gram, [row, column]), 2),
      [LEFT + (column + 0.5) * pitch, TOP + (row + 0.5) * pitch + 4],
      "middle",
      "value",
    );
  });
}

interface MatrixListener {
  /** Hears of the cell under the pointer, and of none once the pointer has left. */
  point(cell?: Cell): void;
  choose(cell: Cell): void;
}

export function matrixChart(
  figure: Figure,
  gram: Gram,
  [row, column]: Cell,
  { point, choose }: MatrixListener,
) {
  const pitch = SIZE / gram.columns;
  const cellAt = (event: PointerEvent) => {
    const [left, top] = spotOf(event);
    const cell = [Math.floor((top - TOP) / pitch), Math.floor((left - LEFT) / pitch)] as const;
    return cell.every((place) => place >= 0 && place < gram.columns) ? cell : undefined;
  };
  const press = (event: PointerEvent) => {
    const cell = isMeant(event) && cellAt(event);
    if (cell) choose(cell);
  };
  const { palette } = figure;
  const opacity = gram.columns > MAX_NUMBERED ? 1 : NUMBERED_OPACITY;
  const shading = { cell: pitch, positive: palette.accent, negative: palette.edge, opacity };
  const marks = svg`${printed([LEFT, TOP], (surface) => surface.cells(gram, shading))}
    ${guard([gram], () => [classBands(gram, pitch), key(gram), numbers(gram, pitch)])}
    <rect class="gram-frame" x=${LEFT} y=${TOP} width=${SIZE} height=${SIZE} />
    <rect class="gram-row" data-point=${gram.order[row]} x=${LEFT} y=${TOP + row * pitch} width=${SIZE} height=${pitch} />
    <rect class="gram-cell" x=${LEFT + column * pitch - 1} y=${TOP + row * pitch - 1} width=${pitch + 2} height=${pitch + 2} />`;
  const description = `The kernel matrix of ${formatCount(gram.columns, "point")}. The two sliders below read out its entries.`;
  return html`<div class="gram ${gram.columns > MAX_NUMBERED ? "" : "numbered"}" @pointerdown=${press} @pointerup=${press}
    @pointermove=${(event: PointerEvent) => isMeant(event) && point(cellAt(event))} @pointerleave=${() => point()}>
    ${guard([gram, palette.accent, palette.edge], () => heatPicture(gram, shading))}
    ${chart(TOP + SIZE + 2, marks, description)}
  </div>`;
}

const share = (units: number) => (100 * units) / WIDTH;

export const matrixStyles = css`
  .gram { position: relative; max-width: 420px; cursor: crosshair; touch-action: pan-y pinch-zoom; }
  /* A margin is a share of the width, as the chart's units are. */
  .gram canvas { position: absolute; margin: ${share(TOP)}% 0 0 ${share(LEFT)}%; width: ${share(SIZE)}%; image-rendering: pixelated; }
  .gram.numbered :is(canvas, .gram-shade) { opacity: ${NUMBERED_OPACITY}; }
  .gram .chart .value { stroke: none; }
  .gram .chart { position: relative; }
  .gram-frame { fill: none; stroke: var(--line); }
  .gram-row { fill: none; stroke: var(--ink); stroke-width: 0.75; }
  .gram-cell { fill: none; stroke: var(--ink); stroke-width: 2; }
`;
