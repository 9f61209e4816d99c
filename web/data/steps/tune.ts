import { html, nothing } from "lit";
import { formatFixed } from "../../src/text/format.ts";
import { checkbox, select } from "../../src/theme/fields.ts";
import { hasFreeText } from "../common/choices.ts";
import { FOLDS, needsScaling, type Recipe, recipeFor } from "../common/recipe.ts";
import { amount, percent, whole } from "../common/text.ts";
import type { Selection } from "../common/types.ts";
import { heatMap } from "../figures/heat-map.ts";
import { figure, progress, step } from "../parts/parts.ts";
import { notice } from "../parts/remedies.ts";
import { headline, type Result, type Run, type Session } from "../state/session.ts";

function plan({ estimator, fixed, sizes: { test, train, search }, maxSupportVectors }: Recipe): string {
  const sought = fixed.kernel === "rbf" ? "C and γ" : fixed.kernel ? "C" : `the C of a ${estimator}`;
  const searched =
    search < train ? `a random ${whole(search)} of the other ${whole(train)}` : `the other ${whole(train)}`;
  const budget = maxSupportVectors ? `, with at most ${whole(maxSupportVectors)} support vectors` : "";
  return `Holds out ${whole(test)} rows for testing, ${fixed.scaling ? "scales the features, " : ""}searches for ${sought} by ${FOLDS}-fold cross-validation on ${searched}, and fits the best on all ${whole(train)}${budget}.`;
}

const KERNELS = [
  ["rbf", "RBF (curved)"],
  ["linear", "Linear (flat)"],
] as const;
const SCALINGS = [
  ["range", "To −1 … 1"],
  ["standard", "To mean 0, deviation 1"],
  [undefined, "None"],
] as const;

function options(session: Session, selection: Selection) {
  const { settings } = session;
  const classifies = selection.choices.task === "classification";
  return html`<fieldset class="stack" ?disabled=${Boolean(session.run)}>
    <div class="row fields">
      ${hasFreeText(selection) ? nothing : select("Kernel", KERNELS, settings.kernel, (kernel) => session.configure({ kernel }))}
      ${needsScaling(selection) ? select("Scaling", SCALINGS, settings.scaling, (scaling) => session.configure({ scaling })) : nothing}
      ${select(
        "Held out",
        [0.1, 0.2, 0.3].map((share) => [share, `${100 * share}%`] as const),
        settings.testShare,
        (testShare) => session.configure({ testShare }),
      )}
      ${classifies ? checkbox("Weigh classes equally", settings.balanced, (balanced) => session.configure({ balanced })) : nothing}
    </div>
  </fieldset>`;
}

function status({ phase, cells, grid }: Run): string {
  const total = grid ? grid.C.length * (grid.gamma?.length ?? 1) : 0;
  if (phase === "read") return "Setting rows aside…";
  if (phase === "search" && cells.length < total) return `Searching: ${cells.length} of ${total} done`;
  return phase === "test" ? "Testing on the held-out rows…" : "Fitting the best…";
}

function scoreName({ selection, settings, grid }: Run): string {
  if (selection.choices.task === "regression") return "R²";
  return settings.balanced || grid?.classWeight ? "balanced accuracy (%)" : "accuracy (%)";
}

function searchFigure(run: Run & Partial<Result>) {
  const { grid, best, search } = run;
  if (!grid) return nothing;
  const chosen = best && `C = ${amount(best.C)}${best.gamma ? ` and γ = ${amount(best.gamma, 3)}` : ""}`;
  return figure(
    `Cross-validated ${scoreName(run)}`,
    heatMap(grid, run.cells, best, run.selection.choices.task),
    html`A larger C follows the training rows more closely${grid.gamma ? ", and a larger γ lets the model bend more sharply" : ""}.
    ${run.selection.choices.task === "regression" ? "In regression, C is in the units of the target." : nothing}
    The grid grows while the best cell is on its edge.
    ${grid.classWeight ? "By accuracy, no setting did clearly better than always answering the commonest class, so this second search weighs the classes equally." : nothing}
    ${search ? `Ignoring the features scores ${run.selection.choices.task === "regression" ? formatFixed(search.baseline, 3) : percent(search.baseline)}.` : nothing}
    ${chosen ? html`The solid cell won: <strong>${chosen}</strong>.` : nothing}`,
    "search",
  );
}

const outcome = (result: Result, isCurrent: boolean) =>
  html`<p class="summary">${isCurrent ? `Tuned in ${amount(result.seconds, 2)} s` : "With earlier choices"}: <a href="#results">${headline(result)}</a></p>`;

export function tuneStep(session: Session) {
  const { selection, overview, settings, run, result, tuneProblem } = session;
  const explanation =
    "Each setting is scored on rows that it was not fitted to, so one that only memorises cannot win.";
  // The first summary of a table takes room above, and would move the button under a click.
  if (!selection || !session.lastOverview) return step("tune", "Tune", explanation);
  const recipe = overview?.value && recipeFor(selection, overview.value.rows, settings);
  const shown = run ?? (result?.selection.table === selection.table ? result : undefined);
  const blocked = Boolean(run || overview?.problem);
  const fraction = run?.phase === "search" || run?.phase === "fit" ? run.fraction : undefined;
  return step(
    "tune",
    "Tune",
    explanation,
    html`${options(session, selection)}
      <div class="row launch">
        <button type="button" class="primary" aria-disabled=${blocked} @click=${() => blocked || session.tune()}>Tune a model</button>
        ${
          run
            ? progress(status(run), fraction, () => session.cancel())
            : html`<div class="plan">
                ${result && shown === result ? outcome(result, session.isCurrent(result)) : nothing}
                <p class="note">${recipe ? plan(recipe) : overview?.problem ? "Step 2 has something to settle first." : "Reading these columns…"}</p>
              </div>`
        }
      </div>
      ${tuneProblem ? notice("Tuning failed.", tuneProblem) : nothing}
      ${shown ? searchFigure(shown) : nothing}`,
  );
}
