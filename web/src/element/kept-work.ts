import type { Figure } from "../figure/figure.ts";
import { optionsOf } from "../fit/fit.ts";
import { workOf } from "../homework/answer.ts";
import { fromAttributes, toAttributes } from "../settings/attributes.ts";
import type { Settings } from "../settings/table.ts";
import { attempt } from "../site/sandbox.ts";

/** Frames of one site share their storage, so each also goes by the site that holds it. */
const keyOf = (settings: Settings) => {
  const { sample, seed, count, points } = settings;
  const holder = parent === window ? "" : document.referrer;
  return `widemargin:work:1:${JSON.stringify([holder, location.pathname, sample, seed, count, points, optionsOf(settings)])}`;
};

/** Keeps homework through a reload, for as long as the tab is open. The next student at the computer finds none of it. */
export class KeptWork {
  #seen?: Settings;
  #key?: string;

  /** A problem that arrives with no work gets back what was typed for it. */
  follow(figure: Figure): void {
    const { settings } = figure;
    if (settings === this.#seen) return;
    const [before, key] = [this.#key, settings.homework ? keyOf(settings) : undefined];
    [this.#seen, this.#key] = [settings, key];
    if (!key) return;
    attempt(() => {
      if (key === before || settings.multipliers?.length || settings.answers) {
        sessionStorage.setItem(key, JSON.stringify(workOf(toAttributes(settings))));
      } else {
        const { given } = fromAttributes(JSON.parse(sessionStorage.getItem(key) ?? "{}"));
        const isOwn = !settings.studentId || settings.studentId === given.studentId;
        if (isOwn && Object.keys(given).length > 0) figure.provide(given);
      }
    });
  }
}
