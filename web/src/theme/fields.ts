// The controls that the figure and the pages share.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";

/** A button that is out of use keeps its focus, which a `disabled` one would drop. */
export const button = (label: unknown, action: (() => void) | false | undefined, kind = "") =>
  html`<button type="button" class=${kind} aria-disabled=${action ? nothing : "true"} @click=${action || nothing}>${label}</button>`;

export function select<Value>(
  label: unknown,
  options: readonly (readonly [value: Value, text: string, disabled?: boolean])[],
  current: Value,
  onChange: (value: Value) => void,
) {
  const change = ({ target }: Event) => onChange(options[(target as HTMLSelectElement).selectedIndex][0]);
  return html`<label class="field">
    <span>${label}</span>
    <select @change=${change}>
      ${options.map(
        ([value, text, disabled]) =>
          html`<option value=${typeof value === "object" ? nothing : value} .selected=${live(value === current)} ?disabled=${disabled}>${text}</option>`,
      )}
    </select>
  </label>`;
}

export const checkbox = (
  label: unknown,
  checked: boolean,
  onChange: (checked: boolean) => void,
  disabled = false,
) =>
  html`<label class="check">
    <input type="checkbox" .checked=${live(checked)} ?disabled=${disabled} @change=${({ target }: Event) => onChange((target as HTMLInputElement).checked)} />
    <span>${label}</span>
  </label>`;

/** Content that scrolls by itself takes the focus, so that the keyboard can scroll it. */
export const scroller = (label: string, content: unknown, kind = "") =>
  html`<div class="scroller ${kind}" role="group" aria-label=${label} tabindex="0">${content}</div>`;
