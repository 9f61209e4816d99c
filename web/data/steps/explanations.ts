import { max } from "d3-array";
import { html, nothing } from "lit";
import { formatFixed } from "../../src/text/format.ts";
import { amount, whole } from "../common/text.ts";
import { bars } from "../figures/bars.ts";
import { figure } from "../parts/parts.ts";
import { notice } from "../parts/remedies.ts";
import type { Predictor } from "../state/predictor.ts";
import type { Result } from "../state/session.ts";
import type { Weighed } from "../worker/explain.ts";
import type { Reasons } from "../worker/reasons.ts";

const MOST_BARS = 15;

export function importanceFigure({ importance: { columns, rows, repeats, total }, report, options }: Result) {
  if (total < 2) return nothing;
  const classifies = report.task === "classification";
  const score = classifies ? `${options.classWeight ? "mean recall" : "accuracy"} (points)` : "R²";
  const write = (value: number) => (classifies ? formatFixed(100 * value, 1) : formatFixed(value, 3));
  const text = ({ value, spread }: Weighed) =>
    `${write(value)}${spread === undefined ? "" : ` ± ${write(spread)}`}`;
  const shown = columns.slice(0, MOST_BARS);
  return figure(
    "Which columns matter",
    bars(["column", `fall in ${score}`], shown, shown[0]?.value, text),
    html`How far the score falls when one column is shuffled among ${whole(rows)} held-out rows${repeats > 1 ? `: the mean and deviation of ${repeats} shuffles` : ""}.
    Columns that say the same thing cover for each other, and each may seem to matter little.
    ${shown.length < total ? `These are the first ${shown.length} of ${whole(total)}.` : nothing}
    ${columns.length < total ? `Only ${columns.length} were shuffled.` : nothing}`,
  );
}

export function wordsFigure({ words, report }: Result) {
  if (!words) return nothing;
  const longest = max(words, (list) => list.words[0]?.value) ?? 0;
  const text = ({ value }: Weighed) => amount(value, 2);
  return figure(
    "The words that weigh most",
    html`<div class="word-lists">${words.map((list) => bars([list.title, "weight"], list.words, longest, text))}</div>`,
    `A word moves a text ${report.task === "classification" ? "towards its class" : "lower or higher"} by this weight times its TF-IDF there. The words and their weights come from the training rows alone.`,
  );
}

function effects(reasons: Reasons) {
  const { row, line, answer, text, isAmount, source, base, total, cutoff, effects, sides } = reasons;
  const signed = ({ value }: Weighed) => `${value > 0 ? "+" : ""}${amount(value, 3)}`;
  const longest = max(effects, ({ value }) => Math.abs(value)) ?? 0;
  const [what, none] =
    text === undefined
      ? ["column", "No column moves this row’s score."]
      : ["word", "The model has no weight for any word in this text."];
  return figure(
    `Reasons for row ${whole(row + 1)}: ${answer}`,
    html`${text ? html`<blockquote dir="auto">${text}</blockquote>` : nothing}
    ${effects.length > 0 ? bars([what, html`<div class="sides"><span>← ${sides[0]}</span> <span>${sides[1]} →</span></div>`], effects, longest, signed, true) : html`<p>${none}</p>`}`,
    `The model’s ${isAmount ? "prediction" : "score"} is ${amount(base, 3)} for ${source}, and ${amount(total, 3)} for this row (line ${line})${cutoff === undefined ? "" : `, where the cut-off is ${amount(cutoff, 3)}`}. Each bar is a ${what}’s share of the difference: its Shapley value. They tell what the model goes by, not what causes what.`,
  );
}

export function reasonsFigure(predictor: Predictor, rows: number) {
  const { reasons, explaining } = predictor;
  const choose = async ({ target }: Event) => {
    const input = target as HTMLInputElement;
    const found = input.validity.valid && (await predictor.explain(input.valueAsNumber - 1));
    if (found) predictor.host.announce(`Reasons for row ${found.row + 1}: ${found.answer}.`);
  };
  if (!reasons)
    return explaining === undefined ? nothing : html`<p class="note">Working out the reasons…</p>`;
  return html`<div class="stack reasons ${explaining === undefined ? "" : "pending"}">
    ${rows > 1 ? html`<label class="field"><span>Show the reasons for row (1 to ${whole(rows)})</span><input type="number" min="1" max=${rows} value="1" required @input=${choose} /></label>` : nothing}
    ${reasons.problem ? notice("There are no reasons to show.", reasons.problem) : effects(reasons.value)}
  </div>`;
}
