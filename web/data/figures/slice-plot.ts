import { html, nothing, svg } from "lit";
import { chart, trace } from "../../src/charts/chart.ts";
import { fluid } from "../../src/charts/fluid.ts";
import { type Axis, planeOf } from "../../src/charts/plane.ts";
import { between, type Scale } from "../../src/charts/scale.ts";
import { marker } from "../../src/charts/scatter.ts";
import { markerIcon } from "../../src/drawing/markers.ts";
import { polygon } from "../../src/drawing/paths.ts";
import { properties } from "../../src/theme/properties.ts";
import { amount, dateOf, tick } from "../common/text.ts";
import type { Label } from "../common/types.ts";
import type { Result } from "../state/session.ts";
import { domainOf, type Slice } from "../state/slicer.ts";
import type { Outline, Surface } from "../worker/slice.ts";

/** The theme has six markers. With more classes, the last stands for all but the five largest in the slice. */
const MARKERS = 6;
/** Spreads rows evenly when there is no second feature to place them by. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

function namedClasses({ report }: Result, surface: Surface | undefined): readonly Label[] {
  if (report.task !== "classification") return [];
  if (report.classes.length <= MARKERS) return report.classes;
  const largest = surface?.kind === "regions" ? surface.regions.map(({ label }) => label) : [];
  return [...new Set([...largest, ...report.classes])].slice(0, MARKERS - 1);
}

function field(surface: Surface, markerOf: (label: Label) => number, x: Scale, y: Scale) {
  if (surface.kind === "curve")
    return trace(
      surface.curve.map(([across, up]) => [x(across), y(up)]),
      "accent",
    );
  // Outlines close beyond the plot, where they are cut off.
  const outlinePath = (outline: Outline) =>
    outline.map((ring) => polygon(ring.map(([i, j]) => [between(x.range, i), between(y.range, j)]))).join("");
  if (surface.kind === "levels") {
    return surface.levels.map(({ ground }) => svg`<path class="level" d=${outlinePath(ground)} />`);
  }
  return surface.regions.map(
    ({ label, ground, beyond }) => svg`<g color="var(--class-${markerOf(label)})">
      <path class="ground ${beyond ? "" : "alone"}" d=${outlinePath(ground)} />
      ${beyond ? svg`<path class="beyond" d=${outlinePath(beyond)} />` : nothing}
    </g>`,
  );
}

function legend(named: readonly Label[], { report }: Result, surface: Surface | undefined, target: string) {
  const others = report.task === "classification" && named.length < report.classes.length;
  const levels = surface?.kind === "levels" ? surface.levels : [];
  const ends =
    levels.length > 0 ? [levels[0], levels[levels.length - 1]].map(({ value }) => amount(value, 12)) : [];
  const shades = levels.map(
    (_, k) => html`<span class="shade" ${properties({ "--depth": 1 - 0.93 ** (k + 1) })}></span>`,
  );
  return html`<ul class="row legend">
    ${named.map((label, k) => html`<li>${markerIcon(k)} ${label}</li>`)}
    ${others ? html`<li>${markerIcon(MARKERS - 1)} other classes</li>` : nothing}
    ${ends.length > 0 ? html`<li>predicted ${target}: ${ends[0]} <span class="ramp">${shades}</span> ${ends[1]}</li>` : nothing}
    <li><svg class="marker" viewBox="-7 -7 14 14" aria-hidden="true"><circle class="ring" r="6" /></svg> support vector</li>
  </ul>`;
}

export function slicePlot({ scatter, places, axes, surface: outcome }: Slice, result: Result) {
  const surface = outcome?.value;
  const { points } = scatter;
  const { table, choices } = result.selection;
  const target = table.columns[choices.target].name;
  const classifies = choices.task === "classification";
  const named = namedClasses(result, surface);
  const markerOf = (label: Label) => (named.includes(label) ? named.indexOf(label) : MARKERS - 1);

  const [across, second] = axes.map(
    ({ name, domain, family, isDate }): Axis => ({
      title: name,
      domain,
      format: isDate ? dateOf : tick,
      ticks: family === undefined ? undefined : [0, 1],
    }),
  );
  const lone: Axis = classifies
    ? { title: "", domain: [-0.1, 1.1], ticks: [] }
    : { title: target, domain: domainOf(points.map(({ y }) => Number(y))), format: tick };
  const up = second ?? lone;
  const spots = points.map(({ values, y: label }, row) => [
    values[places[0]],
    second ? values[places[1]] : classifies ? (row * GOLDEN) % 1 : Number(label),
  ]);
  const isWithin = (value: number, { domain: [low, high] }: Axis) => value >= low && value <= high;
  const description = `The model's answers over ${axes.map(({ name }) => name).join(" and ")}, with training rows and their support vectors`;
  const draw = (width: number) => {
    const height = Math.max(320, 0.6 * width);
    const { x, y, axes: frame } = planeOf({ width, height, x: across, y: up });
    const radius = width > 500 ? 3.1 : 2.1;
    const marks = points.map(({ y: label, support }, row) => {
      if (!isWithin(spots[row][0], across) || !isWithin(spots[row][1], up)) return nothing;
      const spot = [x(spots[row][0]), y(spots[row][1])] as const;
      const ring = svg`<circle class="ring" cx=${spot[0]} cy=${spot[1]} r=${1.9 * radius} />`;
      return [
        marker({ classIndex: classifies ? markerOf(label) : 0, spot }, radius),
        support ? ring : nothing,
      ];
    });
    const [[left, right], [bottom, top]] = [x.range, y.range];
    const box = [left, top, right - left, bottom - top];
    const ground = svg`<svg x=${left} y=${top} width=${box[2]} height=${box[3]} viewBox=${box.join(" ")}>
      ${surface ? field(surface, markerOf, x, y) : nothing}
    </svg>`;
    return chart(height, [frame, ground, marks], description, width);
  };
  return html`<div class="slice ${surface ? "" : "pending"}">${fluid(draw)}</div> ${legend(named, result, surface, target)}`;
}
