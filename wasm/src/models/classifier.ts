import { invalidData, show, unsupported } from "../common/errors.ts";
import type { Input, Label, Params, PredictOptions } from "../common/types.ts";
import { rowsFrom, selectRows } from "../input/rows.ts";
import { checkLabels, checkTags, listLabels } from "../input/targets.ts";
import { accuracy, microF1 } from "../metrics/scores.ts";
import { answer, classScores, onlyMachine, predictClass, predictProba } from "../prediction/answers.ts";
import { hyperplane, nativeKernel, usePredictor } from "../prediction/evaluate.ts";
import { answerAsync } from "../prediction/evaluate-async.ts";
import { type ModelData, pairNumber, perModel } from "../prediction/model-data.ts";
import { BaseModel, dataOf, notImported, wrap } from "./model.ts";
import { scoredRows } from "./scoring.ts";

/** The two-class model that is pair number `pair`, between the classes numbered a < b. */
function pairData(data: ModelData, pair: number, a: number, b: number): ModelData {
  const { training, params } = data;
  const { support, C } = data.machines[pair];
  return {
    ...data,
    machines: [{ ...data.machines[pair], support: rowsFrom(0, support.length) }],
    supportVectors: selectRows(data.supportVectors, params.kernel === "precomputed" ? [] : support),
    classes: data.classes?.filter((_, number) => number === a || number === b),
    params: C === undefined ? params : { ...params, C },
    training: training && { rows: training.rows, support: support.map((s) => training.support[s]) },
    sigmoids: data.sigmoidsByClass ? undefined : data.sigmoids?.slice(2 * pair, 2 * pair + 2),
    sigmoidsByClass: undefined,
    rejectBelow: undefined,
    classWeights: data.classWeights?.filter((_, number) => number === a || number === b),
  };
}

const knownPairs = /* @__PURE__ */ perModel(() => new Map<number, BaseModel>());

const normSquared = /* @__PURE__ */ perModel((data) => {
  const known = onlyMachine(data, "width").normSquared;
  if (known !== undefined) return known;
  if (nativeKernel(data.params).name === "precomputed") notImported("With a precomputed kernel, width");
  return usePredictor(data, (predictor) => predictor.normSquared(0));
});

const isDotProduct = ({ kernel, coef0 }: Params): boolean =>
  kernel === "linear" || kernel === "rbf" || (kernel === "poly" && coef0 >= 0);

/** A model that tells classes apart. With more than two, it has a machine for each pair, or for each class against the rest. An `Answer` is a label; with `reject`, a label or `null`; or an array of tags. */
export abstract class Classifier<L extends Label, Answer = L> extends BaseModel {
  /** Sorted: numbers by value, strings by code unit, false before true. */
  declare readonly classes: readonly L[];

  /**
   * 2/‖w‖, the width of the margin in the kernel's feature space, after `scaling`, to within 0.5%. Two classes only.
   * Where the fit could not resolve it, the first read works it out, in time that grows with the square of the support
   * vectors. It is NaN where ‖w‖² is not positive, as can happen under the sigmoid kernel.
   */
  get width(): number {
    const squared = normSquared(dataOf(this));
    return squared > 0 || isDotProduct(this.params) ? 2 / Math.sqrt(squared) : NaN;
  }

  /** The label of each row: the class with the largest of its `classScores`, unless `threshold` or `reject` decides. Or its tags, sorted. */
  predict(X: Input): Answer[] {
    return answer(predictClass, dataOf(this), X) as Answer[];
  }

  /** `predict`, on workers if that pays. X is copied before this returns. */
  async predictAsync(X: Input, options?: PredictOptions): Promise<Answer[]> {
    return answerAsync(predictClass, dataOf(this), X, options) as Promise<Answer[]>;
  }

  /**
   * For each row, a score for each of `classes`. A kernel model fits every pair of classes, and the score is the pairs'
   * votes, with their summed f to break a tie. For `LinearSVC` it is the class's f against the rest. With
   * `probability: true` it is class weight × probability, scaled to sum to 1. Each tag has its own f, or its own probability.
   */
  classScores(X: Input): number[][] {
    return answer(classScores, dataOf(this), X);
  }

  /** `classScores`, on workers if that pays. X is copied before this returns. */
  async classScoresAsync(X: Input, options?: PredictOptions): Promise<number[][]> {
    return answerAsync(classScores, dataOf(this), X, options);
  }

  /** For each row, the probability of each of `classes`. The model must have been fitted with `probability: true`. */
  predictProba(X: Input): number[][] {
    return answer(predictProba, dataOf(this), X);
  }

  /** `predictProba`, on workers if that pays. X is copied before this returns. */
  async predictProbaAsync(X: Input, options?: PredictOptions): Promise<number[][]> {
    return answerAsync(predictProba, dataOf(this), X, options);
  }

  /** The share of rows that `predict` gets right; for tags, the micro-averaged F1. A model that fills gaps skips a y of NaN. */
  score(X: Input, y: ArrayLike<Label | readonly Label[]>, sampleWeight?: ArrayLike<number>): number {
    const [data, predicted, [example]] = [dataOf(this), this.predict(X), this.classes];
    const { truth, weights } = scoredRows<unknown>(data, predicted, y, sampleWeight);
    if (data.multilabel)
      return microF1(checkTags(truth, predicted.length, example), predicted as L[][], weights);
    return accuracy(checkLabels(truth, predicted.length, example), predicted, weights);
  }

  /** For `LinearSVC`, one class's f = `coef`·x + `intercept` against the rest, in the caller's units. */
  weightsOf(label: L): { coef: Float64Array; intercept: number } {
    const [data, number] = [dataOf(this), this.classes.indexOf(label)];
    if (number < 0)
      throw invalidData(`weightsOf needs one of ${listLabels(this.classes)}, not ${show(label)}.`);
    if (data.oneVsRest && data.params.kernel === "linear") return hyperplane(data, number);
    const sign = number ? 1 : -1;
    return { coef: this.coef.map((weight) => sign * weight + 0), intercept: sign * this.intercept + 0 };
  }

  /** The two-class model between two of `classes`, given in either order. Its `support` keeps the caller's row numbers. */
  pair(a: L, b: L): this {
    const data = dataOf(this);
    const [first, second] = [a, b].map((label) => this.classes.indexOf(label)).sort((i, j) => i - j);
    if (first < 0 || first === second) {
      const given = `not ${show(a)} and ${show(b)}`;
      throw invalidData(`pair needs two different classes out of ${listLabels(this.classes)}, ${given}.`);
    }
    if (data.oneVsRest) throw unsupported("This model has no pairs: it sets each class against the rest.");
    if (this.classes.length === 2) return this;
    const [number, known] = [pairNumber(first, second, this.classes.length), knownPairs(data)];
    if (!known.has(number))
      known.set(number, wrap(Object.getPrototypeOf(this), pairData(data, number, first, second)));
    return known.get(number) as this;
  }
}
