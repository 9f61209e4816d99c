import { html } from "lit";
import type { Figure } from "../../figure/figure.ts";
import { Scheduler } from "../../fit/scheduler.ts";

type Outcome<T> = { readonly value?: T; readonly error?: unknown };

/** A result that a view works out beside the fit. The last one stays on show until the next is ready. */
export class Background<T> {
  #outcome: Outcome<T> = {};
  #inputs: readonly unknown[] = [];
  readonly #scheduler: Scheduler<Outcome<T>>;

  constructor(readonly figure: Figure) {
    this.#scheduler = new Scheduler((outcome) => {
      this.#outcome = outcome;
      figure.refresh();
    });
  }

  get value(): T | undefined {
    return this.#outcome.value;
  }

  get busy(): boolean {
    return this.#scheduler.busy;
  }

  /** Starts the job, unless the last one had the same `inputs`. */
  request(inputs: readonly unknown[], job: (signal: AbortSignal) => Promise<T>): this {
    if (inputs.every((input, k) => input === this.#inputs[k])) return this;
    this.#inputs = inputs;
    this.figure.backgrounds.add(this);
    const settle = (signal: AbortSignal) =>
      job(signal).then(
        (value) => ({ value }),
        (error: unknown) => ({ error }),
      );
    this.#scheduler.submit(settle, true);
    return this;
  }

  /** The part of a panel that depends on the result, or else why there is none. */
  show(content: (value: T) => unknown) {
    const { value, error } = this.#outcome;
    const absence = error
      ? html`<p class="notice">${error instanceof Error ? error.message : String(error)}</p>`
      : html`<p class="note">Working…</p>`;
    return html`<div class="stack" aria-busy=${this.busy}>${value === undefined ? absence : content(value)}</div>`;
  }

  cancel(): void {
    this.#scheduler.cancel();
    this.#inputs = [];
    this.figure.backgrounds.delete(this);
  }
}
