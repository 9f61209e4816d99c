import { type GridResult, gridSearch, LinearSVC, LinearSVR, type Progress, SVC, SVR } from "widemargin";
import { type FixedOptions, FOLDS, type Recipe, recipeFor, SEED, type Sizes } from "../common/recipe.ts";
import { stem, whole } from "../common/text.ts";
import type { Cell, Grid, ModelCard, Selection, Settings } from "../common/types.ts";
import { classesIn, datasetOf } from "./dataset.ts";
import { type AmountReport, type ClassReport, evaluateAmounts, evaluateClasses } from "./evaluate.ts";
import { type Fitted, type Importance, importanceOf, type WordList, wordsOf } from "./explain.ts";
import { savedCard } from "./model-files.ts";
import { type Scatter, type SupportList, scatterOf, supportList } from "./scatter.ts";
import { type Division, divide } from "./split.ts";

export interface Update {
  readonly phase?: "read" | "search" | "fit" | "test";
  readonly fraction?: number;
  readonly grid?: Grid;
  readonly cell?: Cell;
  readonly best?: Cell;
}

export interface FitOptions extends FixedOptions {
  readonly C: number;
  readonly gamma?: number;
  readonly epsilon?: number;
  readonly tol?: number;
  readonly maxSupportVectors?: number;
}

export interface Tuned {
  readonly estimator: Recipe["estimator"];
  readonly options: FitOptions;
  /** What ignoring the features scores in the search, and whether the search weighed the classes equally by itself. */
  readonly search: { readonly baseline: number; readonly rebalanced: boolean };
  readonly sizes: Sizes;
  readonly division: Division;
  readonly report: ClassReport | AmountReport;
  readonly importance: Importance;
  readonly card: ModelCard;
  /** Of a kernel machine. */
  readonly support?: SupportList;
  readonly scatter?: Scatter;
  /** Of a linear machine on free text. */
  readonly words?: readonly WordList[];
}

/** The four take the same calls, apart from the type of y. */
const classOf = (estimator: Recipe["estimator"]) =>
  ({ SVC, SVR, LinearSVC, LinearSVR })[estimator] as typeof SVC;

const cellOf = ({ params, score }: GridResult) => ({ ...params, score }) as Cell;

/** The recipe of Hsu, Chang and Lin, "A Practical Guide to Support Vector Classification". */
export async function tune(
  { selection, settings }: { selection: Selection; settings: Settings },
  report: (update: Update) => void,
): Promise<Tuned> {
  report({ phase: "read" });
  const { estimator, fixed, maxSupportVectors, ...recipe } = recipeFor(
    selection,
    (await datasetOf(selection)).y.length,
    settings,
  );
  const { dataset, division, test, train, search } = await divide(selection, recipe.sizes);
  const sizes = { test: test.y.length, train: train.y.length, search: search.y.length };
  const shared = { schema: dataset.schema, onProgress: ({ fraction }: Progress) => report({ fraction }) };
  const { best, baseline, rebalanced } = await gridSearch(classOf(estimator), search.X, search.y, {
    ...fixed,
    ...shared,
    scoring: fixed.classWeight && "balanced-accuracy",
    folds: FOLDS,
    seed: SEED,
    onGrid: (grid) => report({ phase: "search", grid: grid as Grid }),
    onResult: (result) => report({ cell: cellOf(result) }),
  });

  const options = { ...fixed, ...best.params, ...(maxSupportVectors && { maxSupportVectors }) } as FitOptions;
  report({ phase: "fit", fraction: 0, best: cellOf(best) });
  const model = (await classOf(estimator).fit(train.X, train.y, { ...options, ...shared })) as Fitted;

  report({ phase: "test" });
  const card = savedCard(model, train.X, `${stem(selection.table.name)}-model`);
  const isKernel = model.kind === "SVC" || model.kind === "SVR";
  const scatter = isKernel ? scatterOf(dataset, train, model, selection.choices.task) : undefined;
  if (scatter?.features.length === 0)
    throw new Error("The features are the same in every training row. Tick some that vary.");
  const telling = scatter?.features.map(({ column }) => column);
  return {
    estimator,
    options,
    search: { baseline, rebalanced },
    sizes,
    division,
    report:
      model.kind === "SVR" || model.kind === "LinearSVR"
        ? evaluateAmounts(model, train, test)
        : evaluateClasses(model, classesIn(dataset), train, test),
    importance: await importanceOf(model, test, Boolean(options.classWeight), card, telling),
    card,
    scatter,
    ...(isKernel
      ? { support: supportList(model, train, scatter?.features ?? []) }
      : { words: wordsOf(model) }),
  };
}

/** The tuned setting, fitted on the held-out rows too. */
export async function refit(
  { selection, estimator, options }: { selection: Selection } & Pick<Tuned, "estimator" | "options">,
  report: (update: Update) => void,
): Promise<ModelCard> {
  const { X, y, schema } = await datasetOf(selection);
  const model = await classOf(estimator).fit(X, y, {
    ...options,
    schema,
    onProgress: ({ fraction }) => report({ fraction }),
  });
  const note = `This model was fitted on all ${whole(y.length)} rows, so none is left to test it. The scores above are those of the same setting without the held-out rows.`;
  return { ...savedCard(model, X, `${stem(selection.table.name)}-model-all-rows`), notes: [note] };
}
