import { SvmError } from "../common/errors.ts";
import type {
  EstimatorName,
  Label,
  LinearSVCOptions,
  LinearSVROptions,
  MatrixInput,
  NuSVCOptions,
  NuSVROptions,
  OneClassSVMOptions,
  SVCOptions,
  SVROptions,
} from "../common/types.ts";
import { preparePrediction } from "../engine/predictors.ts";
import { invalidOption } from "../input/options.ts";
import {
  type LiblinearFiles,
  type LiblinearModelOptions,
  type LibsvmModelOptions,
  parseLiblinearModel,
  parseLibsvmModel,
  writeLiblinearModel,
} from "../libsvm/index.ts";
import { Classifier } from "../models/classifier.ts";
import { readModel } from "../models/load.ts";
import { dataOf, wrap } from "../models/model.ts";
import { NoveltyDetector } from "../models/novelty-detector.ts";
import { Regressor } from "../models/regressor.ts";
import { checkModelData } from "../prediction/check-data.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { type TraceOptions, type TraceStep, trace } from "../teaching/trace.ts";
import { readDataset } from "../training/dataset.ts";
import type { Estimator } from "../training/estimator.ts";
import { nuSvc, nuSvr, oneClassSvm, svc, svr } from "../training/kernel-estimators.ts";
import { linearSvc, linearSvr } from "../training/linear-estimators.ts";
import { rehearse } from "../training/rehearse.ts";
import { readSettings } from "../training/settings.ts";
import { train } from "../training/train.ts";
import { checkDefaultTube } from "../training/tube.ts";

/** The model and the options of each estimator, for labels of the type L. */
export interface Estimators<L extends Label = Label> {
  SVC: { model: SVC<L>; options: SVCOptions<L> };
  NuSVC: { model: NuSVC<L>; options: NuSVCOptions<L> };
  SVR: { model: SVR; options: SVROptions };
  NuSVR: { model: NuSVR; options: NuSVROptions };
  OneClassSVM: { model: OneClassSVM; options: OneClassSVMOptions };
  LinearSVC: { model: LinearSVC<L>; options: LinearSVCOptions<L> };
  LinearSVR: { model: LinearSVR; options: LinearSVROptions };
}

/** Any model. Testing `kind` narrows it. */
export type Model = Estimators[EstimatorName]["model"];

/**
 * Support vector classification, with the price of slack set by `C`.
 * @example
 * const model = await SVC.fit([[0, 0], [2, 0]], ["no", "yes"], { kernel: "linear" });
 * model.predict([[1.5, 3]]); // ["yes"]
 */
export class SVC<L extends Label = Label> extends Classifier<L> {
  declare readonly kind: "SVC";

  /** Fits a model to the rows X and their labels y. The input is copied before this returns. */
  static fit<L extends Label>(
    X: MatrixInput,
    y: ArrayLike<L>,
    options?: SVCOptions<NoInfer<L>>,
  ): Promise<SVC<L>> {
    return fitModel(svc, X, y, options);
  }

  /** Reads a saved model, and checks that it is an `SVC`. `L` is taken on trust. */
  static load<L extends Label = Label>(saved: string | object): Promise<SVC<L>> {
    return load(saved, "SVC");
  }

  /** The solver's pair steps on a two-class problem of teaching size, from all multipliers at zero. */
  static trace(X: MatrixInput, y: ArrayLike<Label>, options?: TraceOptions): AsyncGenerator<TraceStep, void> {
    return trace(X, y, options);
  }
}

/** Support vector classification, with the share of margin errors bounded by `nu`. */
export class NuSVC<L extends Label = Label> extends Classifier<L> {
  declare readonly kind: "NuSVC";

  /** Fits a model to the rows X and their labels y. The input is copied before this returns. */
  static fit<L extends Label>(
    X: MatrixInput,
    y: ArrayLike<L>,
    options?: NuSVCOptions<NoInfer<L>>,
  ): Promise<NuSVC<L>> {
    return fitModel(nuSvc, X, y, options);
  }

  /** Reads a saved model, and checks that it is a `NuSVC`. `L` is taken on trust. */
  static load<L extends Label = Label>(saved: string | object): Promise<NuSVC<L>> {
    return load(saved, "NuSVC");
  }
}

/** Support vector regression: the flattest f whose errors beyond `epsilon` are paid for at the price `C`. */
export class SVR extends Regressor {
  declare readonly kind: "SVR";

  /** Fits a model to the rows X and their values y. The input is copied before this returns. */
  static fit(X: MatrixInput, y: ArrayLike<number>, options?: SVROptions): Promise<SVR> {
    return fitModel(svr, X, y, options);
  }

  /** Reads a saved model, and checks that it is an `SVR`. */
  static load(saved: string | object): Promise<SVR> {
    return load(saved, "SVR");
  }
}

/** Support vector regression that finds the tube's width for itself, from `nu`. */
export class NuSVR extends Regressor {
  declare readonly kind: "NuSVR";

  /** Fits a model to the rows X and their values y. The input is copied before this returns. */
  static fit(X: MatrixInput, y: ArrayLike<number>, options?: NuSVROptions): Promise<NuSVR> {
    return fitModel(nuSvr, X, y, options);
  }

  /** Reads a saved model, and checks that it is a `NuSVR`. */
  static load(saved: string | object): Promise<NuSVR> {
    return load(saved, "NuSVR");
  }
}

/** Novelty detection: a boundary round all but a share `nu` of the training rows. */
export class OneClassSVM extends NoveltyDetector {
  declare readonly kind: "OneClassSVM";

  /** Fits a model to the rows X. The input is copied before this returns. */
  static fit(X: MatrixInput, options?: OneClassSVMOptions): Promise<OneClassSVM>;
  static async fit(X: MatrixInput, options?: unknown, misplaced?: unknown): Promise<OneClassSVM> {
    if (misplaced !== undefined)
      throw invalidOption("options", "OneClassSVM takes no y. Call it as OneClassSVM.fit(X, options).");
    return fitModel(oneClassSvm, X, undefined, options);
  }

  /** Reads a saved model, and checks that it is a `OneClassSVM`. */
  static load(saved: string | object): Promise<OneClassSVM> {
    return load(saved, "OneClassSVM");
  }
}

/**
 * A linear classifier for text, embeddings and long tables. It is its weights, and keeps no training row.
 * @example
 * const model = await LinearSVC.fit([[0, 0], [2, 0]], ["no", "yes"]);
 * model.predict([[1.5, 3]]); // ["yes"]
 */
export class LinearSVC<L extends Label = Label> extends Classifier<L> {
  declare readonly kind: "LinearSVC";

  /** Fits a model to the rows X and their labels y. The input is copied before this returns. */
  static fit<L extends Label>(
    X: MatrixInput,
    y: ArrayLike<L>,
    options?: LinearSVCOptions<NoInfer<L>>,
  ): Promise<LinearSVC<L>> {
    return fitModel(linearSvc, X, y, options);
  }

  /** Reads a saved model, and checks that it is a `LinearSVC`. `L` is taken on trust. */
  static load<L extends Label = Label>(json: string | object): Promise<LinearSVC<L>> {
    return load(json, "LinearSVC");
  }

  /** The file for LIBLINEAR's `predict`, and the label of each class number. */
  toLiblinear(): LiblinearFiles {
    return writeLiblinearModel(dataOf(this));
  }
}

/** Linear regression that is robust to outliers, or with a squared loss is ridge regression. It keeps no training row. */
export class LinearSVR extends Regressor {
  declare readonly kind: "LinearSVR";

  /** Fits a model to the rows X and their values y. The input is copied before this returns. */
  static fit(X: MatrixInput, y: ArrayLike<number>, options?: LinearSVROptions): Promise<LinearSVR> {
    return fitModel(linearSvr, X, y, options);
  }

  /** Reads a saved model, and checks that it is a `LinearSVR`. */
  static load(json: string | object): Promise<LinearSVR> {
    return load(json, "LinearSVR");
  }

  /** The file for LIBLINEAR's `predict`. */
  toLiblinear(): LiblinearFiles {
    return writeLiblinearModel(dataOf(this));
  }
}

const CLASSES: Record<EstimatorName, readonly [{ prototype: Model }, Estimator]> = {
  SVC: [SVC, svc],
  NuSVC: [NuSVC, nuSvc],
  SVR: [SVR, svr],
  NuSVR: [NuSVR, nuSvr],
  OneClassSVM: [OneClassSVM, oneClassSvm],
  LinearSVC: [LinearSVC, linearSvc],
  LinearSVR: [LinearSVR, linearSvr],
};

// Minifying renames classes, and a console shows an object under the name of its class.
for (const [value, [named]] of Object.entries({ ...CLASSES, SvmError: [SvmError] }))
  Object.defineProperty(named, "name", { value });

/** What one of the classes stands for, or `undefined` for anything else. */
export function findEstimator(given: unknown): Estimator | undefined {
  return Object.values(CLASSES).find(([named]) => named === given)?.[1];
}

export function modelOf<Result extends Model>(data: ModelData): Result {
  return wrap(CLASSES[data.kind][0].prototype as Result, data);
}

async function fitModel<Result extends Model>(
  estimator: Estimator,
  X: MatrixInput,
  y: unknown,
  options: unknown,
): Promise<Result> {
  const settings = readSettings(options, estimator, estimator.kind);
  const dataset = readDataset(estimator, X, y, settings);
  checkDefaultTube(dataset, settings);
  const data = await train(dataset, settings);
  const model = modelOf<Result>(data);
  if (data.params.kernel === "linear") await rehearse(data, dataset.X, (rows) => model.predict(rows));
  settings.signal?.throwIfAborted();
  return model;
}

async function load<Result extends Model>(saved: unknown, kind?: EstimatorName): Promise<Result> {
  return modelOf<Result>(await readModel(saved, kind));
}

/** Reads what `model.toBytes()` wrote, or `JSON.stringify(model)` as text or parsed. The model predicts bit for bit as it did. */
export function loadModel(saved: string | object): Promise<Model> {
  return load(saved);
}

/** Reads what LIBSVM's `svm-train` wrote. Like `svm-predict`, the model takes rows of any width. */
export async function loadLibsvmModel(text: string, options?: LibsvmModelOptions): Promise<Model> {
  const data = checkModelData(parseLibsvmModel(text, options));
  await preparePrediction();
  return modelOf(data);
}

/** Reads what LIBLINEAR's `train` wrote. Like its `predict`, the model takes rows of any width. */
export async function loadLiblinearModel(
  text: string,
  options?: LiblinearModelOptions,
): Promise<LinearSVC | LinearSVR> {
  const data = checkModelData(parseLiblinearModel(text, options));
  await preparePrediction();
  return modelOf<LinearSVC | LinearSVR>(data);
}
