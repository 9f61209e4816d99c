import { html } from "lit";
import { clamp, type Pixel } from "../geometry/plane.ts";
import { spotOf } from "./chart.ts";
import { isShortcut } from "./keys.ts";
import { isMeant } from "./touch.ts";

export interface Exploration {
  readonly label: string;
  /** How many things there are to visit, and which of them is the present one. */
  readonly count: number;
  readonly at: number;
  /** The present one, in words. */
  readonly text: string;
  /** The one under the pointer, if any. */
  find(spot: Pixel): number | undefined;
  visit(position: number): void;
  /** With this, hovering and focus visit too. Without it, the pointer must be pressed. */
  leave?(): void;
}

const JUMPS: Readonly<Record<string, number>> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
  Home: -Infinity,
  End: Infinity,
};

/** Makes a chart a slider over what it shows, for the pointer, the keyboard and screen readers alike. */
export function explorer({ label, count, at, text, find, visit, leave }: Exploration, content: unknown) {
  const point = (event: PointerEvent) => {
    if (!isMeant(event) || !(leave || event.buttons === 1 || event.type === "pointerup")) return;
    // A drag that leaves the chart must still be heard to end.
    if (!leave && event.type === "pointerdown")
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const position = find(spotOf(event));
    if (position === undefined) leave?.();
    else visit(position);
  };
  const press = (event: KeyboardEvent) => {
    if (!(event.key in JUMPS) || isShortcut(event)) return;
    event.preventDefault();
    visit(clamp(at + JUMPS[event.key], 0, count - 1));
  };
  const focus = ({ target }: FocusEvent) => {
    if (leave && (target as Element).matches(":focus-visible")) visit(at);
  };
  // A finger leaves as soon as it lifts, and what it touched should stay lit.
  const depart = (event: PointerEvent) => event.pointerType === "touch" || leave?.();
  return html`<div
    class="explorer ${leave ? "" : "pressable"}" role="slider" tabindex="0" aria-label=${label}
    aria-valuemin="0" aria-valuemax=${count - 1} aria-valuenow=${at} aria-valuetext=${text}
    @pointerdown=${point} @pointermove=${point} @pointerup=${point} @pointerleave=${depart}
    @keydown=${press} @focus=${focus} @blur=${() => leave?.()}
  >${content}</div>`;
}
