/** The part of the Embed dialog that chooses what a figure shows. */
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { controlOf } from "../settings/controls.ts";
import { type actionNames, controlNames, type Settings, table } from "../settings/table.ts";
import { viewNames } from "../settings/views.ts";
import { checkbox, select } from "../theme/fields.ts";
import { views } from "../views/index.ts";

type Choose = (changes: Partial<Settings>) => void;

const actionLabels: Record<(typeof actionNames)[number], string> = {
  "support-only": "Keep support vectors",
  outlier: "Add an outlier",
};
const controlLabels: Record<string, string | undefined> = {
  ...Object.fromEntries(controlNames.map((name) => [name, controlOf(name).label])),
  ...actionLabels,
};
const mainControls: readonly string[] = controlNames.filter((name) => !controlOf(name).secondary);

/** A box for each name. The chosen ones are reported in the order of `names`. */
function checklist<Name extends string>(
  names: readonly Name[],
  chosen: readonly Name[],
  labelOf: (name: Name) => string | undefined,
  change: (chosen: Name[]) => void,
) {
  return names.map((name) =>
    checkbox(labelOf(name), chosen.includes(name), (checked) =>
      change(names.filter((other) => (other === name ? checked : chosen.includes(other)))),
    ),
  );
}

export function renderHeading({ heading }: Settings, choose: Choose) {
  const type = (event: Event) => choose({ heading: (event.target as HTMLInputElement).value });
  return html`<label class="field wide">
    Title
    <input type="text" maxlength="200" autocomplete="off" .value=${live(heading)} @input=${type} />
  </label>`;
}

const THEMES = Object.entries({ auto: "Automatic", light: "Light", dark: "Dark" });
const NOTATIONS = Object.entries({ "t-a": "t and a", "y-alpha": "y and α" });

export const renderLook = ({ theme, notation }: Settings, choose: Choose) => [
  select("Colours", THEMES, theme, (text) => choose({ theme: table.theme.parse(text) })),
  select("Notation", NOTATIONS, notation, (text) => choose({ notation: table.notation.parse(text) })),
];

export function renderViews(settings: Settings, choose: Choose) {
  const change = (chosen: Settings["views"]) =>
    choose({ views: chosen.length > 0 ? chosen : settings.views });
  const { view } = settings;
  return html`<fieldset class="row">
    <legend>Views</legend>
    ${checklist(viewNames, settings.views, (name) => views[name].title, change)}
    <button @click=${() => change(settings.views.length > 1 ? [view ?? settings.views[0]] : viewNames)}>
      ${settings.views.length > 1 ? "Only the open one" : "All"}
    </button>
  </fieldset>`;
}

export function renderControls({ controls }: Settings, choose: Choose) {
  const change = (chosen: readonly string[] | undefined) => choose({ controls: chosen });
  return html`<fieldset class="row">
    <legend>Controls</legend>
    ${checkbox("All that apply", !controls, (all) => change(all ? undefined : mainControls))}
    ${controls && checklist(Object.keys(controlLabels), controls, (name) => controlLabels[name], change)}
  </fieldset>`;
}

/** Homework that is `assigned` stays homework, or the dialog would give its solution away. */
export const renderFlags = (
  { readonly, bare, homework, personal, sample, points }: Settings,
  choose: Choose,
  assigned: boolean,
) =>
  html`<fieldset class="row">
    <legend>Figure</legend>
    ${checkbox("Points can be edited", !readonly, (checked) => choose({ readonly: !checked }), homework)}
    ${checkbox("Caption and formula", !bare, (checked) => choose({ bare: !checked }))}
    ${checkbox("Homework: lock the problem, and ask for its solution", homework, (checked) => choose({ homework: checked }), assigned)}
    ${homework && sample === "exercise" && !points ? checkbox("Ask for a student number, and give each their own problem", personal, (checked) => choose({ personal: checked })) : undefined}
  </fieldset>`;
