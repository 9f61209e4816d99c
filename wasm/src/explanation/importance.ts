import { show } from "../common/errors.ts";
import type { Input, Label } from "../common/types.ts";
import * as v from "../common/validators.ts";
import { nextTurn } from "../engine/slices.ts";
import { matrixOf } from "../features/input.ts";
import { readMatrix } from "../input/matrix.ts";
import { checkOptions, invalidOption, type Rules, SEED, SIGNAL, WEIGHTS } from "../input/options.ts";
import { wholeFrom } from "../input/values.ts";
import { mean, variance } from "../metrics/scores.ts";
import type { BaseModel } from "../models/model.ts";
import { fillerOf } from "../prediction/evaluate.ts";
import { shuffled } from "../training/folds.ts";
import { blend, modelData, playersOf } from "./game.ts";

export interface ImportanceOptions {
  /** The names of the columns to shuffle. By default, all are. */
  features?: readonly string[] | undefined;
  /** How often each is shuffled. @default 5 */
  repeats?: number | undefined;
  /** As in `score`. */
  sampleWeight?: ArrayLike<number> | undefined;
  /** @default 0 */
  seed?: number | undefined;
  /** Aborting rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
}

export interface Importance {
  readonly name: string;
  /** The mean fall in the score, and its standard deviation over the shuffles. */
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

/** For each column, how far `model.score` falls when it is shuffled among the rows (Breiman, 2001). Use held-out rows. */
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
    sampleWeight,
    seed = 0,
    signal,
  } = checkOptions<ImportanceOptions>(options, RULES, "permutationImportance");
  const given = matrixOf(X, data.schema);
  const [rows, intact] = [readMatrix(given, fillerOf(data)), model.score(given, y, sampleWeight)];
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
      falls[repeat] = intact - model.score(blend(parts), y, sampleWeight);
    }
    importances.push({ name: names[player], importance: mean(falls), deviation: Math.sqrt(variance(falls)) });
  }
  return importances;
}
