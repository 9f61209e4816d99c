// What passes between the page's figure and the dialog's preview.
import type { Point } from "../geometry/points.ts";
import { isWork } from "../homework/answer.ts";
import { fromAttributes, settingOf, toAttributes } from "../settings/attributes.ts";
import type { SettingName, Settings } from "../settings/table.ts";

/** The dialog's own choices. They shape what is embedded, and never the page. */
const presentation: readonly SettingName[] = [
  "heading",
  "theme",
  "notation",
  "views",
  "controls",
  "readonly",
  "bare",
  "homework",
  "personal",
];

/** What was changed in the preview itself, as changes for the page's figure. Tried answers stay behind. */
export function editsBetween(before: Settings, after: Settings): Partial<Settings> {
  const [old, present] = [toAttributes(before), toAttributes(after)];
  const { given } = fromAttributes(present);
  const changed = [...settingOf].filter(
    ([key, name]) =>
      old[key] !== present[key] && !presentation.includes(name) && !(after.homework && isWork(key)),
  );
  // Choosing which views to offer can unset the open one, which is no edit.
  const edited = changed.filter(([, name]) => name !== "view" || after.view);
  return Object.fromEntries(edited.map(([, name]) => [name, given[name]]));
}

/** Whether a title would still fit: the same sample under any parameters, or most of the same points. */
export function isSameFigure(before: Snapshot, after: Snapshot): boolean {
  const places = new Set(before.points.map(({ x, y }) => `${x} ${y}`));
  const stayed = after.points.filter(({ x, y }) => places.has(`${x} ${y}`));
  if (after.settings.points) return 2 * stayed.length > Math.min(places.size, after.points.length);
  return before.settings.sample === after.settings.sample;
}

export interface Snapshot {
  readonly settings: Settings;
  readonly points: readonly Point[];
}
