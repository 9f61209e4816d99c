import { mean } from "d3-array";
import { html, nothing, render } from "lit";
import { resolve } from "../src/settings/table.ts";
import { download } from "../src/site/download.ts";
import { mountSite } from "../src/site/site.ts";
import { toCsv } from "../src/text/csv.ts";
import { formatCount } from "../src/text/format.ts";
import { scroller } from "../src/theme/fields.ts";
import { columns, type Grade, gradeAll, solve } from "./grades.ts";
import { readAnswers, readFile, readProblem } from "./read.ts";

/** Marking waits for a pause in typing. */
const PAUSE_MS = 200;
/** The rest are only counted. */
const MAX_STRAYS_SHOWN = 5;

mountSite("marking");

const form = document.querySelector("form") as HTMLFormElement;
const results = document.querySelector("#results") as HTMLElement;
const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
const note = (text: string) => html`<p class="note" role="status">${text}</p>`;

function renderGrades(grades: readonly Grade[]) {
  const names = Object.keys(columns);
  const rows = grades.map((grade) => names.map((name) => columns[name](grade) ?? ""));
  const save = () => download({ name: "marks.csv", blob: toCsv([names, ...rows], ",") });
  const marked = grades.flatMap(({ marks }) => marks ?? []);
  const average =
    marked.length > 0
      ? `, with a mean of ${Math.round(100 * (mean(marked, ({ score }) => score) ?? 0))}`
      : "";
  const flagged = grades.filter(({ flags }) => flags.length > 0).length;
  const shown = [...names.keys()].filter((k) => names[k] !== "typed" && rows.some((row) => row[k]));
  const table = html`<table>
    <thead><tr>${shown.map((k) => html`<th scope="col">${names[k]}</th>`)}</tr></thead>
    <tbody>
      ${rows.map((row, r) => html`<tr class=${grades[r].flags.length > 0 ? "flagged" : ""}>${shown.map((k) => html`<td class=${names[k]}>${row[k]}</td>`)}</tr>`)}
    </tbody>
  </table>`;
  return html`<div class="row apart totals">
      <p role="status">${marked.length} of ${formatCount(grades.length, "answer")} marked${average}. ${flagged} flagged.</p>
      <button class="primary" @click=${save}>Download the CSV</button>
    </div>
    ${scroller("Table of marks", table, "marks")}`;
}

function renderStrays(strays: readonly string[]) {
  if (strays.length === 0) return nothing;
  const quoted = strays.slice(0, MAX_STRAYS_SHOWN).map((line) => `“${line.trim().slice(0, 40)}”`);
  return note(
    `No answer was found on ${formatCount(strays.length, "line")}: ${quoted.join(", ")}${strays.length > quoted.length ? " …" : "."}`,
  );
}

/** Throws a `RangeError` that says what is wrong with the form. */
async function markForm(signal: AbortSignal) {
  if (!field("problem").value.trim()) return note("Begin with the problem.");
  const reading = readProblem(field("problem").value);
  if (!reading) throw new RangeError("the problem must be a link, a tag or a frame, as Embed writes them");
  if (reading.notices.length > 0)
    throw new RangeError(`the problem has a fault. ${reading.notices.join(" ").slice(0, -1)}`);
  const problem = await solve(resolve(reading.given), signal);

  const files = await Promise.all(Array.from(field("files").files ?? [], readFile));
  const found = [{ text: field("answers").value }, ...files.flat()].map(readAnswers);
  const submissions = found.flatMap(({ submissions }) => submissions);
  const grades = await gradeAll(problem, submissions, field("personal").checked, signal);
  const ready = `The problem has ${formatCount(problem.points.length, "point")}. Now give the answers.`;
  const garbled = files.flat().filter(({ text }) => text.includes("\uFFFD"));
  return [
    garbled.map(({ name }) =>
      note(`${name} is not UTF-8, so a name in it may have lost letters. Save it as UTF-8.`),
    ),
    grades.length > 0 ? renderGrades(grades) : note(ready),
    renderStrays(found.flatMap(({ strays }) => strays)),
  ];
}

let running: AbortController | undefined;

async function update(): Promise<void> {
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  // Marks for what the form held before must not be downloaded.
  render(note("Marking…"), results);
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (signal.aborted) return;
  const content = await markForm(signal).catch(
    (error) => html`<p class="notice" role="alert">Not marked: ${error.message}.</p>`,
  );
  if (!signal.aborted) render(content, results);
}

form.addEventListener("input", update);
// By then, the browser has put back what the form held, if it does so.
addEventListener("pageshow", update);
