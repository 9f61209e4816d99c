import { extent, max, minIndex } from "d3-array";
import { svg } from "lit";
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
  WIDTH,
} from "../../charts/chart.ts";
import { explorer } from "../../charts/explorer.ts";
import { linearScale, logScale, powersOf, type Scale } from "../../charts/scale.ts";
import type { Figure } from "../../figure/figure.ts";
import type { TwoClassFit } from "../../fit/fit.ts";
import type { Pixel } from "../../geometry/plane.ts";
import { formatCount, formatNumber } from "../../text/format.ts";
import { litIn, nameOf } from "../shared/parts.ts";
import { unseenOnShow } from "../shared/unseen.ts";
import { type Path, parameters, type Stop } from "./path.ts";

const WIDTHS = [76, 24] as const;
const SUPPORT = [164, 112] as const;
const ERRORS = [268, 200] as const;
/** The hard margin stands apart, this far past the last finite C. */
const TO_INFINITY = 30;

const percent = (share: number) => (Number.isNaN(share) ? "–" : `${Math.round(100 * share)}%`);

const ERROR_CURVES = [
  { name: "training", key: "trainingError", kind: "" },
  { name: "held-out", key: "heldOutError", kind: "accent dashed" },
  { name: "unseen", key: "unseenError", kind: "danger" },
] as const;
/** The room that each takes in the key. */
const KEY_PITCH = 98;

/** The three charts, as one slider that sets the parameter. `now` is the model on the plot. */
export function pathCharts(figure: Figure, fit: TwoClassFit, { parameter, stops }: Path, now: Stop) {
  const { symbol, values } = parameters[parameter];
  const curves = ERROR_CURVES.slice(0, unseenOnShow(figure, fit).length > 0 ? 3 : 2);
  const unbounded = values.includes(Infinity);
  const [low = 1, high = 1] = extent(values.filter(Number.isFinite));
  const finite = logScale([low, high], [ACROSS[0], ACROSS[1] - (unbounded ? TO_INFINITY : 0)]);
  const x = (value: number) => (value === Infinity ? ACROSS[1] : finite(value));

  const [thinnest = 1, widest = 1] = extent(stops, (stop) => stop.width);
  const nowWide = now.width > 0 ? formatNumber(now.width) : "none, as w = 0";
  const width = logScale([thinnest, widest], WIDTHS);
  const support = linearScale([0, fit.points.length], SUPPORT);
  const worst = max(stops.flatMap((stop) => curves.map(({ key }) => stop[key]))) || 0.1;
  const ceiling = Math.ceil(10 * worst - 1e-9) / 10;
  const error = linearScale([0, ceiling], ERRORS);

  const series = (y: Scale, read: (stop: Stop) => number, kind = "") => {
    const spot = (stop: Stop): Pixel => [x(stop.value), y(read(stop))];
    const hard = stops.find(({ value }) => value === Infinity);
    return svg`${trace(stops.filter((stop) => stop !== hard).map(spot), kind)}
      ${hard && dot(spot(hard), `hollow ${kind}`)} ${dot(spot(now), kind)}`;
  };
  const lit = litIn(figure, fit);
  const litStops = stops.filter((stop) => lit !== undefined && stop.support.includes(lit));
  const litMarks =
    lit === undefined
      ? undefined
      : svg`<g data-point=${lit}>
    ${litStops.map((stop) => upright(x(stop.value), [SUPPORT[0] - 5, SUPPORT[0]], "accent"))}
    ${label(`${nameOf(fit, lit)} ${litStops.length > 0 ? "is a support vector at the marks" : "is never a support vector"}`, [ACROSS[0], SUPPORT[0] + 12])}
  </g>`;

  const legend = curves.map(({ name, key, kind }, place) => {
    const [left, top] = [WIDTH - KEY_PITCH * (curves.length - place), ERRORS[1] - 12];
    return [
      level(top - 4, [left, left + 12], kind),
      label(`${name} ${percent(now[key])}`, [left + 16, top], "start", "value"),
    ];
  });

  const picture = svg`${heading("Width", nowWide, WIDTHS[1] - 12)}
    ${heading("Support vectors", String(now.support.length), SUPPORT[1] - 12)}
    ${label("Error", [0, ERRORS[1] - 12], "start", "title")}
    ${legend}
    ${leftAxis(width, powersOf(width, 2))} ${leftAxis(support, [0, fit.points.length])} ${leftAxis(error, [0, ceiling / 2, ceiling], percent)}
    ${bottomAxis(finite, ERRORS[0] + 6, powersOf(finite, 6))}
    ${unbounded ? [upright(ACROSS[1], [ERRORS[0] + 6, ERRORS[0] + 10], "axis"), label("∞", [ACROSS[1], ERRORS[0] + 22], "middle", "value")] : undefined}
    ${label(symbol, [0, ERRORS[0] + 22], "start", "title")}
    ${[WIDTHS, SUPPORT, ERRORS].map((span) => upright(x(now.value), span, "guide"))}
    ${series(width, (stop) => stop.width)} <g class="sweep-support">${series(support, (stop) => stop.support.length)}</g> ${litMarks}
    ${curves.map(({ key, kind }) => series(error, (stop) => stop[key], kind))}`;

  const errors = curves.map(({ name, key }) => `${name} error ${percent(now[key])}`);
  const nearest = (left: number) => minIndex(stops, ({ value }) => Math.abs(x(value) - left));
  return explorer(
    {
      label: `${symbol}, along the path`,
      count: stops.length,
      at: nearest(x(figure.settings[parameter])),
      text: `${symbol} = ${formatNumber(now.value)}: width ${nowWide}, ${formatCount(now.support.length, "support vector")}, ${errors.join(", ")}`,
      find: ([left]) => nearest(left),
      visit: (position) => figure.set({ [parameter]: stops[position].value }, parameter),
    },
    chart(ERRORS[0] + 26, picture),
  );
}
