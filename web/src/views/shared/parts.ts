import { css, html } from "lit";
import { live } from "lit/directives/live.js";
import { markerIcon } from "../../drawing/markers.ts";
import type { Figure } from "../../figure/figure.ts";
import type { Fit } from "../../fit/fit.ts";
import type { Summary } from "../../fit/summary.ts";
import type { Label } from "../../geometry/points.ts";
import { markerOf } from "../../plot/scene.ts";
import { formatCost, formatLabel, pointName } from "../../text/format.ts";
import { equation, m, upright } from "../../text/math.ts";

export const nameOf = ({ points }: Pick<Fit, "points">, index: number) => pointName(points[index], index);

/** A point as a subscript: its name, or its number. */
export const subscriptOf = ({ points }: Pick<Fit, "points">, index: number) =>
  upright(points[index].name ?? String(index + 1));

/** The objective of a soft street, term by term. */
export const costEquation = (
  { narrowness, slack, primal }: Pick<Summary, "narrowness" | "slack" | "primal">,
  c: number,
) =>
  equation(
    m`½‖*w‖^2 + C Σ ξ`,
    m`= ${formatCost(narrowness)} + ${formatCost(c)} × ${formatCost(slack)}`,
    m`= ${formatCost(primal)}`,
  );

/** The lit point, if this fit has it: a fit can be a step behind the points. */
export const litIn = ({ highlight }: Figure, { points }: Pick<Fit, "points">) =>
  highlight !== undefined && highlight < points.length ? highlight : undefined;

/** The marker says that it is a point, so a name can stand bare. */
const pointTag = (figure: Figure, fit: Pick<Fit, "points">, index: number) =>
  html`<span class="tag">${markerIcon(markerOf(figure, fit.points[index]))} ${fit.points[index].name ?? nameOf(fit, index)}</span>`;

export const classTag = (figure: Figure, label: Label) =>
  html`<span class="tag">${markerIcon(figure.classIndex(label))} ${formatLabel(label, figure.classes)}</span>`;

/** A table row that lights its point, and is lit with it. */
export function pointRow(figure: Figure, fit: Pick<Fit, "points">, index: number, cells: readonly unknown[]) {
  const light = () => figure.hover(index);
  const dim = () => figure.hover(undefined);
  return html`<tr class=${figure.highlight === index ? "lit" : ""} data-point=${index}
    @pointerenter=${light} @pointerleave=${dim} @focusin=${light} @focusout=${dim}>
    <th scope="row">${pointTag(figure, fit, index)}</th>${cells.map((cell) => html`<td>${cell}</td>`)}
  </tr>`;
}

/** The first `most` of the points, with the lit one among them wherever it stands, and the rest. */
export function shortlist<Item extends { readonly index: number }>(
  figure: Figure,
  items: readonly Item[],
  most: number,
) {
  const lit = items.slice(most).find(({ index }) => index === figure.highlight);
  const listed = lit ? [...items.slice(0, most - 1), lit] : items.slice(0, most);
  return { listed, others: items.filter((item) => !listed.includes(item)) };
}

export const plainRow = (name: unknown, cells: readonly unknown[], kind = "") =>
  html`<tr class=${kind}><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;

export const dataTable = (name: string, columns: readonly unknown[], rows: unknown) =>
  html`<table class="facts" aria-label=${name}>
    <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table>`;

export interface Dial {
  readonly label: string;
  readonly value: number;
  readonly range: readonly [min: number, max: number];
  /** The value as it is shown and spoken. */
  readonly text: string;
  change(value: number): void;
}

/** A slider over whole numbers. */
export const dial = ({ label, value, range, text, change }: Dial) =>
  html`<label class="dial">
    <span>${label}</span>
    <input type="range" min=${range[0]} max=${range[1]} .value=${live(String(value))} aria-label=${label} aria-valuetext=${text}
      @input=${({ target }: Event) => change((target as HTMLInputElement).valueAsNumber)} />
    <span class="dial-value" aria-hidden="true">${text}</span>
  </label>`;

export const toggle = (text: unknown, pressed: boolean, press: () => void) =>
  html`<button type="button" aria-pressed=${pressed} @click=${press}>${text}</button>`;

export const partStyles = css`
  .tag { white-space: nowrap; }
  .verdict { margin: 0; font-size: 14px; }
  .facts tbody th { color: var(--ink); font-weight: 400; overflow-wrap: anywhere; }
  .facts th .tag { white-space: normal; }
  .facts :is(th, td) { padding: 3px 4px; }
  .facts var { font: italic 15px var(--serif); }
  .facts td { white-space: nowrap; }
  .facts .total > * { border-bottom: 0; font-weight: 600; }
  .dials { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 0 10px; }
  .dial { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center; font-size: 14px; }
  .dial-value { min-width: 3.2em; color: var(--muted); font-size: 13px; font-variant-numeric: tabular-nums; text-align: right; }
`;
