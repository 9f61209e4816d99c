import { html, nothing } from "lit";
import { download } from "../../src/site/download.ts";
import { formatCount } from "../../src/text/format.ts";
import { button } from "../../src/theme/fields.ts";
import { isPasted } from "../common/text.ts";
import type { Selection } from "../common/types.ts";
import { cellTable, fileButton, notes, pasteBox, progress, step } from "../parts/parts.ts";
import { layoutFields, layoutRemedy, notice, sheetField } from "../parts/remedies.ts";
import { type Sample, samples } from "../samples/index.ts";
import type { Session } from "../state/session.ts";

function sources(session: Session) {
  const openSample = async ({ name, text, credit }: Sample) =>
    session.open({ files: [{ name, blob: new Blob([await text()]) }], layout: {}, credit });
  const first = !session.selection;
  return html`<div class="stack ${first ? "roomy" : "compact"}">
    <div class="drop-zone">
      <p>${first ? "Drop a CSV, Excel or LIBSVM file here" : "Drop another file here"}</p>
      <div class="row">
        ${fileButton("Choose a file", (files) => session.open({ files, layout: {} }), first ? "primary" : "")}
        ${pasteBox("paste", ["Paste cells", "Read these rows"], (text) => session.paste(text))}
      </div>
    </div>
    <div class="row samples" role="group" aria-labelledby="samples-title">
      <span id="samples-title" class="note">Or try a sample</span>
      ${samples.map((sample) => button(first ? html`<strong>${sample.title}</strong> <span class="note">${sample.summary}</span>` : sample.title, () => openSample(sample)))}
    </div>
  </div>`;
}

function refusal(session: Session) {
  if (!session.refused) return nothing;
  const { problem, ...opening } = session.refused;
  return notice(
    `${opening.files[0].name} was not opened.`,
    problem,
    html`${layoutRemedy(problem, opening.layout, (layout) => session.open({ ...opening, layout }))}
      <div class="row">${button("Dismiss", () => session.stopOpening())}</div>`,
  );
}

function preview(session: Session, { table, choices }: Selection) {
  const { name, rows, width, credit } = table;
  const hidden = width - table.preview.names.length;
  const roleOf = (column: number) =>
    column === choices.target ? "target" : choices.ignore.includes(column) ? "unused" : "";
  return html`<div class="stack">
    <p class="row file">
      <strong>${name}</strong>
      <span>${formatCount(rows, "row")}, ${formatCount(width, "column")}</span>
      ${credit || isPasted(table) ? button("Download", () => download(table), "quiet") : nothing}
      ${session.earlier.map((other) => button(`Back to ${other.table.name}`, () => session.goBack(other), "quiet"))}
    </p>
    ${sheetField(table, (layout) => session.reopen(layout))} ${cellTable("The first rows", table.preview, roleOf)}
    ${notes([...(hidden > 0 ? [`${formatCount(hidden, "more column")} not shown.`] : []), ...table.notes, ...(credit ? [credit] : [])])}
    ${
      table.format !== "libsvm"
        ? html`<details>
            <summary>Does this look wrong?</summary>
            ${layoutFields(table.layout, (layout) => session.reopen(layout), table.format === "xlsx" ? ["header", "decimal", "dateOrder"] : undefined)}
          </details>`
        : nothing
    }
  </div>`;
}

export function openStep(session: Session) {
  const { opening, selection } = session;
  return step(
    "open",
    "Open a table",
    "One row for each example, and one column for each thing that you know about it. Numbers, dates, text and gaps are all fine.",
    html`${sources(session)}
    ${opening ? progress(`Reading ${opening.files[0].name}…`, undefined, () => session.stopOpening()) : nothing}
    ${refusal(session)} ${selection ? preview(session, selection) : nothing}`,
  );
}
