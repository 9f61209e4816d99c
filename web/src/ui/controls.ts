import { leastIndex } from "d3-array";
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Figure } from "../figure/figure.ts";
import { samples } from "../samples/index.ts";
import { controlOf } from "../settings/controls.ts";
import type { Setting } from "../settings/kinds.ts";
import {
  type ControlName,
  controlNames,
  isClassification,
  isRegression,
  resolve,
  type Settings,
  table,
} from "../settings/table.ts";
import { parseQuantity, QUANTITY_FORMS } from "../text/decimal.ts";
import { formatCoordinate } from "../text/format.ts";

/** The controls in the strip, and those behind "More". */
export function controlsOf(settings: Settings): { main: ControlName[]; more: ControlName[] } {
  const applicable = controlNames.filter((name) => controlOf(name).applies?.(settings) ?? true);
  const { controls, readonly } = settings;
  if (controls) return { main: applicable.filter((name) => controls.includes(name)), more: [] };
  const allowed = applicable.filter((name) => !readonly || !["sample", "count", "seed"].includes(name));
  return {
    main: allowed.filter((name) => !controlOf(name).secondary),
    more: allowed.filter((name) => controlOf(name).secondary),
  };
}

/** A new task brings data that suits it, unless the points are someone's own. */
function sampleFor(estimator: Settings["estimator"], settings: Settings): Partial<Settings> {
  if (settings.points || settings.readonly || settings.controls?.includes("sample") === false) return {};
  const [wanted, usual] = [{ ...settings, estimator }, resolve({ sample: settings.sample })];
  if (isRegression(wanted)) return isRegression(usual) ? {} : { sample: "wave" };
  if (isClassification(wanted)) return isClassification(usual) ? {} : { sample: "moons" };
  return usual.estimator === "one-class" ? {} : { sample: "cluster" };
}

function renderSelect(figure: Figure, name: ControlName, options: Readonly<Record<string, string>>) {
  const { settings } = figure;
  const own = name === "sample" && settings.points !== null;
  const value = own ? "" : String(settings[name]);
  const choose = (event: Event) => {
    const chosen: Partial<Settings> = {
      [name]: table[name].parse((event.target as HTMLSelectElement).value),
    };
    figure.set({ ...chosen, ...(chosen.estimator && sampleFor(chosen.estimator, settings)) });
  };
  return html`<div class="control choice">
    <label for=${name}>${controlOf(name).label}</label>
    <select id=${name} @change=${choose}>
      ${own ? html`<option value="" disabled .selected=${live(true)}>Your points</option>` : nothing}
      ${Object.entries(options).map(
        ([key, title]) => html`<option value=${key} .selected=${live(key === value)}>${title}</option>`,
      )}
    </select>
  </div>`;
}

function renderSlider(figure: Figure, name: ControlName, stops: readonly number[]) {
  const { label, hint } = controlOf(name);
  const setting: Setting<unknown> = table[name];
  const given = figure.settings[name] ?? samples[figure.settings.sample].count;
  const value = typeof given === "number" ? given : 0;
  const text = typeof given === "string" ? given : value === Infinity ? "∞" : formatCoordinate(value);
  const nearest = leastIndex(stops, (stop) =>
    stop === value ? 0 : Math.abs(Math.min(stop, 1e9) - Math.min(value, 1e6)),
  );
  const change = (to: unknown, gesture?: unknown) => {
    figure.notices.delete(name);
    figure.set({ [name]: to }, gesture);
  };
  const type = (event: Event) => {
    const field = event.target as HTMLInputElement;
    const quantity = parseQuantity(field.value);
    const typed =
      setting.parse(field.value) ?? (Number.isNaN(quantity) ? undefined : setting.parse(String(quantity)));
    field.value = text;
    if (typed !== undefined) return change(typed);
    figure.notices.set(
      name,
      `${label} must be ${setting.allowed}. ${Number.isNaN(quantity) ? QUANTITY_FORMS : ""}`,
    );
    figure.refresh();
  };
  return html`<div class="control slider">
    <label for=${name}><b>${label}</b> ${value === Infinity ? "hard margin" : hint}</label>
    <input
      id=${name}
      type="range"
      max=${stops.length - 1}
      .value=${live(String(nearest))}
      aria-valuetext=${value === Infinity ? "infinity, a hard margin" : text}
      @input=${(event: Event) => change(stops[(event.target as HTMLInputElement).valueAsNumber], name)}
      @change=${() => figure.settle()}
    />
    <input type="text" class="value" aria-label="${label}, exact value" autocomplete="off" value=${text} .value=${text} @change=${type} />
  </div>`;
}

export function renderControl(figure: Figure, name: ControlName) {
  const control = controlOf(name);
  if ("options" in control) return renderSelect(figure, name, control.options);
  return renderSlider(
    figure,
    name,
    typeof control.stops === "function" ? control.stops(figure.settings) : control.stops,
  );
}
