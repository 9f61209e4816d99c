import { html, nothing, render } from "lit";
import type { WideMargin } from "../element/wide-margin.ts";
import { NO_WORK } from "../homework/answer.ts";
import { objectionTo } from "../homework/problem.ts";
import type { Settings } from "../settings/table.ts";
import { download } from "../site/download.ts";
import { editsBetween, isSameFigure, type Snapshot } from "./carry.ts";
import * as choices from "./choices.ts";
import type { SavedFile } from "./files.ts";
import { type FormatName, formats } from "./formats.ts";
import { Preview } from "./preview.ts";

const WIDTHS = Object.fromEntries([360, 480, 640, 800, 1000].map((width) => [width, `${width} px`]));
const RESOLUTIONS = Object.fromEntries([96, 150, 300, 600].map((dpi) => [dpi, `${dpi} dpi`]));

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
  #width = 800;
  #dpi = 300;
  #format: FormatName = "link";
  #resizing = false;
  #status = "";

  constructor(readonly element: WideMargin) {
    this.#opened = element.settings;
    this.#dialog.setAttribute("aria-labelledby", "embed-title");
    this.#dialog.addEventListener("close", () => this.#finish());
  }

  open(): void {
    const { element } = this;
    const { settings } = element;
    this.#opened = settings;
    // These are about one figure. The rest are a teacher's habits.
    if (this.#left && !isSameFigure(this.#left, element)) {
      const { heading, homework, personal, ...habits } = this.#chosen;
      this.#chosen = habits;
    }
    const preview = new Preview(this.#width, () => this.#draw());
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
    element.figure.set(editsBetween(this.#opened, settings));
    this.#left = { settings, points };
    this.#preview = undefined;
    render(nothing, this.#dialog);
  }

  #say(status: string): void {
    this.#status = status;
    this.#draw();
  }

  #draw(): void {
    const preview = this.#preview;
    if (!preview) return;
    render(
      html`<div class="embed-top">
          <h2 id="embed-title">Embed this figure</h2>
          <button class="quiet" @click=${() => this.#dialog.close()}>Close</button>
        </div>
        <div class="embed-columns">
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
    const choose = (name: string) => () => {
      this.#format = name as FormatName;
      this.#say("");
    };
    return html`<div class="embed-formats" role="radiogroup" aria-label="Format">
      ${Object.entries(formats).map(
        ([name, { title }]) => html`<label>
          <input type="radio" name="embed-format" .checked=${name === this.#format} ?autofocus=${name === this.#format} @change=${choose(name)} />
          ${title}
        </label>`,
      )}
    </div>`;
  }

  #renderOutput({ element, size }: Preview) {
    const format = formats[this.#format];
    const settings = element.settings.homework ? { ...element.settings, ...NO_WORK } : element.settings;
    const request = { preview: element, settings, size, resizing: this.#resizing, dpi: this.#dpi };
    const { text, warning, files = [] } = format.write(request);
    const outcome = element.figure.fit ?? element.figure.failure;
    const objection = settings.homework && outcome ? objectionTo(outcome) : undefined;
    const setDpi = (dpi: string) => {
      this.#dpi = Number(dpi);
      this.#say("");
    };
    const resize = (resizing: boolean) => {
      this.#resizing = resizing;
      this.#say("");
    };
    return html`<div class="stack embed-output">
      <p class="note">${format.use}</p>
      ${text && html`<textarea readonly rows="5" aria-label="${format.title} to copy" .value=${text} @focus=${() => this.#textarea.select()}></textarea>`}
      ${text && this.#format === "frame" ? choices.checkbox("Add a script that keeps its height right (Canvas needs none)", this.#resizing, resize) : nothing}
      ${this.#format === "picture" ? choices.select("Resolution of the PNG", RESOLUTIONS, String(this.#dpi), setDpi) : nothing}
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
    const setWidth = (text: string) => {
      preview.width = this.#width = Number(text);
      this.#say("");
    };
    return html`<div class="embed-choices">
      ${choices.renderHeading(settings, choose)}
      ${choices.select("Width", WIDTHS, String(this.#width), setWidth)}
      ${choices.renderTheme(settings, choose)}
      ${choices.renderNotation(settings, choose)}
      ${choices.renderFlags(settings, choose, this.element.settings.homework)}
      ${choices.renderViews(settings, choose)}
      ${settings.homework ? nothing : choices.renderControls(settings, choose)}
    </div>`;
  }

  get #textarea(): HTMLTextAreaElement {
    return this.#dialog.querySelector("textarea") as HTMLTextAreaElement;
  }

  async #copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.#say("Copied.");
    } catch {
      this.#textarea.focus();
      this.#say("This browser will not let the page copy. The text is selected: press Ctrl+C, or ⌘C.");
    }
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
