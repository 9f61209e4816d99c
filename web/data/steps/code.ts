import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { version } from "../../../package.json";
import { copyText } from "../../src/site/download.ts";
import { button, scroller } from "../../src/theme/fields.ts";
import { rowsFileName } from "../common/text.ts";
import { type Content, step } from "../parts/parts.ts";
import { notice } from "../parts/remedies.ts";
import type { Result, Session } from "../state/session.ts";
import { javaScriptSnippet, pythonSnippet } from "./snippets.ts";

const TOKEN = /("(?:\\.|[^"\\])*"|#.*)/;

/** Strings and comments stand out, so that the user's own names are easy to find. */
const highlighted = (code: string) =>
  code
    .split(TOKEN)
    .map((piece, index) =>
      index % 2 ? html`<span class=${piece[0] === "#" ? "comment" : "string"}>${piece}</span>` : piece,
    );

function listing(session: Session, title: string, code: string, how: Content) {
  const copy = async ({ currentTarget }: Event) => {
    const trigger = currentTarget as HTMLElement;
    // Failing that, the code is made ready to copy by hand.
    if (!(await copyText(code)))
      return getSelection()?.selectAllChildren(trigger.closest(".listing")?.querySelector("code") as Node);
    session.host.announce(`Copied the ${title} code.`);
    trigger.classList.add("done");
    setTimeout(() => trigger.classList.remove("done"), 2000);
  };
  return html`<div class="listing stack">
    <div class="row apart">
      <h3>${title}</h3>
      <button type="button" class="quiet copy" aria-label="Copy the ${title} code" @click=${copy}>Copy</button>
    </div>
    ${scroller(`${title} code`, html`<pre><code>${highlighted(code)}</code></pre>`)}
    ${how}
  </div>`;
}

function listings(session: Session, result: Result) {
  const { selection, division, card } = result;
  const tarball = new URL(`../v${version}/widemargin.tgz`, location.href).href;
  const { copy } = selection.table;
  const saveRows = () => session.exporter.save("exportRows", { selection, sizes: division.asked, card });
  return html`${listing(
    session,
    "JavaScript",
    javaScriptSnippet(selection, result),
    html`<div class="row launch">
      ${copy ? button(`Download ${copy.name}`, () => session.host.download(copy)) : nothing}
      <p class="note">Save the code as <code>fit.mjs</code> beside ${copy ? "this UTF-8 copy of your table" : "your file"}, then <code>npm install ${tarball}</code> and <code>node fit.mjs</code>.</p>
    </div>`,
  )}
  ${listing(
    session,
    "scikit-learn",
    pythonSnippet(selection, result),
    html`<div class="row launch">
      ${button(`Download ${rowsFileName(selection)}`, saveRows)}
      <p class="note">Your rows as they were read, filled and split here, so that Python fits and tests the very same ones.</p>
    </div>`,
  )}`;
}

export function codeStep(session: Session) {
  const { result, exporter } = session;
  return step(
    "code",
    "Repeat it in code",
    "The same rows, split and settings, for a report or a program. Each prints the held-out score.",
    result
      ? html`${guard([result], () => listings(session, result))}
        ${exporter.failed?.job === "exportRows" ? notice("Nothing was saved.", exporter.failed.problem) : nothing}`
      : nothing,
  );
}
