import { html, nothing } from "lit";
import type { Figure } from "../../figure/figure.ts";
import type { TwoClassFit } from "../../fit/fit.ts";
import { cleanWeights, withoutNoise } from "../../fit/noise.ts";
import { isAtBound, targetOf } from "../../fit/readings.ts";
import { TOLERANCE } from "../../fit/rows.ts";
import { type MarkedRow, type Marks, mark, PLACES, type Step } from "../../homework/marks.ts";
import { verdictOn } from "../../homework/verdict.ts";
import { faultsLayer } from "../../layers/faults.ts";
import { pointsLayer } from "../../layers/points.ts";
import type { Layer } from "../../plot/scene.ts";
import { formatFixed, formatNumber, formatPosition } from "../../text/format.ts";
import { equation, m, math } from "../../text/math.ts";
import { symbol, symbolsOf } from "../../text/notation.ts";
import { scroller } from "../../theme/fields.ts";
import { Background } from "../shared/background.ts";
import { dataTable, nameOf, pointRow } from "../shared/parts.ts";
import { unfinishedLayers } from "../shared/unfinished.ts";
import type { Check } from "../shared/view.ts";
import { objectives } from "./conditions.ts";
import { EntryFields } from "./entry-fields.ts";
import { HandIn } from "./hand-in.ts";

/** In the order of the `answers` setting. */
const ANSWER_NAMES = ["w₁", "w₂", "b", "Width"];

/** Keeps its room while there is nothing to mark. */
const sign = (holds: boolean | undefined) =>
  holds === undefined
    ? html`<span class="kkt-sign"></span>`
    : html`<span class="kkt-sign ${holds ? "" : "fails"}" role="img" aria-label=${holds ? "holds" : "fails"}>${holds ? "✓" : "✗"}</span>`;

/** What KKT asks of t·f, given the multiplier. */
function demand({ alpha, inBounds }: MarkedRow, c: number) {
  if (!inBounds) return html`${symbol("a")} ${alpha < 0 ? "≥ 0" : "≤ C"}`;
  if (alpha === 0) return "≥ 1";
  return isAtBound(alpha, c) ? "≤ 1" : "= 1";
}

const holds = (row: MarkedRow) => row.inBounds && row.meetsCondition;

/** Whether the multipliers can all be read, and are not all zero. */
const isMarked = ({ steps: [{ mark }] }: Marks) => mark === "right" || mark === "wrong";

function checklist(marks: Marks) {
  const { fit, conditions } = marks;
  const { check, rows, balanced } = conditions;
  const bounds = fit.settings.c === Infinity ? math`a ≥ 0` : math`0 ≤ a ≤ C = ${fit.settings.c}`;
  const item = (met: boolean, text: unknown) =>
    html`<li>${sign(isMarked(marks) ? met : undefined)} <span>${text}</span></li>`;
  return html`<ul class="kkt-checks">
    ${item(
      rows.every((row) => row.inBounds),
      html`${bounds} for every point`,
    )}
    ${item(balanced, html`${math`Σ_i a_i t_i = 0`}${balanced || !isMarked(marks) ? "" : `, where yours is ${formatNumber(check.balance)}`}`)}
    ${item(rows.every(holds), html`every ${math`t·f`} is what its ${math`a`} needs`)}
  </ul>`;
}

/** Weak duality puts the primal above the dual only where both are feasible. */
function infeasibility({ fit, conditions: { rows, balanced } }: Marks) {
  if (fit.settings.c === Infinity && rows.some(({ value }) => value < 1 - 2 * TOLERANCE))
    return html`This ${math`*w`} is infeasible: a hard margin needs every ${math`t·f ≥ 1`}. So its primal can lie below the dual.`;
  if (!balanced || rows.some((row) => !row.inBounds))
    return "These multipliers are infeasible, so their dual can lie above the primal.";
  return undefined;
}

/** What follows from the multipliers. Homework asks for w and b, and so does not show them. */
function consequences(marks: Marks, homework: boolean) {
  if (marks.steps[0].mark === "unreadable") return nothing;
  const { coef, intercept, primalObjective, dualObjective } = marks.conditions.check;
  const [w1, w2] = cleanWeights(coef ?? [], marks.fit);
  const w = coef ? [m`*w = Σ_i a_i t_i *x_i = (${w1}, ${w2}),`] : [];
  const warning = infeasibility(marks);
  const { primal, dual } =
    marks.steps[0].mark === "right" ? marks.fit.summary : { primal: primalObjective, dual: dualObjective };
  return html`<div class="formula stack">
    ${homework ? nothing : equation(...w, m`b = ${withoutNoise(intercept)}`)}
    ${objectives(primal, dual)} ${warning && html`<p class="note">${warning}</p>`}
  </div>`;
}

function layersOf(marks: Marks): Layer[] {
  const { fit, conditions } = marks;
  if (!isMarked(marks)) return [pointsLayer];
  const alpha = conditions.rows.map((row) => row.alpha);
  const faults = fit.points.filter((_, index) => !holds(conditions.rows[index]));
  return [...unfinishedLayers(fit, alpha, conditions.check.decisionFunction), faultsLayer(faults)];
}

/** The student's own solution: a field for each number, and their marks. */
export class Worksheet {
  readonly #marking: Background<Marks & { readonly layers: readonly Layer[] }>;
  readonly #multipliers: EntryFields;
  readonly #answers: EntryFields;
  readonly #handIn: HandIn;
  #wasTyped = false;

  constructor(readonly figure: Figure) {
    const typed = () => {
      this.#wasTyped = true;
    };
    this.#marking = new Background(figure);
    this.#multipliers = new EntryFields(figure, "multipliers", typed);
    this.#answers = new EntryFields(figure, "answers", typed);
    this.#handIn = new HandIn(figure);
  }

  layers(fit: TwoClassFit): readonly Layer[] {
    return this.#marked(fit)?.layers ?? [pointsLayer];
  }

  /** Once there is work, and its marks are up to date. */
  check(fit: TwoClassFit): Check | undefined {
    const marks = this.#marked(fit);
    const { multipliers, answers } = this.figure.settings;
    if (!marks || this.#marking.busy || !(multipliers ?? answers)) return undefined;
    const typed = marks.steps.map(({ name, typed }) => {
      const numbers = typed.map((value) => (Number.isNaN(value) ? null : value));
      return [name, name === "b" || name === "width" ? numbers[0] : numbers];
    });
    return { solved: marks.solved, score: marks.score, answers: Object.fromEntries(typed) };
  }

  /** What changes height as entries are marked comes last, so that no field moves from under the pointer. */
  panel(fit: TwoClassFit) {
    const { settings } = this.figure;
    const marks = this.#marked(fit);
    const names = fit.points.map(({ name }, index) => `Multiplier of ${name ?? nameOf(fit, index)}`);
    const row = (name: string, index: number) => {
      const marked = marks && isMarked(marks) ? marks.conditions.rows[index] : undefined;
      return pointRow(this.figure, fit, index, [
        formatPosition(fit.points[index]),
        targetOf(fit, index) > 0 ? "+1" : "−1",
        this.#multipliers.field(name, index, names.length),
        marked && formatFixed(marked.value, 3),
        marked && html`${demand(marked, fit.settings.c)} ${sign(holds(marked))}`,
      ]);
    };
    const [t, a] = [symbol("t"), symbol("a")];
    const columns = [
      "Point",
      "At",
      html`<var>${t}</var>`,
      html`<var>${a}</var>`,
      html`<var>${t}·f</var>`,
      "Needs",
    ];
    return html`<div class="kkt-sheet">${scroller("Worksheet", dataTable("Your multipliers", columns, names.map(row)))}</div>
      ${this.#multipliers.complaints(names)}
      ${this.#marking.show(
        (marks) => html`${checklist(marks)} ${this.#laterSteps(marks)}
          <p class="verdict kkt-verdict">${verdictOn(marks, symbolsOf(settings))}</p>
          <p class="note">Type fractions, or decimals that are right to ${marks.key.decimals} places.</p>`,
      )}
      ${settings.homework ? this.#handIn.render() : nothing}
      ${marks && !settings.bare ? consequences(marks, settings.homework) : nothing}`;
  }

  close(): void {
    this.#marking.cancel();
  }

  #laterSteps({ steps: [, ...steps] }: Marks) {
    if (steps.length === 0) return nothing;
    const question = ({ name, mark }: Step) => {
      const fields = PLACES[name as keyof typeof PLACES].map((place) =>
        this.#answers.field(ANSWER_NAMES[place], place, ANSWER_NAMES.length),
      );
      const title = name === "w" ? math`*w` : name === "b" ? math`b` : "width";
      return html`<span class="row">${title} ${fields} ${sign(mark === "blank" ? undefined : mark === "right")}</span>`;
    };
    return html`<div class="row kkt-sheet kkt-answers">${steps.map(question)}</div> ${this.#answers.complaints(ANSWER_NAMES)}`;
  }

  /** The latest marks, if they are for as many points as `fit` has. */
  #marked(fit: TwoClassFit) {
    const { settings } = this.figure;
    const { value } = this.#marking.request(
      [fit, settings.multipliers, settings.answers, settings.homework],
      async () => {
        const marks = await mark(fit, settings);
        if (this.#wasTyped) this.figure.announce(verdictOn(marks, symbolsOf(settings)));
        this.#wasTyped = false;
        return { ...marks, layers: layersOf(marks) };
      },
    );
    return value?.fit.points.length === fit.points.length ? value : undefined;
  }
}
