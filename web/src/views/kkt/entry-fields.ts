import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Figure } from "../../figure/figure.ts";
import { BLANK, tidyEntry, UNREADABLE } from "../../settings/entries.ts";
import { parseTyped } from "../../text/decimal.ts";

/** Keeps forty entries within what a gradebook will store. */
const MAX_LENGTH = 24;

/** The text fields of one list of entries. */
export class EntryFields {
  /** Each field's text as it was typed, which stays for as long as its entry does. Half an entry stays with its problem. */
  readonly #drafts = new Map<number, { text: string; entry: string; points: unknown }>();
  readonly #blank: string;

  constructor(
    readonly figure: Figure,
    readonly setting: "multipliers" | "answers",
    readonly typed: () => void,
  ) {
    this.#blank = setting === "multipliers" ? "0" : BLANK;
  }

  /** `name` says what the entry is, and `count` how many the list has. */
  field(name: string, index: number, count: number) {
    const { points } = this.figure;
    // Nothing waits for Enter, since a page can close without a word. Half a fraction is no fault yet.
    const take = ({ target, type }: Event) => {
      const text = (target as HTMLInputElement).value;
      const entries = Array.from({ length: count }, (_, other) => this.#entry(other));
      const tidied = tidyEntry(text, this.#blank);
      const entry = tidied === UNREADABLE && type === "input" ? entries[index] : tidied;
      this.#drafts.set(index, { text, entry, points });
      if (type === "change") this.typed();
      this.figure.set({ [this.setting]: entries.with(index, entry) });
    };
    const [entry, draft] = [this.#entry(index), this.#drafts.get(index)];
    const holds =
      draft?.entry === entry && (draft.points === points || tidyEntry(draft.text, this.#blank) === entry);
    const shown = holds ? draft.text : entry === this.#blank ? "" : entry;
    const unreadable = this.#isUnreadable(index);
    return html`<input type="text" autocomplete="off" autocapitalize="off" spellcheck="false" maxlength=${MAX_LENGTH}
      placeholder=${this.#blank === BLANK ? nothing : this.#blank} aria-label=${name} aria-invalid=${unreadable}
      aria-describedby=${unreadable ? this.#idOf(index) : nothing} .value=${live(shown)} @input=${take} @change=${take} />`;
  }

  /** A notice for each unreadable entry. `names` are those of the fields, in order. */
  complaints(names: readonly string[]) {
    return names.map((name, index) =>
      this.#isUnreadable(index)
        ? html`<p class="notice kkt-slip" id=${this.#idOf(index)}>${name} must be a number or a fraction, such as 0.25, 1/4 or 3/√2.</p>`
        : nothing,
    );
  }

  #entry(index: number): string {
    return this.figure.settings[this.setting]?.[index] ?? this.#blank;
  }

  #isUnreadable(index: number): boolean {
    const entry = this.#entry(index);
    return entry !== BLANK && Number.isNaN(parseTyped(entry, this.figure.settings.c));
  }

  #idOf(index: number): string {
    return `unreadable-${this.setting}-${index}`;
  }
}
