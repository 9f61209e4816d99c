import { html, nothing } from "lit";
import { markerIcon } from "../drawing/markers.ts";
import { newLabel } from "../figure/classes.ts";
import { addOutlier, canKeepSupport, keepSupport } from "../figure/edits.ts";
import type { Figure } from "../figure/figure.ts";
import { fitToPoints, ZOOM_STEP, zoomBy } from "../figure/zoom.ts";
import type { Fit } from "../fit/fit.ts";
import { isClassification } from "../settings/table.ts";
import { formatLabel } from "../text/format.ts";
import { button } from "../theme/fields.ts";
import type { PlotPointer } from "./pointer.ts";

/** The classes, which are also the key to the markers, and the choice of what a click adds. */
function renderClasses(pointer: PlotPointer) {
  const { figure } = pointer;
  const { classes, settings } = figure;
  if (!isClassification(settings)) return nothing;
  const entries = classes.map(
    (label, index) => html`${markerIcon(index)}<span>${formatLabel(label, classes)}</span>`,
  );
  if (settings.readonly || pointer.onEmpty)
    return html`<div class="row classes note">${entries.map((entry) => html`<span class="row">${entry}</span>`)}</div>`;
  const choose = (index: number) => {
    pointer.brush = classes[index];
    figure.refresh();
  };
  return html`<div class="row classes" role="group" aria-labelledby="adds">
    <span id="adds" class="note"><span class="wordy">Click the plot to</span> add</span>
    ${entries.map(
      (entry, index) =>
        html`<button aria-pressed=${classes[index] === pointer.label} @click=${() => choose(index)}>${entry}</button>`,
    )}
  </div>`;
}

/** The plot has keys for these, so they are no stops for Tab. */
function renderZoom(figure: Figure) {
  const tool = (name: string, icon: string, act: () => void) =>
    html`<button class="quiet" tabindex="-1" title=${name} aria-label=${name} @click=${act}><svg viewBox="0 0 12 12" aria-hidden="true"><path d=${icon} /></svg></button>`;
  return html`<div class="zoom">
    ${tool("Zoom out", "M1 6H11", () => zoomBy(figure, 1 / ZOOM_STEP))}
    ${tool("Zoom in", "M1 6H11M6 1V11", () => zoomBy(figure, ZOOM_STEP))}
    ${tool("Fit to points", "M1 4V1H4M8 1H11V4M11 8V11H8M4 11H1V8", () => fitToPoints(figure))}
  </div>`;
}

export function renderTools(pointer: PlotPointer) {
  const { figure } = pointer;
  const { can, settings } = figure;
  const history = html`<div class="row history">
    ${button("Undo", can.undo && (() => figure.undo()), "quiet")}
    ${button("Redo", can.redo && (() => figure.redo()), "quiet")}
    ${button("Reset", can.reset && (() => figure.reset()), "quiet")}
  </div>`;
  const adds = !settings.readonly && !isClassification(settings);
  const effect = pointer.onEmpty?.effect ?? (adds && "add a point");
  return html`<div class="tools">
    ${renderClasses(pointer)}
    <div class="note hints">
      ${effect ? html`<span class="click">Click <span class="wordy">the plot</span> to ${effect}</span>` : nothing}
      ${settings.readonly || pointer.onEmpty ? nothing : html`<span class="hint">Click a point to edit it</span>`}
    </div>
    <div class="actions">
      ${renderZoom(figure)}
      ${settings.readonly && !can.undo && !can.redo && !can.reset ? nothing : history}
    </div>
  </div>`;
}

/** The experiments that `controls` asks for; with no such list, all of them. */
export function renderExperiments(figure: Figure, fit: Fit | undefined) {
  const { controls, readonly } = figure.settings;
  const offered = (name: string) => controls?.includes(name) ?? !readonly;
  const keep = fit && canKeepSupport(fit) && (() => keepSupport(figure, fit));
  const outlier = fit?.task === "two-class" && (() => addOutlier(figure, fit));
  return html`${offered("support-only") ? button("Keep only the support vectors", keep) : nothing}
  ${offered("outlier") ? button("Add an outlier", outlier) : nothing}`;
}

export function renderPointActions(pointer: PlotPointer) {
  const { figure } = pointer;
  if (figure.settings.readonly) return nothing;
  const label = isClassification(figure.settings) ? newLabel(figure.classes) : undefined;
  const addClass = () => {
    if (label === undefined) return;
    pointer.brush = label;
    figure.offerClass(label);
    figure.announce(`A click on the plot now adds a point of class ${label}.`);
  };
  return html`${button("Add a class", label !== undefined && addClass)}
  ${button("Clear the points", figure.points.length > 0 && (() => figure.edit([], "Every point is deleted.")))}`;
}
