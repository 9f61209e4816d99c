/** The classes that bring the kernel module. */
import type {
  Label,
  MatrixInput,
  NuSVCOptions,
  NuSVROptions,
  OneClassSVMOptions,
  SVCOptions,
  SVROptions,
} from "../common/types.ts";
import { invalidOption } from "../input/options.ts";
import { Classifier } from "../models/classifier.ts";
import { NoveltyDetector } from "../models/novelty-detector.ts";
import { Regressor } from "../models/regressor.ts";
import type { TraceOptions } from "../teaching/exercise.ts";
import { type TraceStep, trace } from "../teaching/trace.ts";
import { nuSvc, nuSvr, oneClassSvm, svc, svr } from "../training/kernel-estimators.ts";
import { defineClass, fitModel, loadAs } from "./model-class.ts";

/**
 * A classifier with a kernel, for curved boundaries. `C` sets how closely it fits the training rows.
 * @example
 * const model = await SVC.fit([[0, 0], [2, 0]], ["no", "yes"], { kernel: "linear" });
 * model.predict([[1.5, 3]]); // ["yes"]
 */
export class SVC<L extends Label = Label, Answer = L> extends Classifier<L, Answer> {
  declare readonly kind: "SVC";

  /** With `reject`, the model may give `null`. */
  static fit<L extends Label>(
    X: MatrixInput,
    y: ArrayLike<L>,
    options: SVCOptions<NoInfer<L>> & { reject: number },
  ): Promise<SVC<L, L | null>>;
  /** Fits a model to the rows X and their labels y. The input is copied before this returns. */
  static fit<L extends Label>(
    X: MatrixInput,
    y: ArrayLike<L>,
    options?: SVCOptions<NoInfer<L>>,
  ): Promise<SVC<L>>;
  static fit(X: unknown, y: unknown, options?: unknown): Promise<SVC<Label, unknown>> {
    return fitModel(SVC, X, y, options);
  }

  /** Reads a saved model, and checks that it is an `SVC`. `L` and `Answer` are taken on trust. */
  static load<L extends Label = Label, Answer = L>(saved: string | object): Promise<SVC<L, Answer>> {
    return loadAs(SVC, saved);
  }

  /** The solver's (SMO) steps on a small two-class problem, from all multipliers at zero. Each step moves two of them. */
  static trace(X: MatrixInput, y: ArrayLike<Label>, options?: TraceOptions): AsyncGenerator<TraceStep, void> {
    return trace(X, y, options);
  }
}

/** Support vector classification, with the share of margin errors bounded by `nu`. */
export class NuSVC<L extends Label = Label, Answer = L> extends Classifier<L, Answer> {
  declare readonly kind: "NuSVC";

  /** With `reject`, the model may give `null`. */
  static fit<L extends Label>(
    X: MatrixInput,
    y: ArrayLike<L>,
    options: NuSVCOptions<NoInfer<L>> & { reject: number },
  ): Promise<NuSVC<L, L | null>>;
  /** Fits a model to the rows X and their labels y. The input is copied before this returns. */
  static fit<L extends Label>(
    X: MatrixInput,
    y: ArrayLike<L>,
    options?: NuSVCOptions<NoInfer<L>>,
  ): Promise<NuSVC<L>>;
  static fit(X: unknown, y: unknown, options?: unknown): Promise<NuSVC<Label, unknown>> {
    return fitModel(NuSVC, X, y, options);
  }

  /** Reads a saved model, and checks that it is a `NuSVC`. `L` and `Answer` are taken on trust. */
  static load<L extends Label = Label, Answer = L>(saved: string | object): Promise<NuSVC<L, Answer>> {
    return loadAs(NuSVC, saved);
  }
}

/** Support vector regression: the flattest f whose errors beyond `epsilon` are paid for at the price `C`. */
export class SVR extends Regressor {
  declare readonly kind: "SVR";

  /** Fits a model to the rows X and their values y. The input is copied before this returns. */
  static fit(X: MatrixInput, y: ArrayLike<number>, options?: SVROptions): Promise<SVR> {
    return fitModel(SVR, X, y, options);
  }

  /** Reads a saved model, and checks that it is an `SVR`. */
  static load(saved: string | object): Promise<SVR> {
    return loadAs(SVR, saved);
  }
}

/** Support vector regression that finds the tube's width for itself, from `nu`. */
export class NuSVR extends Regressor {
  declare readonly kind: "NuSVR";

  /** Fits a model to the rows X and their values y. The input is copied before this returns. */
  static fit(X: MatrixInput, y: ArrayLike<number>, options?: NuSVROptions): Promise<NuSVR> {
    return fitModel(NuSVR, X, y, options);
  }

  /** Reads a saved model, and checks that it is a `NuSVR`. */
  static load(saved: string | object): Promise<NuSVR> {
    return loadAs(NuSVR, saved);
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
    return fitModel(OneClassSVM, X, undefined, options);
  }

  /** Reads a saved model, and checks that it is a `OneClassSVM`. */
  static load(saved: string | object): Promise<OneClassSVM> {
    return loadAs(OneClassSVM, saved);
  }
}

defineClass(SVC, svc);
defineClass(NuSVC, nuSvc);
defineClass(SVR, svr);
defineClass(NuSVR, nuSvr);
defineClass(OneClassSVM, oneClassSvm);
