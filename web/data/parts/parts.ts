import { html, nothing, type TemplateResult } from "lit";
import { button, scroller } from "../../src/theme/fields.ts";
import type { Cells, NamedBlob } from "../common/types.ts";

export type Content = TemplateResult | string | typeof nothing;

export const namedBlobs = (files: FileList | null | undefined): NamedBlob[] =>
  Array.from(files ?? [], (blob) => ({ name: blob.name, blob }));

/** A numbered section, with its explanation in the margin. Without a body it is one that is still to come. */
export const step = (
  id: string,
  title: string,
  explanation: Content,
  body: Content = nothing,
  waiting = body === nothing,
) =>
  html`<section id=${id} class="stack step ${waiting ? "waiting" : ""}" aria-labelledby="${id}-title">
    <div class="margin">
      <h2 id="${id}-title" tabindex="-1">${title}</h2>
      <p>${explanation}</p>
    </div>
    <div class="stack body">${body}</div>
  </section>`;

export function fileButton(label: string, onFiles: (files: NamedBlob[]) => void, kind = "") {
  const change = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    const files = namedBlobs(input.files);
    // Choosing the same file again, once it is mended, must count as a change.
    input.value = "";
    if (files.length > 0) onFiles(files);
  };
  return html`<label class="button ${kind}">
    ${label}<input type="file" class="visually-hidden" multiple @change=${change} />
  </label>`;
}

/** A browser takes seconds to lay out a long text in a box, so a longer one is read as soon as it is pasted. */
const MOST_BOXED_CHARACTERS = 30_000;

/** A button, and the box that it opens. The box keeps its text, to be mended if it is refused. */
export function pasteBox(
  id: string,
  [
    label,
    action,
    hint = "Copy cells from a spreadsheet, with their headings, and paste them here",
  ]: readonly string[],
  onText: (text: string) => void,
) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    form.hidePopover();
    onText(new FormData(form).get("cells") as string);
  };
  // Rows that are pasted take the place of the last ones. Added to them, each could be both trained and tested on.
  const replace = (event: ClipboardEvent) => {
    const [box, text] = [
      event.target as HTMLTextAreaElement,
      event.clipboardData?.getData("text/plain") ?? "",
    ];
    if (hasRows(text)) box.select();
    if (text.length <= MOST_BOXED_CHARACTERS) return;
    event.preventDefault();
    box.value = "";
    box.form?.hidePopover();
    onText(text);
  };
  const selectAll = ({ target }: Event) =>
    (target as Element).querySelector<HTMLTextAreaElement>(":popover-open textarea")?.select();
  return html`<button type="button" popovertarget=${id}>${label}</button>
    <form id=${id} class="paste stack" popover @submit=${submit} @toggle=${selectAll}>
      <label class="field">
        <span>${hint}</span>
        <textarea name="cells" rows="6" required autofocus spellcheck="false" @paste=${replace}></textarea>
      </label>
      <div class="row"><button class="primary">${action}</button></div>
    </form>`;
}

export const hasRows = (text: string) => /[\r\n]/.test(text.trim());

/** Without a fraction, the bar says only that work goes on. */
export const progress = (text: string, fraction: number | undefined, onCancel: () => void) =>
  html`<div class="row progress">
    <label><span>${text}</span>${fraction === undefined ? html`<progress></progress>` : html`<progress value=${fraction}></progress>`}</label>
    ${button("Cancel", onCancel)}
  </div>`;

export const notes = (sentences: readonly string[]) =>
  sentences.length > 0 ? html`<p class="note">${sentences.join(" ")}</p>` : nothing;

export function cellTable(
  label: string,
  { names, rows }: Cells,
  classOf: (column: number) => string = () => "",
) {
  const isText = names.map((_, column) =>
    rows.some((row) => /^[^\d.,+−-]|[^\d\s.,e+−%-]/i.test(row[column] ?? "")),
  );
  const classes = names.map((_, column) => `${isText[column] ? "text" : "number"} ${classOf(column)}`);
  return scroller(
    label,
    html`<table class="cells">
      <thead>
        <tr>${names.map((name, column) => html`<th scope="col" class=${classes[column]}>${name}</th>`)}</tr>
      </thead>
      <tbody>
        ${rows.map((row) => html`<tr>${row.map((cell, column) => html`<td class=${classes[column]}>${cell}</td>`)}</tr>`)}
      </tbody>
    </table>`,
  );
}

export const figure = (title: string, content: Content, caption: Content, kind = "") =>
  html`<figure class="stack ${kind}">
    <h3>${title}</h3>
    ${content}
    <figcaption class="note">${caption}</figcaption>
  </figure>`;
