import { html, nothing } from "lit";
import type { Figure } from "../figure/figure.ts";
import { fitToPoints } from "../figure/zoom.ts";
import { describeFit, describeRow } from "../fit/describe.ts";
import type { Fit } from "../fit/fit.ts";
import type { Position } from "../geometry/plane.ts";
import { isClassification } from "../settings/table.ts";
import { formatCount, formatLabel, formatPosition, pointName } from "../text/format.ts";
import { button } from "../theme/fields.ts";
import { properties } from "../theme/properties.ts";
import type { Handle } from "../views/shared/view.ts";
import type { Showing } from "../views/stage.ts";
import { renderInspector } from "./inspector.ts";
import { keyHelp, nudge, pressKey } from "./keyboard.ts";
import type { PlotPointer } from "./pointer.ts";

const at = ([left, top]: readonly [number, number]) =>
  properties({ "--left": `${left}px`, "--top": `${top}px` });

/** `current` finds the handle anew, since a drag outlasts the render that began it. */
function renderHandle(handle: Handle, pointer: PlotPointer, current: () => Handle | undefined) {
  const { figure } = pointer;
  const { frame } = figure;
  const movable = { name: handle.label, move: (to: Position) => current()?.move(to) };
  const onKey = (event: KeyboardEvent) => {
    const to = nudge(event, handle, frame);
    if (!to) return;
    event.preventDefault();
    figure.announce(`${handle.label} is at ${formatPosition(to)}.`);
    handle.move(to);
  };
  const shown = frame.contains(handle) ? handle : frame.place(...frame.toPixels(handle));
  return html`<button
    class="handle"
    ${at(frame.toPixels(shown))}
    aria-label=${handle.label}
    aria-description="Move it with the arrow keys."
    aria-pressed=${pointer.carried?.name === handle.label}
    @pointerdown=${(event: PointerEvent) => pointer.pressHandle(event, shown, movable)}
    @keydown=${onKey}
  ><span aria-hidden="true">${handle.symbol}</span></button>`;
}

function renderTip({ highlight, selected, points, frame, settings }: Figure, { disclosed }: Showing) {
  const point = points[highlight ?? -1];
  if (highlight === undefined || highlight === selected || !point || !frame.contains(point)) return nothing;
  const [left, top] = frame.toPixels(point);
  return html`<div class="tip ${top < 70 ? "below" : ""}" aria-hidden="true" ${at([left, top])} ${properties({ "--share": left / frame.width })}>
    <b>${pointName(point, highlight)}</b> ${disclosed ? describeRow(disclosed, highlight, settings) : formatPosition(point)}
  </div>`;
}

function renderOffPlot(pointer: PlotPointer) {
  const { figure } = pointer;
  const count = figure.points.filter((point) => !figure.frame.contains(point)).length;
  const show = pointer.leaving(() => fitToPoints(figure));
  return count === 0 ? nothing : button(`Show ${formatCount(count, "point")} off the plot`, show);
}

function describePoint({ points, classes, settings }: Figure, index: number, fit?: Fit): string {
  const point = points[index];
  const label = isClassification(settings) ? `, class ${formatLabel(point.label, classes)}` : "";
  const role = fit ? `, ${describeRow(fit, index, settings)}` : "";
  return `${pointName(point, index)} of ${points.length}${label}, at ${formatPosition(point)}${role}.`;
}

function cursorOf({ figure, dragging, carried, onEmpty }: PlotPointer): string {
  if (dragging) return "grabbing";
  if (carried) return "crosshair";
  if (figure.hovered !== undefined) return figure.settings.readonly ? "pointer" : "grab";
  return figure.settings.readonly && !onEmpty ? "default" : "crosshair";
}

export function renderPlot(pointer: PlotPointer, showing: () => Showing) {
  const { figure } = pointer;
  const { handles = [], disclosed } = showing();
  const onKey = (event: KeyboardEvent) => {
    const { points, selected } = figure;
    if (!pressKey(event, figure, pointer.label)) return;
    event.preventDefault();
    if (figure.points === points && figure.selected !== undefined && figure.selected !== selected) {
      figure.announce(describePoint(figure, figure.selected, disclosed));
    }
  };
  const release = (event: PointerEvent) => pointer.release(event);
  return html`<div
    class="plot"
    @pointermove=${(event: PointerEvent) => pointer.move(event)}
    @pointerup=${release}
    @pointercancel=${release}
    @pointerleave=${() => pointer.leave()}
  >
    <canvas
      tabindex="0"
      role="application"
      aria-roledescription="plot"
      aria-label="${formatCount(figure.points.length, "point")}. ${disclosed ? describeFit(disclosed) : ""}"
      aria-describedby="keys"
      ${properties({ cursor: cursorOf(pointer) })}
      @pointerdown=${(event: PointerEvent) => pointer.pressPlot(event)}
      @touchstart=${pointer.touch}
      @touchmove=${pointer.touch}
      @wheel=${pointer.wheel}
      @keydown=${onKey}
    ></canvas>
    <p id="keys" class="keys">
      ${keyHelp(figure.settings.readonly).map(([key, effect]) => html`<span><kbd>${key}</kbd> ${effect}</span> `)}
    </p>
    ${handles.map((handle) =>
      renderHandle(handle, pointer, () => showing().handles?.find(({ label }) => label === handle.label)),
    )}
    ${pointer.dragging || pointer.carried ? nothing : [renderInspector(pointer, disclosed), renderTip(figure, showing())]}
    <div class="badges">
      ${pointer.carried ? html`<p class="badge">Click where ${pointer.carried.name} should go</p>` : nothing}
      ${figure.busy ? html`<p class="badge busy">Training…</p>` : nothing}
      ${renderOffPlot(pointer)}
    </div>
  </div>`;
}
