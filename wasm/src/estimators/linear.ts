/** The classes that bring the linear module. */
import type { Label, LinearSVCOptions, LinearSVROptions, MatrixInput } from "../common/types.ts";
import { type LiblinearFiles, writeLiblinearModel } from "../libsvm/liblinear.ts";
import { Classifier } from "../models/classifier.ts";
import { dataOf } from "../models/model.ts";
import { Regressor } from "../models/regressor.ts";
import { linearSvc, linearSvr } from "../training/linear-estimators.ts";
import { defineClass, fitModel, loadAs } from "./model-class.ts";

/**
 * A linear classifier for text, embeddings and long tables. It is its weights, and keeps no training row.
 * @example
 * const model = await LinearSVC.fit([[0, 0], [2, 0]], ["no", "yes"]);
 * model.predict([[1.5, 3]]); // ["yes"]
 */
export class LinearSVC<L extends Label = Label, Answer = L> extends Classifier<L, Answer> {
  declare readonly kind: "LinearSVC";

  /** With an array of tags for each row, the model gives such arrays. */
  static fit<L extends Label>(
    X: MatrixInput | readonly string[],
    y: readonly (readonly L[])[],
    options?: LinearSVCOptions<NoInfer<L>>,
  ): Promise<LinearSVC<L, L[]>>;
  /** With `reject`, the model may give `null`. */
  static fit<L extends Label>(
    X: MatrixInput | readonly string[],
    y: ArrayLike<L>,
    options: LinearSVCOptions<NoInfer<L>> & { reject: number },
  ): Promise<LinearSVC<L, L | null>>;
  /** Fits a model to the rows, or texts, X and their labels y. The input is copied before this returns. */
  static fit<L extends Label>(
    X: MatrixInput | readonly string[],
    y: ArrayLike<L>,
    options?: LinearSVCOptions<NoInfer<L>>,
  ): Promise<LinearSVC<L>>;
  static fit(X: unknown, y: unknown, options?: unknown): Promise<LinearSVC<Label, unknown>> {
    return fitModel(LinearSVC, X, y, options);
  }

  /** Reads a saved model, and checks that it is a `LinearSVC`. `L` and `Answer` are taken on trust. */
  static load<L extends Label = Label, Answer = L>(saved: string | object): Promise<LinearSVC<L, Answer>> {
    return loadAs(LinearSVC, saved);
  }

  /** The file for LIBLINEAR's `predict`, and the label of each class number. */
  toLiblinear(): LiblinearFiles {
    return writeLiblinearModel(dataOf(this));
  }
}

/** Linear regression that is robust to outliers, or with a squared loss is ridge regression. It keeps no training row. */
export class LinearSVR extends Regressor {
  declare readonly kind: "LinearSVR";

  /** Fits a model to the rows, or texts, X and their values y. The input is copied before this returns. */
  static fit(
    X: MatrixInput | readonly string[],
    y: ArrayLike<number>,
    options?: LinearSVROptions,
  ): Promise<LinearSVR> {
    return fitModel(LinearSVR, X, y, options);
  }

  /** Reads a saved model, and checks that it is a `LinearSVR`. */
  static load(saved: string | object): Promise<LinearSVR> {
    return loadAs(LinearSVR, saved);
  }

  /** The file for LIBLINEAR's `predict`. */
  toLiblinear(): LiblinearFiles {
    return writeLiblinearModel(dataOf(this));
  }
}

defineClass(LinearSVC, linearSvc);
defineClass(LinearSVR, linearSvr);
