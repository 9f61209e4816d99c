import { html, nothing } from "lit";
import { button, select } from "../../src/theme/fields.ts";
import type { Layout, Problem, Repairs, Sheets } from "../common/types.ts";
import type { Content } from "./parts.ts";

const MOST_QUESTIONS = 6;
const AUTOMATIC = [undefined, "Work it out"] as const;

const LAYOUT_FIELDS = {
  header: ["First row", [AUTOMATIC, [true, "Column names"], [false, "Data"]]],
  delimiter: [
    "Separator",
    [AUTOMATIC, [",", "Comma"], [";", "Semicolon"], ["\t", "Tab"], ["|", "Bar"], [" ", "Spaces"]],
  ],
  decimal: ["Decimal mark", [AUTOMATIC, [".", "Point: 1.5"], [",", "Comma: 1,5"]]],
  dateOrder: [
    "Dates",
    [
      AUTOMATIC,
      ["dmy", "Day first: 25/03/24"],
      ["mdy", "Month first: 03/25/24"],
      ["ymd", "Year first: 24/03/25"],
    ],
  ],
  encoding: [
    "Encoding",
    [
      [undefined, "Unicode"],
      ["windows-1252", "Windows-1252 (Western)"],
      ["windows-1250", "Windows-1250 (Central European)"],
      ["windows-1251", "Windows-1251 (Cyrillic)"],
      ["gb18030", "GB 18030 (Chinese)"],
      ["shift_jis", "Shift JIS (Japanese)"],
      ["utf-16", "UTF-16"],
      ["utf-8", "UTF-8, with some letters lost"],
    ],
  ],
} as const;

export function layoutFields(layout: Layout, onChange: (layout: Layout) => void, only?: readonly string[]) {
  const fields = Object.entries(LAYOUT_FIELDS)
    .filter(([key]) => !only || only.includes(key) || key in layout)
    .map(([key, [label, options]]) =>
      select<unknown>(label, options, layout[key as keyof Layout], (value) =>
        onChange({ ...layout, [key]: value }),
      ),
    );
  return html`<div class="row fields">${fields}</div>`;
}

export function sheetField({ sheets = [], sheet }: Sheets, onChange: (layout: Layout) => void) {
  if (sheets.length < 2) return nothing;
  const options = sheets.map((name) => [name, name] as const);
  return html`<div class="row fields">${select("Sheet", options, sheet, (chosen) => onChange({ sheet: chosen }))}</div>`;
}

/** All that is asked, or as much of it as can be taken in. */
export const questionsOf = (problem: Problem) => [problem, ...(problem.more ?? [])].slice(0, MOST_QUESTIONS);

/** The fields that settle doubts about how a file is written, beside those that were set before. */
export function layoutRemedy(problem: Problem, layout: Layout, onChange: (layout: Layout) => void) {
  const options = questionsOf(problem).flatMap(({ option = "" }) => (option in LAYOUT_FIELDS ? option : []));
  return html`${sheetField(problem, onChange)} ${options.length > 0 ? layoutFields(layout, onChange, options) : nothing}`;
}

/** The buttons that settle faults in the cells. */
export function repairButtons(problem: Problem, repair: (repairs: Repairs) => void): Content {
  const faults = questionsOf(problem).filter(({ option }) => option === "dropIncomplete");
  const areCells = faults.some(({ column }) => column !== undefined);
  return html`${areCells ? button("Treat such cells as gaps", () => repair({ typos: "gap" })) : nothing}
  ${faults.length > 0 ? button("Leave out such rows", () => repair({ typos: "drop" })) : nothing}`;
}

export function notice(title: string, problem: Problem, remedies: Content = nothing) {
  const [first, ...more] = questionsOf(problem).map(({ message }) => message);
  return html`<div class="notice stack">
    <p role="alert"><strong>${title}</strong> ${first}${more.map((message) => html`<br />${message}`)}</p>
    ${remedies}
  </div>`;
}
