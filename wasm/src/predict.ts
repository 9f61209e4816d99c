/** `widemargin/predict`: loading and predicting, with no trainer and no workers. */
import { binary } from "../generated/predict.ts";
import { type EstimatorName, PREDICTS } from "./common/kinds.ts";
import type { Schema } from "./common/schema.ts";
import type { Label, MatrixInput, Params } from "./common/types.ts";
import { preparePrediction } from "./engine/predictors.ts";
import { readSaved } from "./formats/read.ts";
import {
  answer,
  classScores,
  decisionFunction,
  fieldsOf,
  predictClass,
  predictNovelty,
  predictProba,
  predictQuantity,
} from "./prediction/answers.ts";

export { SvmError, type SvmErrorCode } from "./common/errors.ts";
export type { Label, MatrixInput, Params, Schema };

type KindThatPredicts<What> = {
  [Kind in EstimatorName]: (typeof PREDICTS)[Kind] extends What ? Kind : never;
}[EstimatorName];

interface Predicting<Kind, Answer> {
  /** The estimator's name. Testing it narrows the type. */
  readonly kind: Kind;
  /** The width of a row of X. */
  readonly columns: number;
  readonly params: Params;
  /** `readCsv` and `readRecords` take it to read rows as those of training were read. */
  readonly schema?: Schema;
  predict(X: MatrixInput): Answer[];
  /** f(x) for each row. Not for more than two classes. */
  decisionFunction(X: MatrixInput): Float64Array;
}

export interface Classifier<L extends Label = Label> extends Predicting<KindThatPredicts<"class">, L> {
  readonly classes: readonly L[];
  /** For each row, a score for each of `classes`. The largest decides. */
  classScores(X: MatrixInput): number[][];
  /** For each row, the probability of each of `classes`. The model must have been fitted with `probability: true`. */
  predictProba(X: MatrixInput): number[][];
}
export type Regressor = Predicting<KindThatPredicts<"quantity">, number>;
export type NoveltyDetector = Predicting<KindThatPredicts<"novelty">, 1 | -1>;
export type Model = Classifier | Regressor | NoveltyDetector;

const MEMBERS = {
  class: { predict: predictClass, classScores, predictProba, decisionFunction },
  quantity: { predict: predictQuantity, decisionFunction },
  novelty: { predict: predictNovelty, decisionFunction },
};

/**
 * Reads what `model.toBytes()` wrote, or `JSON.stringify(model)` as text or parsed. The model predicts bit for bit
 * as it did. `Loaded` is taken on trust.
 */
export async function loadModel<Loaded extends Model = Model>(saved: string | object): Promise<Loaded> {
  const data = readSaved(saved);
  await preparePrediction(data.kind, binary);
  const methods = Object.entries(MEMBERS[PREDICTS[data.kind]]).map(([name, question]) => [
    name,
    (X: MatrixInput) => answer<unknown>(question, data, X),
  ]);
  return Object.freeze({ ...fieldsOf(data), ...Object.fromEntries(methods) });
}
