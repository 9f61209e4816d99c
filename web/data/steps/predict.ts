import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { download } from "../../src/site/download.ts";
import { formatCount, formatFixed } from "../../src/text/format.ts";
import { button } from "../../src/theme/fields.ts";
import { textColumnOf } from "../common/choices.ts";
import { amount, describeDropped, listOf, pasted, percent, whole } from "../common/text.ts";
import type { ModelCard, NamedBlob } from "../common/types.ts";
import { cellTable, fileButton, notes, pasteBox, progress, step } from "../parts/parts.ts";
import { layoutRemedy, notice, repairButtons, sheetField } from "../parts/remedies.ts";
import type { Predictor } from "../state/predictor.ts";
import type { Session } from "../state/session.ts";
import type { Predictions } from "../worker/predict.ts";
import { reasonsFigure } from "./explanations.ts";

const loadButton = (predictor: Predictor) =>
  fileButton("Load a saved model", (files) => predictor.take(files, "model"));

function saveButtons(session: Session, card: ModelCard) {
  const {
    files: [file],
    compact,
    kind,
  } = card;
  const save = (saved: NamedBlob) => session.save(saved);
  const size = ({ blob }: NamedBlob) => `${amount(blob.size / 1000, 2)} kB`;
  return html`${file === compact ? nothing : button("Save as JSON", () => save(file), "primary")}
  ${compact ? button(html`Save compact file <span class="note">${size(compact)}</span>`, () => save(compact)) : nothing}
  ${kind.startsWith("Linear") ? nothing : button("Save for LIBSVM", () => session.exporter.save("exportLibsvm", card, save))}`;
}

function otherModels({ predictor, result }: Session, card: ModelCard) {
  if (!result) return nothing;
  if (card !== result.card) return button("Go back to the tuned model", () => predictor.replace(result.card));
  return predictor.refitting ? nothing : button("Refit on all rows", () => predictor.refit(result));
}

function modelInUse(session: Session, card: ModelCard) {
  const { predictor } = session;
  const { refitting, refitProblem } = predictor;
  const target = card.schema?.target?.name;
  const size =
    card.supportVectors > 0
      ? formatCount(card.supportVectors, "support vector")
      : formatCount(card.columns, "feature");
  return html`<div class="stack">
    <p class="row file">
      <strong>${card.name}</strong>
      <span>${card.kind}${target ? ` for “${target}”` : ""}, ${card.kernel === "rbf" ? "RBF" : card.kernel} kernel, ${size}</span>
    </p>
    ${card.notes.map((note) => html`<p class="aside">${note}</p>`)}
    ${predictor.loaded ? nothing : html`<div class="row">${saveButtons(session, card)}</div>`}
    <div class="row">${otherModels(session, card)} ${loadButton(predictor)}</div>
    ${refitting ? progress("Fitting on all rows…", refitting.fraction, () => predictor.stopRefitting()) : nothing}
    ${refitProblem ? notice("The refit failed.", refitProblem) : nothing}
  </div>`;
}

function needs({ schema, columns }: ModelCard): string {
  if (!schema) return `A LIBSVM file, or a table of ${formatCount(columns, "column")} of numbers.`;
  const names = schema.features.map(({ name }) => name);
  return `${textColumnOf(schema) ? "A .txt file has a text on each line. A table" : "It"} needs ${names.length === 1 ? "the column" : "the columns"} ${listOf(names.slice(0, 6), names.length)}. If it has the target too, it is scored.`;
}

function refusal(predictor: Predictor) {
  if (!predictor.refused) return nothing;
  const { problem, ...request } = predictor.refused;
  const repair = repairButtons(problem, (repairs) =>
    predictor.predict({ ...request, repairs: { ...request.repairs, ...repairs } }),
  );
  return notice(
    `${request.file.name} was not predicted.`,
    problem,
    html`${layoutRemedy(problem, request.layout, (layout) => predictor.predict({ ...request, layout }))}
      <div class="row">${repair} ${button("Dismiss", () => predictor.stop())}</div>`,
  );
}

function scoreText({ score, rows }: Predictions): string {
  if (!score) return "";
  const scored = score.rows < rows ? `the ${whole(score.rows)} with a known answer` : "them";
  if ("r2" in score) return `, with R² = ${formatFixed(score.r2, 3)} on ${scored}`;
  return `, ${whole(score.right)} of ${scored} right (${percent(score.right / score.rows)})`;
}

const predicted = (predictor: Predictor, predictions: NonNullable<Predictor["predictions"]>) =>
  html`<div class="stack predictions">
    <p class="row file">
      <strong>${predictions.request.file.name}</strong>
      <span>${formatCount(predictions.rows, "row")} predicted${scoreText(predictions)}</span>
    </p>
    ${sheetField(predictions, (layout) => predictor.predict({ ...predictions.request, layout }))}
    ${cellTable("The first predictions", predictions.preview, (column) => (column > 0 && column <= predictions.answerColumns ? "target" : ""))}
    ${notes([...(predictions.dropped.count > 0 ? [describeDropped(predictions.dropped), "The download has them, with no prediction."] : []), ...predictions.notes])}
    <div class="row">${button("Download predictions", () => download(predictions.file), "primary")}</div>
    ${keyed(predictions, reasonsFigure(predictor, predictions.rows))}
  </div>`;

const PASTING = ["Paste rows to predict", "Predict these rows"];
const TYPING = ["Type texts to predict", "Predict these texts", "One text on each line, with no heading"];

export function predictStep(session: Session) {
  const { predictor, exporter } = session;
  const { card, working, predictions, loadProblem } = predictor;
  const loadNotice = loadProblem ? notice("Nothing was loaded.", loadProblem) : nothing;
  return step(
    "predict",
    "Save it, and predict",
    "The saved model remembers your columns, their scaling and what fills a gap, so a new file needs no preparation.",
    card
      ? html`${modelInUse(session, card)} ${loadNotice}
          ${exporter.failed?.job === "exportLibsvm" ? notice("Nothing was saved.", exporter.failed.problem) : nothing}
          <div class="drop-zone">
            <p>Drop a second file here to predict its rows</p>
            <div class="row">
              ${fileButton("Choose a file to predict", (files) => predictor.take(files))}
              ${textColumnOf(card.schema) ? pasteBox("paste-rows", TYPING, (text) => predictor.adopt({ file: pasted(text) })) : pasteBox("paste-rows", PASTING, (text) => predictor.take([pasted(text)]))}
            </div>
            <p class="note">${needs(card)}</p>
          </div>
          ${working ? progress(`Predicting ${working.name}…`, working.fraction, () => predictor.stop()) : nothing}
          ${refusal(predictor)} ${predictions ? predicted(predictor, predictions) : nothing}`
      : html`<div class="row">${loadButton(predictor)}</div> ${loadNotice}`,
    !card,
  );
}
