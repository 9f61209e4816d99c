/** Loading a model and predicting, in a small bundle with no trainer and no workers. @module widemargin/predict */
import { binary } from "../generated/predict.ts";
import { type EstimatorName, type KindThatPredicts, PREDICTS } from "./common/kinds.ts";
import type { Schema } from "./common/schema.ts";
import type { Input, Label, MatrixInput, Params } from "./common/types.ts";
import { preparePrediction } from "./engine/predictors.ts";
import { readSaved } from "./formats/read.ts";
import {
  answer,
  classScores,
  decisionFunction,
  fieldsOf,
  predictClass,
  predictInterval,
  predictNovelty,
  predictProba,
  predictQuantity,
} from "./prediction/answers.ts";

export { SvmError, type SvmErrorCode } from "./common/errors.ts";
export type { Input, Label, MatrixInput, Params, Schema };

interface Predicting<Kind, Answer> {
  /** The estimator's name. Testing it narrows the type. */
  readonly kind: Kind;
  /** The width of a row of X. */
  readonly columns: number;
  readonly params: Params;
  /** `readCsv` and `readRecords` take it to read rows as those of training were read. */
  readonly schema?: Schema;
  predict(X: Input): Answer[];
  /** f(x) for each row. Not for more than two classes. */
  decisionFunction(X: Input): Float64Array;
}

/** An `Answer` is a label; for a model fitted with `reject`, `L | null`; or for tags, `L[]`. */
export interface Classifier<L extends Label = Label, Answer = L>
  extends Predicting<KindThatPredicts<"class">, Answer> {
  readonly classes: readonly L[];
  /** For each row, a score for each of `classes`. The largest is the label, unless `threshold` or `reject` decides. Each tag is decided by itself. */
  classScores(X: Input): number[][];
  /** For each row, the probability of each of `classes`. The model must have been fitted with `probability: true`. */
  predictProba(X: Input): number[][];
}
export type Tagger<L extends Label = string> = Classifier<L, L[]>;
export interface Regressor extends Predicting<KindThatPredicts<"quantity">, number> {
  /** For each row, bounds that hold y as often as `coverage` says. The model must have been fitted with that option. */
  predictInterval(X: Input): [low: number, high: number][];
}
/** A `OneClassSVM`: 1 is an ordinary row, and -1 an unusual one. @interface */
export type NoveltyDetector = Predicting<KindThatPredicts<"novelty">, 1 | -1>;

/** Lets a caller who knows what was saved use its members. A model of another kind does not have them. */
type Lacking<Others, Own> = Own & { readonly [Name in Exclude<keyof Others, keyof Own>]: never };

/** Any model. Testing `kind` narrows it. */
export type Model =
  | Lacking<Regressor, Classifier>
  | Lacking<Classifier, Regressor>
  | Lacking<Classifier & Pick<Regressor, "predictInterval">, NoveltyDetector>;

const MEMBERS = {
  class: { predict: predictClass, classScores, predictProba, decisionFunction },
  quantity: { predict: predictQuantity, predictInterval, decisionFunction },
  novelty: { predict: predictNovelty, decisionFunction },
};

/**
 * Reads what `model.toBytes()` wrote, or `JSON.stringify(model)` as text or parsed. The model predicts bit for bit
 * as it did. `Loaded` is taken on trust.
 */
export async function loadModel<Loaded extends Predicting<EstimatorName, unknown> = Model>(
  saved: string | object,
): Promise<Loaded> {
  const data = readSaved(saved);
  await preparePrediction(data.kind, binary);
  const methods = Object.entries(MEMBERS[PREDICTS[data.kind]]).map(([name, question]) => [
    name,
    (X: Input) => answer<unknown>(question, data, X),
  ]);
  return Object.freeze({ ...fieldsOf(data), ...Object.fromEntries(methods) });
}
