import type { Input, PredictOptions } from "../common/types.ts";
import { checkLabels } from "../input/targets.ts";
import { accuracy } from "../metrics/scores.ts";
import { answer, predictNovelty } from "../prediction/answers.ts";
import { answerAsync } from "../prediction/evaluate-async.ts";
import { BaseModel, dataOf } from "./model.ts";
import { scoredRows } from "./scoring.ts";

/** A model that tells rows like those of its training from others. */
export abstract class NoveltyDetector extends BaseModel {
  /** 1 for each row inside the boundary or on it, and -1 for each outside. */
  predict(X: Input): (1 | -1)[] {
    return answer(predictNovelty, dataOf(this), X);
  }

  /** `predict`, on workers if that pays. X is copied before this returns. */
  async predictAsync(X: Input, options?: PredictOptions): Promise<(1 | -1)[]> {
    return answerAsync(predictNovelty, dataOf(this), X, options);
  }

  /** The share of rows for which `predict` gives y, which holds 1 and -1. */
  score(X: Input, y: ArrayLike<number>, sampleWeight?: ArrayLike<number>): number {
    const predicted = this.predict(X);
    const { truth, weights } = scoredRows<number>(dataOf(this), predicted, y, sampleWeight);
    return accuracy(checkLabels(truth, predicted.length, 1), predicted, weights);
  }
}
