import { SvmError } from "../common/errors.ts";
import type { EstimatorName, KindThatPredicts } from "../common/kinds.ts";
import type { Label, MatrixInput, Split } from "../common/types.ts";
import { nextTurn } from "../engine/slices.ts";
import type { Estimators } from "../estimators/any-model.ts";
import { plain } from "../input/rows.ts";
import { baselineOf } from "./baseline.ts";
import { inRowOrder, scoreFolds } from "./fold-scores.ts";
import { predictHeldOut } from "./held-out.ts";
import { readCall, type ScoringOptions, withFolds } from "./plan.ts";
import {
  answersOf,
  type ClassScoring,
  type HeldOut,
  type RegressionScoring,
  type ScoringFunction,
} from "./scoring.ts";

/** More `classScores` than this would be hundreds of megabytes that nobody asked for. */
const MOST_UNASKED_SCORES = 4_000_000;

type ClassOf<Kind> = Kind extends EstimatorName ? { readonly prototype: { readonly kind: Kind } } : never;

/** The class of any estimator. */
export type Tunable = ClassOf<EstimatorName>;

/** The one that takes several tags for a row. */
export type Tagging = ClassOf<"LinearSVC">;

/** What y holds for an estimator. For `OneClassSVM`, that is 1 for an ordinary row and -1 for an anomaly. */
export type TargetOf<Estimator extends Tunable, L extends Label = Label> =
  Estimator extends ClassOf<KindThatPredicts<"class">> ? L : number;

/** The estimator's options but `warmStart`, and {@link Scoring | scoring}. `timeLimitMs` and `maxIterations` are for each fit. */
export type CrossValidateOptions<
  Estimator extends Tunable,
  L extends Label = Label,
  Target = L,
  Answer = Target,
> = Omit<Estimators<L>[Estimator["prototype"]["kind"]]["options"], "warmStart"> &
  ScoringOptions<
    Estimator extends ClassOf<KindThatPredicts<"quantity">>
      ? RegressionScoring | ScoringFunction<number>
      : ClassScoring | ScoringFunction<Target, Answer>
  >;

export interface CrossValidation<L extends Label = Label, Answer = L> {
  /** The mean of `scores`. If a fold is too small to have a score, it is the score of all the predictions. */
  score: number;
  /** One for each fold. It is NaN if the fold is too small, as with one row under `"r2"` or one class under `"roc-auc"`. */
  scores: number[];
  /** The `score` of ignoring X, and giving every row of a fold the answer that suits its training rows. */
  baseline: number;
  /** For each row, the prediction of the model that did not see it; `null` if it was rejected, or no fold tests it. */
  predictions: Answer[];
  /** A classifier's classes, in the order of the columns below. */
  classes?: L[];
  /** For each row, that model's `classScores`, or NaN. Left out past 4,000,000 of them, unless the scoring needs them. */
  classScores?: number[][];
  /** For each row, that model's `predictProba`, with `probability: true`. */
  probabilities?: number[][];
}

/** The options under which a row may have no prediction. */
type Partly = { reject: number } | { folds: { forward: number } | readonly Split[] };

/** About a millisecond's worth of small arrays. */
const ROWS_PER_TURN = 4096;

async function plainRowsInTurns(table: Float64Array, rows: number): Promise<number[][]> {
  const [all, width] = [new Array<number[]>(rows), table.length / rows];
  for (let row = 0; row < rows; row++) {
    if (row % ROWS_PER_TURN === 0) await nextTurn();
    all[row] = plain(table, row * width, (row + 1) * width);
  }
  return all;
}

/** With `reject`, or folds that do not test every row, a prediction may be `null`. */
export async function crossValidate<Estimator extends Tunable, Target extends TargetOf<Estimator>>(
  estimator: Estimator,
  X: MatrixInput | readonly string[],
  y: ArrayLike<Target>,
  options: CrossValidateOptions<Estimator, NoInfer<Target>, NoInfer<Target>, NoInfer<Target> | null> & Partly,
): Promise<CrossValidation<TargetOf<Estimator, Target>, TargetOf<Estimator, Target> | null>>;
/** With an array of tags for each row. */
export async function crossValidate<L extends Label>(
  estimator: Tagging,
  X: MatrixInput | readonly string[],
  y: readonly (readonly L[])[],
  options?: CrossValidateOptions<Tagging, NoInfer<L>, NoInfer<L>[]>,
): Promise<CrossValidation<L, L[]>>;
/**
 * Scores an estimator on rows that it did not see.
 *
 * All that a fit learns is learnt inside each fold: vocabulary, fills, scaling, `gamma: "scale"`, balanced weights,
 * probabilities and cut-offs. The last two cost about six fits for one. For `OneClassSVM`, y is 1 for an ordinary row
 * and -1 for an anomaly: it is fitted on the first kind, and scored on both.
 * @example
 * const { score } = await crossValidate(SVC, X, y, { folds: 5, C: 10, scaling: "standard" });
 */
export async function crossValidate<Estimator extends Tunable, Target extends TargetOf<Estimator>>(
  estimator: Estimator,
  X: MatrixInput | readonly string[],
  y: ArrayLike<Target>,
  options?: CrossValidateOptions<Estimator, NoInfer<Target>>,
): Promise<CrossValidation<TargetOf<Estimator, Target>>>;
export async function crossValidate(
  estimator: Tunable,
  X: unknown,
  y: unknown,
  options?: unknown,
): Promise<CrossValidation<Label, unknown>> {
  const plan = await withFolds(readCall("crossValidate", estimator, X, y, options));
  const { dataset, settings, scorer } = plan;
  const { classes, classWeight, tagSets } = plan.truth;
  let byFold: HeldOut[] = [];
  await predictHeldOut(plan, {
    cells: [{ params: {}, settings, classWeight }],
    withClassScores:
      scorer.needsClassScores || dataset.X.rows * (classes?.length ?? 0) <= MOST_UNASKED_SCORES,
    onCell(_, outcome) {
      if (outcome instanceof SvmError) throw outcome;
      byFold = outcome;
    },
    onProgress: settings.onProgress,
  });
  await nextTurn();
  const scores = scoreFolds(plan, byFold);
  await nextTurn();
  const { predicted, classScores, probabilities } = inRowOrder(plan, byFold);
  return {
    ...scores,
    baseline: await baselineOf(plan),
    ...(classes && { classes: [...classes] }),
    ...(classScores && { classScores: await plainRowsInTurns(classScores, dataset.X.rows) }),
    ...(probabilities && { probabilities: await plainRowsInTurns(probabilities, dataset.X.rows) }),
    predictions: answersOf(predicted, classes, tagSets && true),
  };
}
