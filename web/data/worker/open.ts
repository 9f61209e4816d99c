import { describeCsv, readLibsvm } from "widemargin/data";
import { formatOf } from "../common/choices.ts";
import { stem } from "../common/text.ts";
import type { Contents, Layout, ModelCard, NamedBlob, Table } from "../common/types.ts";
import { checkRows, FEWEST_ROWS } from "./dataset.ts";
import { checkDecoded, contentsOf, withSheets } from "./files.ts";
import { denseRow } from "./matrix.ts";
import { sortFiles } from "./model-files.ts";
import { refusal } from "./problem.ts";

const PREVIEW_ROWS = 5;
const PREVIEW_COLUMNS = 40;

function namedTable(contents: Contents, layout: Layout) {
  const { rows, columns, firstRows, notes, questions } = describeCsv(
    contents.text,
    formatOf(layout, contents),
  );
  checkDecoded(contents);
  // A table that is too small may only be misread.
  const doubt = questions.find(({ option }) => option === "header" || option === "delimiter");
  if (doubt && (rows < FEWEST_ROWS || columns.length < 2)) throw refusal(doubt.reason, doubt.option);
  const preview = {
    names: columns.slice(0, PREVIEW_COLUMNS).map(({ name }) => name),
    rows: firstRows.slice(0, PREVIEW_ROWS).map((row) => row.slice(0, PREVIEW_COLUMNS)),
  };
  return { rows, width: columns.length, columns, preview, notes: notes.concat(contents.notes ?? []) };
}

function libsvmTable(text: string) {
  const { X, y } = readLibsvm(text);
  const shown = Array.from({ length: Math.min(X.columns, PREVIEW_COLUMNS - 1) }, (_, column) => column);
  const label = {
    name: "label",
    type: "number",
    distinct: new Set(y).size,
    missing: 0,
    invalid: 0,
    integers: y.every(Number.isInteger),
    identifierLike: false,
  } as const;
  const preview = {
    names: [label.name, ...shown.map((column) => `feature ${column + 1}`)],
    rows: y.slice(0, PREVIEW_ROWS).map((value, row) => [value, ...denseRow(X, row, shown)].map(String)),
  };
  return {
    rows: y.length,
    width: X.columns + 1,
    columns: [label],
    preview,
    notes: [],
  } as const;
}

/** What could never be tuned is refused here, so that it does not take the place of a good table. */
function checkUsable({ format, rows, width }: Table): void {
  if (width < 2) {
    const message = "It has one column, and a table needs a target and at least one feature.";
    throw refusal(message, format === "csv" ? "delimiter" : undefined);
  }
  checkRows(rows);
}

/** Reads what was dropped or chosen: one table, or the files of one saved model with any file for it to predict. */
export async function open({
  files,
  layout,
}: {
  files: readonly NamedBlob[];
  layout: Layout;
}): Promise<{ table: Table; model?: undefined } | { model: ModelCard; file?: NamedBlob }> {
  const { model, file: other } = await sortFiles(files);
  if (model) return { model, file: other };
  const file = other as NamedBlob;
  const contents = await contentsOf(file.blob, layout);
  const { text, ...origin } = contents;
  const isOther = origin.format === "xlsx" || origin.encoding;
  const copy = isOther
    ? { name: `${stem(file.name)}-utf8.csv`, blob: new Blob(["\ufeff", text]) }
    : undefined;
  return withSheets(contents, () => {
    const cells = origin.format === "libsvm" ? libsvmTable(text) : namedTable(contents, layout);
    const table = { ...file, ...origin, layout, copy, ...cells };
    checkUsable(table);
    return { table };
  });
}
