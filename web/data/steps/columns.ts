import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { formatCount } from "../../src/text/format.ts";
import { button, checkbox, select } from "../../src/theme/fields.ts";
import { doubtAbout, featuresOf, hasFreeText, holdsAmounts, inferTask } from "../common/choices.ts";
import { amount, describeDropped, listOf, whole } from "../common/text.ts";
import type { Choices, Column, Overview, Problem, Repairs, Selection, Table, Task } from "../common/types.ts";
import { notes, step } from "../parts/parts.ts";
import { layoutRemedy, notice, questionsOf, repairButtons } from "../parts/remedies.ts";
import type { Session } from "../state/session.ts";

/** A column of numbers with no more values than this may be a code, and can be read as categories. */
const MOST_CODES = 30;
/** Of a wider table the first and last columns are listed, and the others are found by name. */
const MOST_LISTED = 100;
const MOST_OFFERS = 4;

const toggled = (list: readonly number[], item: number, present: boolean) => [
  ...list.filter((other) => other !== item),
  ...(present ? [item] : []),
];

function listedColumns({ columns }: Table, sought: string): number[] {
  const part = columns.length > MOST_LISTED ? sought.trim().toLowerCase() : "";
  const found = [...columns.keys()].filter((index) => columns[index].name.toLowerCase().includes(part));
  return found.filter((_, place) => Math.min(place, found.length - 1 - place) < MOST_LISTED / 2);
}

function finder(session: Session, { columns }: Table, listed: number) {
  if (columns.length <= MOST_LISTED) return nothing;
  return html`<label class="field">
    <span>Find a column by name (${whole(listed)} of ${whole(columns.length)} are listed)</span>
    <input type="text" .value=${session.sought} @input=${({ target }: Event) => session.seek((target as HTMLInputElement).value)} />
  </label>`;
}

function remarks(table: Table, column: Column): string[] {
  const doubt = doubtAbout(table, column);
  if (doubt) return [doubt];
  return [
    ...(column.missing > 0 ? [formatCount(column.missing, "gap")] : []),
    ...(column.invalid > 0 ? [`${whole(column.invalid)} unreadable`] : []),
  ];
}

const TYPE_NAMES = { number: "numbers", date: "dates or times", "free-text": "words" };

const TERMS: readonly (readonly [Choices["text"], string])[] = [
  [undefined, "words"],
  [{ words: [1, 2] }, "words and pairs of words"],
  [{ words: [1, 1], chars: [2, 5] }, "words and parts of words"],
];

/** The ways in which a column could sensibly be read. */
function typesOf({ type, integers, distinct }: Column): Column["type"][] {
  if (type === "free-text" || (type === "text" && distinct > MOST_CODES)) return ["text", "free-text"];
  const mayBeCode = (type === "date" || (integers && distinct > 2)) && distinct <= MOST_CODES;
  return mayBeCode ? [type, "text"] : [type];
}

function featureCard(session: Session, { table, choices }: Selection, index: number) {
  const column = table.columns[index];
  const used = !choices.ignore.includes(index);
  const isText = column.type === "text" || column.type === "free-text";
  const type = choices.freeText.includes(index)
    ? "free-text"
    : isText || choices.categorical.includes(index)
      ? "text"
      : column.type;
  const categories =
    column.distinct > 1000 ? "categories" : formatCount(column.distinct, "category", "categories");
  const types = [...new Set([...typesOf(column), type])].map(
    (one) => [one, one === "text" ? categories : TYPE_NAMES[one]] as const,
  );
  const readAs = (chosen: Column["type"]) =>
    session.choose(
      isText
        ? { freeText: toggled(choices.freeText, index, chosen === "free-text") }
        : { categorical: toggled(choices.categorical, index, chosen === "text") },
    );
  const kind =
    used && types.length > 1
      ? select(html`<span class="visually-hidden">Read ${column.name} as</span>`, types, type, readAs)
      : html`<span>${new Map(types).get(type)}</span>`;
  const said = remarks(table, column).join(", ");
  return html`<li class=${used ? "" : "unused"}>
    ${checkbox(column.name, used, (on) => session.choose({ ignore: toggled(choices.ignore, index, !on) }))}
    <div class="row about">${doubtAbout(table, column) && !used ? nothing : kind} ${said ? html`<em>${said}</em>` : nothing}</div>
  </li>`;
}

function features(session: Session, selection: Selection, listed: readonly number[]) {
  const { table, choices } = selection;
  if (table.format === "libsvm") return nothing;
  const others = listed.filter((index) => index !== choices.target);
  return html`<div class="stack features" role="group" aria-labelledby="features-title">
    <div class="row">
      <span id="features-title" class="note">From these features</span>
      ${button("All", () => session.choose({ ignore: [] }), "quiet")}
      ${button("None", () => session.choose({ ignore: [...table.columns.keys()] }), "quiet")}
    </div>
    <ul>${others.map((index) => featureCard(session, selection, index))}</ul>
  </div>`;
}

function question(session: Session, selection: Selection) {
  const { table, choices } = selection;
  const inferred = inferTask(table, table.columns[choices.target]);
  const listed = listedColumns(table, session.sought);
  const targets = listed.includes(choices.target) ? listed : [choices.target, ...listed];
  const isText = !holdsAmounts(table.columns[choices.target]);
  const option = (task: Task, text: string) =>
    [task, task === inferred ? `${text}, inferred` : text, isText && task === "regression"] as const;
  return html`<div class="row fields">
      ${select(
        "Predict",
        targets.map((index) => [index, table.columns[index].name] as const),
        choices.target,
        (target) => session.choose({ target, task: inferTask(table, table.columns[target]) }),
      )}
      ${select<Task>(
        "As",
        [option("classification", "a class (classification)"), option("regression", "a number (regression)")],
        choices.task,
        (task) => session.choose({ task }),
      )}
      ${hasFreeText(selection) ? select("Count in text", TERMS, choices.text, (text) => session.choose({ text })) : nothing}
      ${finder(session, table, listed.length)}
    </div>
    ${features(session, selection, listed)}`;
}

function remedies(session: Session, { table, choices }: Selection, problem: Problem) {
  const culprits = new Set(questionsOf(problem).flatMap(({ column }) => column ?? []));
  const ways = [...culprits].map((column) => {
    const { name, invalid, distinct } = table.columns[column];
    const isFeature = column !== choices.target;
    const mayBeCategories =
      invalid > 0 && distinct <= MOST_CODES && (isFeature || choices.task === "classification");
    return html`${isFeature ? button(`Do without “${name}”`, () => session.choose({ ignore: [...choices.ignore, column] })) : nothing}
    ${mayBeCategories ? button(`Read “${name}” as categories`, () => session.choose({ categorical: [...choices.categorical, column] })) : nothing}`;
  });
  return html`${layoutRemedy(problem, table.layout, (layout) => session.reopen(layout))}
  <div class="row">${repairButtons(problem, (repairs) => session.choose(repairs))} ${ways}</div>`;
}

/** A button for each reading that a note leaves to the user, and one that takes those choices back. */
function offers(session: Session, selection: Selection) {
  const { target, typos, spellings, gaps = [] } = selection.choices;
  const used = [target, ...featuresOf(selection)].map((index) => selection.table.columns[index]);
  const standIns = new Set(
    used.flatMap(({ standIns = [] }) => standIns).filter((one) => !gaps.includes(one)),
  );
  const offer = (label: string, repairs: Repairs) => button(label, () => session.choose(repairs));
  const asGap = (value: number) => offer(`Treat ${amount(value, 12)} as a gap`, { gaps: [...gaps, value] });
  const isMerged = !spellings && used.some(({ respelt }) => respelt);
  const none = { typos: undefined, spellings: undefined, gaps: undefined };
  return [
    ...[...standIns].slice(0, MOST_OFFERS).map(asGap),
    ...(isMerged ? [offer("Keep spellings apart", { spellings: "keep" })] : []),
    ...(typos || spellings || gaps.length > 0 ? [offer("Undo", none)] : []),
  ];
}

function summary(session: Session, selection: Selection, overview: Overview) {
  const { rows, columns, classes, range, dropped, notes: said } = overview;
  const buttons = offers(session, selection);
  const sentences = [...said, ...(dropped.count > 0 ? [describeDropped(dropped)] : [])];
  const named = classes.slice(0, 8).map(({ label, count }) => `${label} (${whole(count)})`);
  return html`<p class="summary ${session.overview ? "" : "pending"}">
      <strong>${formatCount(rows, "row")}</strong>, each read as ${formatCount(columns, "number")},
      ${range ? `with a target from ${amount(range[0])} to ${amount(range[1])}` : `in ${classes.length} classes: ${listOf(named, classes.length)}`}.
    </p>
    ${notes(sentences)} ${buttons.length > 0 ? html`<div class="row">${buttons}</div>` : nothing}`;
}

function verdict(session: Session, selection: Selection) {
  const { overview, lastOverview } = session;
  if (!overview && lastOverview?.value) return summary(session, selection, lastOverview.value);
  if (!overview) return html`<p class="summary pending">Reading these columns…</p>`;
  return overview.problem
    ? notice(
        `${overview.problem.more?.length ? "Some things" : "One thing"} to settle first.`,
        overview.problem,
        remedies(session, selection, overview.problem),
      )
    : summary(session, selection, overview.value);
}

export function columnsStep(session: Session) {
  const { selection } = session;
  return step(
    "columns",
    "Say what to predict",
    "The model learns the target from the ticked features. Each category becomes a 0-or-1 column, a date a count of days, and free text a weight for each word.",
    selection
      ? html`<fieldset class="stack" ?disabled=${Boolean(session.run)}>
          ${guard([selection, session.sought], () => question(session, selection))}
          <div class="stack">${verdict(session, selection)}</div>
        </fieldset>`
      : nothing,
  );
}
