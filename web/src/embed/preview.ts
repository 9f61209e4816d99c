import { WideMargin } from "../element/wide-margin.ts";
import { fromAttributes, toAttributes } from "../settings/attributes.ts";
import type { Settings } from "../settings/table.ts";
import { openViewName } from "../views/stage.ts";
import type { Size } from "./snippets.ts";

/** A live figure, laid out at the width that it will have and then scaled to fit, so that its height is the true one. */
export class Preview {
  readonly box = Object.assign(document.createElement("div"), { className: "embed-preview" });
  readonly element = this.box.appendChild(new WideMargin());
  #width: number;

  constructor(width: number, changed: () => void) {
    this.#width = width;
    this.element.keptWork = undefined;
    for (const type of ["settingschange", "fit", "fiterror"]) this.element.addEventListener(type, changed);
    const resizes = new ResizeObserver(() =>
      // Resizing the box from inside its observer would be reported as an error.
      requestAnimationFrame(() => {
        this.#fit();
        changed();
      }),
    );
    resizes.observe(this.box);
    resizes.observe(this.element);
  }

  get size(): Size {
    // `offsetHeight` rounds, and a frame that is short by a fraction of a pixel scrolls.
    const height = Number.parseFloat(getComputedStyle(this.element).height) || 0;
    return { width: this.#width, height: Math.ceil(height) };
  }

  set width(width: number) {
    this.#width = width;
    this.#fit();
  }

  /** By way of text, as every format does. */
  load(settings: Settings): void {
    this.element.figure.load(fromAttributes(toAttributes(settings)));
    this.#fit();
  }

  /** The open view stays open for as long as it is among the views. */
  change(changes: Partial<Settings>): void {
    const { figure } = this.element;
    const open = openViewName(figure);
    const view = changes.views && { view: changes.views.indexOf(open) > 0 ? open : undefined };
    figure.set({ ...changes, ...view });
  }

  #fit(): void {
    const { style, clientWidth } = this.box;
    style.setProperty("--width", `${this.#width}px`);
    style.setProperty("--height", `${this.size.height}px`);
    style.setProperty("--scale", String(Math.min(clientWidth / this.#width, 1) || 1));
  }
}
