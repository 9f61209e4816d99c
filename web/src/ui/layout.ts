import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Figure } from "../figure/figure.ts";
import { samples } from "../samples/index.ts";
import { controlNames, type Settings } from "../settings/table.ts";
import { button } from "../theme/fields.ts";
import type { Obstacle } from "../views/shared/view.ts";
import { hasSide, openViewName, type Showing } from "../views/stage.ts";
import { controlsOf, renderControl } from "./controls.ts";
import { renderPlot } from "./plot.ts";
import type { PlotPointer } from "./pointer.ts";
import { PointsTable } from "./points-table.ts";
import { renderTabs, tabsOf } from "./tabs.ts";
import { renderExperiments, renderPointActions, renderTools } from "./tools.ts";

/** It is there on both sides of the change, so that nothing jumps under the slider. */
function renderSixthPoint({ sample, points, c }: Settings) {
  if (!samples[sample].followsMargin || points) return nothing;
  return html`<p class="controls note" aria-live="polite">
    A finite C ${c < Infinity ? "has added" : "will add"} a sixth point, on the wrong side, and the points are lettered afresh.
  </p>`;
}

/** Where each part of a figure goes, and which of its drawers are open. */
export class Layout {
  readonly #open = { more: false, table: false };
  readonly #table: PointsTable;
  readonly figure: Figure;

  constructor(
    readonly pointer: PlotPointer,
    readonly showing: () => Showing,
  ) {
    this.figure = pointer.figure;
    this.#table = new PointsTable(this.figure);
  }

  render() {
    const { figure, pointer } = this;
    const { heading, sample, controls } = figure.settings;
    const { disclosed } = this.showing();
    const view = openViewName(figure);
    const tabbed = tabsOf(figure).length > 1;
    return html`
      ${heading ? html`<p class="heading" dir="auto">${heading}</p>` : nothing}
      ${renderTabs(figure)}
      ${this.#renderControls()}
      <div role="alert">${this.#renderNotices()}</div>
      <div id="view" class="body ${hasSide(figure.settings) ? "" : "bare"}" role=${tabbed ? "tabpanel" : nothing} aria-labelledby=${tabbed ? `tab-${view}` : nothing}>
        <div class="canvas-column">
          ${renderPlot(pointer, this.showing)}
          ${renderTools(pointer)}
          ${controls ? html`<div class="row experiments">${renderExperiments(figure, disclosed)}</div>` : nothing}
        </div>
        ${keyed(view, this.#renderSide())}
      </div>
      <div class="footer">
        ${this.#toggle("table", "Table of points")}
        <span class="note credit">${samples[sample].credit}</span>
        <slot name="actions"></slot>
      </div>
      ${this.#open.table ? html`<div class="stack drawer">${this.#table.render(disclosed)}</div>` : nothing}
    `;
  }

  #toggle(drawer: "more" | "table", label: string) {
    const flip = () => {
      this.#open[drawer] = !this.#open[drawer];
      this.figure.refresh();
    };
    return html`<button class="quiet toggle" aria-expanded=${this.#open[drawer]} @click=${flip}>${label}</button>`;
  }

  #renderControls() {
    const { figure } = this;
    const { main, more } = controlsOf(figure.settings);
    if (main.length === 0) return nothing;
    // Each has a place of its own, and so keeps its focus while others come and go.
    const list = (names: typeof main) =>
      controlNames.map((name) => (names.includes(name) ? renderControl(figure, name) : nothing));
    const drawer = () => html`<div class="controls more">
      ${list(more)}
      <div class="row">${renderExperiments(figure, this.showing().disclosed)} ${renderPointActions(this.pointer)}</div>
    </div>`;
    return html`<div class="controls">${list(main)} ${more.length > 0 ? this.#toggle("more", "More") : nothing}</div>
      ${this.#open.more && more.length > 0 ? drawer() : nothing}
      ${main.includes("c") ? renderSixthPoint(figure.settings) : nothing}`;
  }

  #renderNotices() {
    const { figure } = this;
    if (figure.notices.size === 0) return nothing;
    const dismiss = this.pointer.leaving(() => {
      figure.notices.clear();
      figure.refresh();
    });
    return html`<div class="notice notices">
      <div>${[...figure.notices.values()].slice(0, 8).map((notice) => html`<p>${notice}</p>`)}</div>
      ${button("Dismiss", dismiss)}
    </div>`;
  }

  #renderSide() {
    const { obstacle, caption, formula, panel } = this.showing();
    if (obstacle) return this.#renderObstacle(obstacle);
    if (!hasSide(this.figure.settings)) return nothing;
    return html`<div class="side stack">
      ${caption ? html`<p class="caption">${caption}</p>` : nothing}
      ${formula ? html`<div class="formula stack">${formula}</div>` : nothing}
      ${panel}
    </div>`;
  }

  #renderObstacle({ reason, offers }: Obstacle) {
    const accept = (index: number) =>
      this.pointer.leaving(() => {
        this.figure.set(offers[index].settings);
        this.figure.retry();
      });
    return html`<div class="side stack obstacle">
      <p class="caption">${reason}</p>
      <div class="row">${offers.map(({ label }, index) => button(label, accept(index), index === 0 ? "primary" : ""))}</div>
    </div>`;
  }
}
