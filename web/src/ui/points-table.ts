import { html, nothing } from "lit";
import { markerIcon } from "../drawing/markers.ts";
import type { Figure } from "../figure/figure.ts";
import { axisNames, vocabulary } from "../fit/describe.ts";
import type { Fit } from "../fit/fit.ts";
import { withoutNoise } from "../fit/noise.ts";
import { markerOf } from "../plot/scene.ts";
import { isClassification } from "../settings/table.ts";
import { columnFormat, formatCoordinate, formatLabel, formatNumber, pointName } from "../text/format.ts";
import { symbolsOf } from "../text/notation.ts";
import { button } from "../theme/fields.ts";

const PAGE = 100;

/** The plot's twin: everything that it shows, as a table. */
export class PointsTable {
  #page = 0;

  constructor(readonly figure: Figure) {}

  render(fit: Fit | undefined) {
    const { points, settings } = this.figure;
    const pages = Math.ceil(points.length / PAGE);
    this.#page = Math.max(Math.min(this.#page, pages - 1), 0);
    const first = this.#page * PAGE;
    const shown = points.slice(first, first + PAGE);
    const turn = (by: number) => () => {
      this.#page += by;
      this.figure.refresh();
    };
    const symbols = symbolsOf(settings);
    const results = fit ? [`multiplier ${symbols.a}`, vocabulary[fit.task].value(symbols), "slack ξ"] : [];
    const format = columnFormat(fit?.rows.map(({ value }) => withoutNoise(value)) ?? []);
    const pager = html`<div class="row">
      ${button("Previous", this.#page > 0 && turn(-1))} ${button("Next", this.#page < pages - 1 && turn(1))}
      <span class="note">${first + 1} to ${first + shown.length} of ${points.length}</span>
    </div>`;
    return html`<div class="twin" role="group" aria-label="Table of points" tabindex="0">
        <table>
          <thead>
            <tr>
              <th scope="col">point</th>
              ${isClassification(settings) ? html`<th scope="col" class="text">class</th>` : nothing}
              <th scope="col">${axisNames(settings).x}</th>
              <th scope="col">${axisNames(settings).y}</th>
              ${results.map((title) => html`<th scope="col">${title}</th>`)}
              ${fit ? html`<th scope="col" class="text">role</th>` : nothing}
            </tr>
          </thead>
          <tbody @pointerleave=${() => this.figure.hover(undefined)}>
            ${shown.map((_, offset) => this.#renderRow(first + offset, fit, format))}
          </tbody>
        </table>
      </div>
      ${pages > 1 ? pager : nothing}`;
  }

  #renderRow(index: number, fit: Fit | undefined, format: (value: number) => string) {
    const { figure } = this;
    const point = figure.points[index];
    const label = html`<td class="text">${markerIcon(markerOf(figure, point))} ${formatLabel(point.label, figure.classes)}</td>`;
    const results = ({ rows, task }: Fit) => {
      const { alpha, value, slack, role } = rows[index];
      return html`<td>${formatNumber(alpha)}</td><td>${format(value)}</td><td>${format(slack)}</td>
        <td class="text">${vocabulary[task].roles[role]}${alpha > 0 ? ", support vector" : ""}</td>`;
    };
    return html`<tr class=${index === figure.highlight ? "lit" : ""} @pointerenter=${() => figure.hover(index)}>
      <th scope="row">
        <button
          class="quiet"
          aria-pressed=${index === figure.selected}
          @click=${() => figure.select(index === figure.selected ? undefined : index)}
          @focus=${() => figure.hover(index)}
          @blur=${() => figure.hover(undefined)}
        >${pointName(point, index)}</button>
      </th>
      ${isClassification(figure.settings) ? label : nothing}
      <td>${formatCoordinate(point.x)}</td>
      <td>${formatCoordinate(point.y)}</td>
      ${fit ? results(fit) : nothing}
    </tr>`;
  }
}
