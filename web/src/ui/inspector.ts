import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { markerIcon } from "../drawing/markers.ts";
import { deletePoint, movePoint, relabelPoint } from "../figure/edits.ts";
import { axisNames, describeRow, explainMultiplier } from "../fit/describe.ts";
import type { Fit } from "../fit/fit.ts";
import { isCoordinate } from "../geometry/points.ts";
import { markerOf } from "../plot/scene.ts";
import { isClassification } from "../settings/table.ts";
import { parseQuantity, QUANTITY_FORMS } from "../text/decimal.ts";
import { formatCoordinate, formatLabel, formatPosition, pointName } from "../text/format.ts";
import { button } from "../theme/fields.ts";
import { properties } from "../theme/properties.ts";
import type { PlotPointer } from "./pointer.ts";

/** The editor opens above its point where it has this many pixels there, and otherwise below. */
const ROOM_ABOVE = 190;
/** It would cover too much of a narrower plot, and so opens under it. */
const LEAST_PLOT_WIDTH = 480;

/** The editor may change when a field loses the focus, so a press on a button leaves it there until the click. */
function keepFocus(event: Event): void {
  if ((event.target as Element).matches("button")) event.preventDefault();
}

function renderEditors(pointer: PlotPointer, index: number) {
  const { figure } = pointer;
  const { classes, settings } = figure;
  const point = figure.points[index];
  const coordinate = (axis: "x" | "y") => {
    const title = axisNames({ ...settings, xLabel: "", yLabel: "" })[axis];
    const text = formatCoordinate(point[axis]);
    const change = (event: Event) => {
      const field = event.target as HTMLInputElement;
      const value = parseQuantity(field.value);
      field.value = text;
      // In the editor, since a notice above the plot would move it.
      const complaint = field.closest(".editors")?.querySelector(".complaint") as Element;
      complaint.textContent = isCoordinate(value) ? "" : `${title} must be a number. ${QUANTITY_FORMS}`;
      if (isCoordinate(value)) movePoint(figure, index, { ...figure.points[index], [axis]: value });
      // Left until the fit arrives, the new number could overwrite the next that is being typed.
      figure.refresh();
    };
    return html`<label><i>${title}</i> <input type="text" autocomplete="off" value=${text} .value=${text} @change=${change} /></label>`;
  };
  const relabel = (event: Event) =>
    relabelPoint(figure, index, classes[(event.target as HTMLSelectElement).selectedIndex]);
  const classChoice = html`<select aria-label="Class" @change=${relabel}>
    ${classes.map((label) => html`<option .selected=${live(label === point.label)}>${formatLabel(label, classes)}</option>`)}
  </select>`;
  const name = pointName(point, index);
  const carry = pointer.leaving(() => pointer.carry({ name, move: (to) => movePoint(figure, index, to) }));
  const remove = pointer.leaving(() => deletePoint(figure, index));
  return html`<div class="row editors">
    ${coordinate("x")} ${coordinate("y")} ${isClassification(settings) ? classChoice : nothing}
    <span class="row">${button("Move to…", carry)} ${button("Delete", remove)}</span>
    <p class="complaint" role="alert"></p>
  </div>`;
}

/** The selected point's numbers, and every edit that needs no drag. It floats, so nothing else moves. */
export function renderInspector(pointer: PlotPointer, fit: Fit | undefined) {
  const { figure } = pointer;
  const { selected: index, settings, frame } = figure;
  if (index === undefined) return nothing;
  const point = figure.points[index];
  const reason = fit && explainMultiplier(fit, index);
  // It never moves from under the pointer.
  if (pointer.editor?.index !== index || !pointer.canvas().parentElement?.querySelector(".inspector:hover"))
    pointer.editor = { index, at: frame.toPixels(frame.place(...frame.toPixels(point))) };
  const [left, top] = pointer.editor.at;
  const place = properties({ "--left": `${left}px`, "--top": `${top}px`, "--share": left / frame.width });
  return html`<div class="inspector ${top < ROOM_ABOVE ? "below" : ""} ${frame.width < LEAST_PLOT_WIDTH ? "docked" : ""}"
    role="group" aria-label="Selected point" ${place} @mousedown=${keepFocus}>
    <div class="row">
      ${markerIcon(markerOf(figure, point))} <b>${pointName(point, index)}</b>
      <span class="note">${settings.readonly ? formatPosition(point) : ""} ${fit ? describeRow(fit, index, settings) : ""}</span>
    </div>
    ${settings.readonly ? nothing : keyed(index, renderEditors(pointer, index))}
    ${reason ? html`<p class="note">${reason}</p>` : nothing}
    <button class="quiet close" aria-label="Close" @click=${pointer.leaving(() => figure.select(undefined))}>×</button>
  </div>`;
}
