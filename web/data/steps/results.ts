import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { formatCount, formatFixed } from "../../src/text/format.ts";
import { amount, percent, whole } from "../common/text.ts";
import { classTable, confusionMatrix } from "../figures/class-tables.ts";
import { residualPlot, rocPlot } from "../figures/score-plots.ts";
import { figure, step } from "../parts/parts.ts";
import type { Result, Session } from "../state/session.ts";
import type { AmountReport, ClassReport } from "../worker/evaluate.ts";
import { importanceFigure, wordsFigure } from "./explanations.ts";
import { sliceFigure, supportTable } from "./support.ts";

const score = (name: string, value: string, baseline: string) =>
  html`<div>
    <dt class="note">${name}</dt>
    <dd class="value">${value}</dd>
    <dd class="note">baseline ${baseline}</dd>
  </div>`;

const NO_BETTER =
  "This model is no better than the baseline: the ticked features may say little about the target.";

function advice({ model, baseline, classes }: ClassReport, balanced: boolean): string {
  const missed = classes.find((_, k) => model.recall[k] < 0.3);
  if (missed !== undefined && !balanced && baseline.accuracy > 1.5 / classes.length) {
    return `Most rows of “${missed}” are missed. If that class matters, tick “Weigh classes equally” and tune again.`;
  }
  const key = balanced ? "balancedAccuracy" : "accuracy";
  return model[key] <= baseline[key] ? NO_BETTER : "";
}

function classResults(report: ClassReport, { sizes, options, search }: Result) {
  const { model, baseline, roc, classes } = report;
  const [low, high] = model.interval.map(percent);
  return html`<dl class="row scores">
      ${score("Accuracy", percent(model.accuracy), percent(baseline.accuracy))}
      ${score("Mean recall", percent(model.balancedAccuracy), percent(baseline.balancedAccuracy))}
      ${roc ? score("Area under ROC", formatFixed(roc.area, 3), "0.500") : nothing}
    </dl>
    <p class="reading">
      The baseline always answers “${report.guess}”, the commonest class. From ${whole(sizes.test)} held-out rows,
      the accuracy on new data like these is likely between ${low} and ${high} (a 95% interval).
      ${search.rebalanced ? "The search weighed the classes equally, which gives up accuracy to find the rare ones: judge by the mean recall." : nothing}
      <strong>${advice(report, Boolean(options.classWeight))}</strong>
    </p>
    <div class="figures ${classes.length > 5 ? "single" : ""}">
      <div class="stack column">
        ${figure("Confusion matrix", confusionMatrix(report), "Counts of held-out rows. Those on the diagonal are right.")}
        ${roc ? classFigure(report) : nothing}
      </div>
      ${
        roc
          ? figure(
              "ROC curve",
              rocPlot(roc, report),
              `The trade-off as the threshold for answering “${classes[1]}” moves. The dot is this model, and the diagonal is guessing.`,
            )
          : classFigure(report)
      }
    </div>`;
}

const classFigure = (report: ClassReport) =>
  figure(
    "Each class",
    classTable(report),
    "Precision: how often this answer is right. Recall: how much of this class is found.",
  );

function amountResults(report: AmountReport, { sizes, options, selection }: Result) {
  const { model, baseline } = report;
  const target = selection.table.columns[selection.choices.target].name;
  const epsilon = options.epsilon ?? 0;
  return html`<dl class="row scores">
      ${score("R²", formatFixed(model.r2, 3), formatFixed(baseline.r2, 3))}
      ${score("Mean absolute error", amount(model.meanAbsolute, 3), amount(baseline.meanAbsolute, 3))}
      ${score("Root mean square error", amount(model.rootMeanSquare, 3), amount(baseline.rootMeanSquare, 3))}
    </dl>
    <p class="reading">
      The baseline always answers ${amount(report.guess)}, the mean. R² is the share of the variance that the model
      explains in the ${whole(sizes.test)} held-out rows, and errors are in the units of “${target}”.
      <strong>${model.rootMeanSquare >= baseline.rootMeanSquare ? NO_BETTER : ""}</strong>
    </p>
    ${figure(
      "Residuals",
      residualPlot(report.residuals, epsilon, target),
      `Each dot is a held-out row${report.residuals.length < sizes.test ? ` (${whole(report.residuals.length)} are shown)` : ""}. A shapeless cloud about zero is good; a curve or a funnel is structure that the model missed. Errors within the band, ε = ${amount(epsilon)}, cost nothing in training.`,
      "wide",
    )}`;
}

function provenance(session: Session, result: Result) {
  if (session.isCurrent(result)) return nothing;
  return html`<p class="aside">
    These results are for ${result.selection.table.name} as it was last tuned. Tune again to bring them up to date.
  </p>`;
}

const twinsNote = ({ division: { twins } }: Result) =>
  twins > 0
    ? html`<p class="aside">
        ${formatCount(twins, "row repeats", "rows repeat")} another exactly. Each was kept on the same side as its twin, so that no
        held-out row was seen in training.
      </p>`
    : nothing;

export function resultsStep(session: Session) {
  const { result, slicer } = session;
  const explanation =
    "The held-out rows had no part in the search or the fit, so they show what to expect on new data.";
  if (!result) return step("results", "See how well it does", explanation);
  const { report } = result;
  return step(
    "results",
    "See how well it does",
    explanation,
    html`${provenance(session, result)}
    ${guard([result], () => (report.task === "classification" ? classResults(report, result) : amountResults(report, result)))}
    ${twinsNote(result)} ${guard([result], () => [wordsFigure(result), importanceFigure(result)])}
    ${guard([result, slicer.slice], () => sliceFigure(slicer, result))} ${guard([result], () => supportTable(result))}`,
  );
}
