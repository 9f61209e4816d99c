import { html, nothing, render } from "lit";
import type { WideMargin } from "../element/wide-margin.ts";
import { NO_WORK } from "../homework/answer.ts";
import { objectionTo } from "../homework/problem.ts";
import type { Settings } from "../settings/table.ts";
import { copyText, download } from "../site/download.ts";
import { checkbox, select } from "../theme/fields.ts";
import { editsBetween, isSameFigure, type Snapshot } from "./carry.ts";
import * as choices from "./choices.ts";
import type { SavedFile } from "./files.ts";
import { type FormatName, formats } from "./formats.ts";
import { Preview } from "./preview.ts";

const WIDTHS = [360, 480, 640, 800, 1000].map((width) => [width, `${width} px`] as const);
const RESOLUTIONS = [96, 150, 300, 600].map((dpi) => [dpi, `${dpi} dpi`] as const);

const USUAL_OUTPUT = { format: "link" as FormatName, width: 800, dpi: 300, resizing: false };

/** Every format is written from the preview, so what is seen there is what is embedded. */
export class EmbedDialog {
  readonly #dialog = Object.assign(document.createElement("dialog"), { className: "embed" });
  /** There is one only while the dialog is open. */
  #preview?: Preview;
  /** They outlast the dialog, so that closing it to move a point loses nothing. */
  #chosen: Partial<Settings> = {};
  /** The figure that they were chosen for. */
  #left?: Snapshot;
  #opened: Settings;
  /** The page's `loads` then. Edits are for that figure alone. */
  #loads = 0;
  #output = USUAL_OUTPUT;
  #status = "";

  constructor(readonly element: WideMargin) {
    this.#opened = element.settings;
    this.#dialog.setAttribute("aria-labelledby", "embed-title");
    this.#dialog.addEventListener("close", () => this.#finish());
    addEventListener("hashchange", () => this.#dialog.close());
  }

  open(): void {
    const { element } = this;
    const { settings } = element;
    this.#opened = settings;
    this.#loads = element.figure.loads;
    // These are about one figure. The rest are a teacher's habits.
    if (this.#left && !isSameFigure(this.#left, element)) {
      const { heading, homework, personal, ...habits } = this.#chosen;
      this.#chosen = habits;
    }
    const preview = new Preview(this.#output.width, () => this.#draw());
    preview.load(settings);
    preview.change({ ...this.#chosen, ...(settings.homework && { homework: true }) });
    this.#preview = preview;
    this.#say("");
    document.body.append(this.#dialog);
    this.#dialog.showModal();
  }

  /** Hands the preview's edits to the page, where they can be undone. */
  #finish(): void {
    const { element } = this;
    if (!this.#preview) return;
    const { settings, points } = this.#preview.element;
    if (element.figure.loads === this.#loads) element.figure.set(editsBetween(this.#opened, settings));
    this.#left = { settings, points };
    this.#preview = undefined;
    render(nothing, this.#dialog);
  }

  #say(status: string): void {
    this.#status = status;
    this.#draw();
  }

  #change(changes: Partial<typeof USUAL_OUTPUT>): void {
    this.#output = { ...this.#output, ...changes };
    this.#say("");
  }

  #draw(): void {
    const preview = this.#preview;
    if (!preview) return;
    render(
      html`<div class="row apart embed-top">
          <h2 id="embed-title">Embed this figure</h2>
          <button class="quiet" @click=${() => this.#dialog.close()}>Close</button>
        </div>
        <div class="stack embed-columns">
          <div class="stack">${this.#renderFormats()} ${this.#renderOutput(preview)} ${this.#renderChoices(preview)}</div>
          <section aria-label="Preview">
            <p class="note">A live preview. ${preview.element.settings.homework ? "Answers that you try in it are not embedded." : "What you change in it is embedded too."}</p>
            ${preview.box}
          </section>
        </div>`,
      this.#dialog,
    );
  }

  #renderFormats() {
    const { format } = this.#output;
    return html`<div class="embed-formats" role="radiogroup" aria-label="Format">
      ${Object.entries(formats).map(
        ([name, { title }]) => html`<label>
          <input type="radio" name="embed-format" .checked=${name === format} ?autofocus=${name === format} @change=${() => this.#change({ format: name as FormatName })} />
          ${title}
        </label>`,
      )}
    </div>`;
  }

  #renderOutput({ element, size }: Preview) {
    const { format: name, dpi, resizing } = this.#output;
    const format = formats[name];
    const settings = element.settings.homework ? { ...element.settings, ...NO_WORK } : element.settings;
    const { text, warning, files = [] } = format.write({ preview: element, settings, size, resizing, dpi });
    const outcome = element.figure.fit ?? element.figure.failure;
    const objection = settings.homework && outcome ? objectionTo(outcome) : undefined;
    return html`<div class="stack embed-output">
      <p class="note">${format.use}</p>
      ${text && html`<textarea readonly rows="5" aria-label="${format.title} to copy" .value=${text} @focus=${() => this.#textarea.select()}></textarea>`}
      ${text && name === "frame" ? checkbox("Add a script that keeps its height right (Canvas needs none)", resizing, (resizing) => this.#change({ resizing })) : nothing}
      ${name === "picture" ? select("Resolution of the PNG", RESOLUTIONS, dpi, (dpi) => this.#change({ dpi })) : nothing}
      ${objection && html`<p class="notice" role="alert">Students cannot solve this homework: ${objection}.</p>`}
      ${warning && html`<p class="note embed-warning">${warning}</p>`}
      <div class="row">
        ${text && html`<button class="primary" @click=${() => this.#copy(text)}>Copy</button>`}
        ${files.map(({ label, make }, k) => html`<button class=${text || k > 0 ? "" : "primary"} @click=${() => this.#save(make)}>${label}</button>`)}
        <span class="note" role="status">${this.#status}</span>
      </div>
    </div>`;
  }

  #renderChoices(preview: Preview) {
    const { settings } = preview.element;
    const choose = (changes: Partial<Settings>) => {
      Object.assign(this.#chosen, changes);
      // Answers that were tried in homework go with it.
      preview.change(
        changes.homework === false
          ? { ...NO_WORK, multipliers: this.#opened.multipliers, ...changes }
          : changes,
      );
      this.#say("");
    };
    const setWidth = (width: number) => {
      preview.width = width;
      this.#change({ width });
    };
    return html`<div class="embed-choices">
      ${choices.renderHeading(settings, choose)}
      ${select("Width", WIDTHS, this.#output.width, setWidth)}
      ${choices.renderLook(settings, choose)}
      ${choices.renderFlags(settings, choose, this.element.settings.homework)}
      ${choices.renderViews(settings, choose)}
      ${settings.homework ? nothing : choices.renderControls(settings, choose)}
    </div>`;
  }

  get #textarea(): HTMLTextAreaElement {
    return this.#dialog.querySelector("textarea") as HTMLTextAreaElement;
  }

  async #copy(text: string): Promise<void> {
    if (await copyText(text)) return this.#say("Copied.");
    this.#textarea.focus();
    this.#say("This browser will not let the page copy. The text is selected: press Ctrl+C, or ⌘C.");
  }

  async #save(make: () => Promise<SavedFile>): Promise<void> {
    try {
      const file = await make();
      download(file);
      this.#say(`Saved as ${file.name}.`);
    } catch (error) {
      this.#say(`Not saved: ${(error as Error).message.replace(/\.?$/, ".")}`);
    }
  }
}
