import type { Input, PredictOptions } from "../common/types.ts";
import { readNumbers } from "../input/targets.ts";
import { r2 } from "../metrics/scores.ts";
import { answer, predictInterval, predictQuantity } from "../prediction/answers.ts";
import { answerAsync } from "../prediction/evaluate-async.ts";
import { BaseModel, dataOf } from "./model.ts";
import { scoredRows } from "./scoring.ts";

/** A model that predicts a quantity. */
export abstract class Regressor extends BaseModel {
  /** The predicted value of each row. */
  predict(X: Input): number[] {
    return answer(predictQuantity, dataOf(this), X);
  }

  /** `predict`, on workers if that pays. X is copied before this returns. */
  async predictAsync(X: Input, options?: PredictOptions): Promise<number[]> {
    return answerAsync(predictQuantity, dataOf(this), X, options);
  }

  /** For each row, bounds that hold y as often as `coverage` says. The model must have been fitted with that option. */
  predictInterval(X: Input): [low: number, high: number][] {
    return answer(predictInterval, dataOf(this), X);
  }

  /** R²: 1 is perfect, and 0 is as good as the mean of y. A model that fills gaps passes over rows whose y is NaN. */
  score(X: Input, y: ArrayLike<number>, sampleWeight?: ArrayLike<number>): number {
    const predicted = this.decisionFunction(X);
    const { truth, weights } = scoredRows(dataOf(this), predicted, y, sampleWeight);
    return r2(readNumbers(truth, predicted.length, "y"), predicted, weights);
  }
}
