import { html } from "lit";
import { live } from "lit/directives/live.js";
import type { Figure } from "../../figure/figure.ts";
import { toAnswer } from "../../homework/answer.ts";
import { MAX_STUDENT } from "../../settings/views.ts";
import { copyText } from "../../site/download.ts";

/** Asks for the number that draws a student's own problem. */
export function studentIdField(figure: Figure) {
  const { studentId } = figure.settings;
  const change = ({ target }: Event) => {
    const typed = (target as HTMLInputElement).value.trim();
    if (typed !== studentId) figure.set({ studentId: typed });
  };
  return html`<label class="row kkt-hand-in">Your student number
    <input type="text" autocomplete="off" maxlength=${MAX_STUDENT} .value=${studentId} @change=${change} /></label>`;
}

/** The student's name, and the button that copies their answer. */
export class HandIn {
  /** The answer when the button was last pressed, and whether it reached the clipboard. */
  #last?: { readonly answer: string; readonly copied: boolean };

  constructor(readonly figure: Figure) {}

  render() {
    const { figure } = this;
    const sign = ({ target }: Event) => figure.set({ student: (target as HTMLInputElement).value });
    const select = ({ target }: Event) => (target as HTMLTextAreaElement).select();
    // Leaving a field may bring up a complaint, which must not move the button from under the pointer.
    const keepFocus = (event: Event) => event.preventDefault();
    const last = this.#last?.answer === toAnswer(figure.settings) ? this.#last : undefined;
    return html`<div class="row kkt-hand-in">
        <input type="text" aria-label="Your name" placeholder="Your name" autocomplete="name" maxlength=${MAX_STUDENT}
          .value=${live(figure.settings.student)} @input=${sign} />
        <button type="button" @mousedown=${keepFocus} @click=${(event: Event) => this.#copy(event.target as HTMLElement)}>Copy my answer</button>
      </div>
      ${last && html`<p class="note">${this.#outcome}</p>`}
      ${last?.copied === false ? html`<textarea readonly rows="3" aria-label="Your answer" .value=${last.answer} @focus=${select}></textarea>` : ""}`;
  }

  get #outcome(): string {
    return this.#last?.copied
      ? "Copied. Paste it where you hand in your work."
      : "This page may not use the clipboard. Copy all of the text below, and hand that in.";
  }

  async #copy(button: HTMLElement): Promise<void> {
    button.focus();
    const answer = toAnswer(this.figure.settings);
    this.#last = { answer, copied: await copyText(answer) };
    this.figure.announce(this.#outcome);
    this.figure.refresh();
  }
}
