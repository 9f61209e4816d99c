import { html, nothing } from "lit";
import { isShortcut } from "../charts/keys.ts";
import type { Figure } from "../figure/figure.ts";
import { offeredViews } from "../settings/views.ts";
import { views } from "../views/index.ts";
import { openViewName } from "../views/stage.ts";

/** The views on offer, with the open one among them even if `views` leaves it out. */
export const tabsOf = (figure: Figure) => [
  ...new Set([...offeredViews(figure.settings), openViewName(figure)]),
];

export function renderTabs(figure: Figure) {
  const names = tabsOf(figure);
  if (names.length < 2) return nothing;
  const open = openViewName(figure);
  const onKey = (event: KeyboardEvent) => {
    const at = names.indexOf(open);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || isShortcut(event)) return;
    event.preventDefault();
    const index = (to + names.length) % names.length;
    figure.set({ view: names[index] });
    (event.currentTarget as HTMLElement).querySelectorAll("button")[index].focus();
  };
  return html`<div class="tabs" role="tablist" aria-label="Views" @keydown=${onKey}>
    ${names.map(
      (name) => html`<button
        id="tab-${name}"
        role="tab"
        aria-selected=${name === open}
        aria-controls="view"
        tabindex=${name === open ? 0 : -1}
        @click=${() => figure.set({ view: name })}
      >${views[name].title}</button>`,
    )}
  </div>`;
}
