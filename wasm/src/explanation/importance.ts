import { invalidData, show } from "../common/errors.ts";
import { PREDICTS } from "../common/kinds.ts";
import type { Input, Label } from "../common/types.ts";
import * as v from "../common/validators.ts";
import { nextTurn } from "../engine/slices.ts";
import { matrixOf } from "../features/input.ts";
import { readMatrix } from "../input/matrix.ts";
import { checkOptions, invalidOption, type Rules, SEED, SIGNAL, WEIGHTS } from "../input/options.ts";
import { rowsFrom } from "../input/rows.ts";
import { compareLabels } from "../input/targets.ts";
import { wholeFrom } from "../input/values.ts";
import { mean, variance } from "../metrics/scores.ts";
import type { BaseModel } from "../models/model.ts";
import { scoredRows } from "../models/scoring.ts";
import { evaluate, fillerOf } from "../prediction/evaluate.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { scoreRows } from "../selection/fold-scores.ts";
import { predictWith } from "../selection/predictions.ts";
import { type Scoring, scorerOf, scoringRule, type Truth } from "../selection/scoring.ts";
import { shuffled } from "../training/folds.ts";
import { blend, modelData, playersOf } from "./game.ts";

export interface ImportanceOptions {
  /** The names of the columns to shuffle. By default, all are. */
  features?: readonly string[] | undefined;
  /** How often each is shuffled. @default 5 */
  repeats?: number | undefined;
  /** As in a search: {@link Scoring} has the names. `"average-precision"` suits a rare class. By default it is `model.score`. */
  scoring?: Scoring | undefined;
  /** As in `score`. A row of weight 0 is not scored, but its values are still shuffled into the others. */
  sampleWeight?: ArrayLike<number> | undefined;
  /** @default 0 */
  seed?: number | undefined;
  /** Aborting rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
}

export interface Importance {
  readonly name: string;
  /** The mean fall in the score, or rise in a loss, and its standard deviation over the shuffles. */
  readonly importance: number;
  readonly deviation: number;
}

const RULES: Rules = {
  features: [v.array(v.string()), "an array of names"],
  repeats: [wholeFrom(1), "a whole number from 1"],
  sampleWeight: WEIGHTS,
  seed: SEED,
  signal: SIGNAL,
};

/** A y that `model.score` has accepted, as a search holds it. It may have classes that the model never saw. */
function truthOf(
  data: ModelData,
  y: ArrayLike<Label | readonly Label[]>,
  weights?: ArrayLike<number>,
): Truth {
  const given = Array.from(y);
  const known = [...(data.classes ?? []), ...given.flat()].filter((label) => !Number.isNaN(label));
  const sampleWeight = scoredRows(data, given, y, weights).weights;
  if (PREDICTS[data.kind] === "quantity") return { sampleWeight, targets: Float64Array.from(given, Number) };
  const classes = data.classes ? [...new Set(known)].sort(compareLabels) : [-1, 1];
  const places = new Map<unknown, number>(classes.map((label, place) => [label, place]));
  const placeOf = (label: unknown): number => places.get(label) ?? 0;
  const tagSets = data.multilabel ? (given as Label[][]).map((tags) => tags.map(placeOf)) : undefined;
  const targets = Float64Array.from(given, (label, row) => (tagSets ? row : placeOf(label)));
  return { sampleWeight, classes, tagSets, targets };
}

/** Scores an X so that larger is better. */
function scoreBy(scoring: Scoring, data: ModelData, truth: Truth): (X: Input) => Promise<number> {
  if (scoring === "log-loss" && !data.sigmoids)
    throw invalidOption("scoring", '"log-loss" needs a model fitted with probability: true.');
  const [scorer, { classes, targets }] = [scorerOf(scoring, truth), truth];
  const kept = data.classes?.map((label) => classes?.indexOf(label) as number) ?? [];
  const rows = rowsFrom(0, targets?.length as number);
  return async (X) => {
    const said = await predictWith(data, (output) => evaluate(data, X, output), kept, classes);
    return (scorer.lessIsBetter ? -1 : 1) * (scoreRows({ truth, scorer }, rows, said) as number);
  };
}

/** For each column, how far the score falls when it is shuffled among the rows (Breiman, 2001). Use held-out rows. */
export async function permutationImportance<Target extends Label | readonly Label[]>(
  model: BaseModel & { score(X: Input, y: ArrayLike<Target>, sampleWeight?: ArrayLike<number>): number },
  X: Input,
  y: ArrayLike<NoInfer<Target>>,
  options?: ImportanceOptions,
): Promise<Importance[]> {
  const data = modelData(model, "permutationImportance");
  const {
    features,
    repeats = 5,
    scoring,
    sampleWeight,
    seed = 0,
    signal,
  } = checkOptions<ImportanceOptions>(
    options,
    { ...RULES, scoring: scoringRule(PREDICTS[data.kind]) },
    "permutationImportance",
  );
  const given = matrixOf(X, data.schema);
  const ownScore = (rows: Input): number => model.score(rows, y, sampleWeight);
  // This also checks y and the weights.
  const [rows, own] = [readMatrix(given, fillerOf(data)), ownScore(given)];
  const score = scoring ? scoreBy(scoring, data, truthOf(data, y, sampleWeight)) : ownScore;
  const intact = scoring ? await score(given) : own;
  if (scoring && Number.isNaN(intact))
    throw invalidData("These rows have no score by this scoring. Give more, with some of each class.");
  const { names, ofColumn } = playersOf(data.schema, rows.columns);
  const unknown = features?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw invalidOption("features", `The model has no column ${show(unknown)}.`);
  const importances: Importance[] = [];
  for (const player of features?.map((name) => names.indexOf(name)) ?? names.keys()) {
    const [stays, moves] = [(c: number) => ofColumn[c] !== player, (c: number) => ofColumn[c] === player];
    const falls = new Float64Array(repeats);
    for (let repeat = 0; repeat < repeats; repeat++) {
      await nextTurn();
      signal?.throwIfAborted();
      const parts = Array.from(
        shuffled(rows.rows, seed + 2 ** 32 * repeat),
        (other, row) =>
          [
            [rows, row, stays],
            [rows, other, moves],
          ] as const,
      );
      falls[repeat] = intact - (await score(blend(parts)));
    }
    importances.push({ name: names[player], importance: mean(falls), deviation: Math.sqrt(variance(falls)) });
  }
  return importances;
}
