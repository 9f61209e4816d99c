/** Models of any kind. Loading one brings both modules into a bundle, and compiles the one that it needs. */
import type {
  EstimatorName,
  Label,
  LinearSVCOptions,
  LinearSVROptions,
  NuSVCOptions,
  NuSVROptions,
  OneClassSVMOptions,
  SVCOptions,
  SVROptions,
} from "../common/types.ts";
import type { LibsvmModelOptions } from "../libsvm/format.ts";
import { type LiblinearModelOptions, parseLiblinearModel } from "../libsvm/liblinear.ts";
import { parseLibsvmModel } from "../libsvm/parse-model.ts";
import { checkModelData } from "../prediction/check-data.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { NuSVC, NuSVR, OneClassSVM, SVC, SVR } from "./kernel.ts";
import { LinearSVC, LinearSVR } from "./linear.ts";
import { modelOf, readModel } from "./model-class.ts";

/** The model and the options of each estimator, for labels of the type L. */
export interface Estimators<L extends Label = Label, Answer = L> {
  SVC: { model: SVC<L, Answer>; options: SVCOptions<L> };
  NuSVC: { model: NuSVC<L, Answer>; options: NuSVCOptions<L> };
  SVR: { model: SVR; options: SVROptions };
  NuSVR: { model: NuSVR; options: NuSVROptions };
  OneClassSVM: { model: OneClassSVM; options: OneClassSVMOptions };
  LinearSVC: { model: LinearSVC<L, Answer>; options: LinearSVCOptions<L> };
  LinearSVR: { model: LinearSVR; options: LinearSVROptions };
}

/** Any model. Testing `kind` narrows it. */
export type Model = Estimators[EstimatorName]["model"];

const CLASSES = { SVC, NuSVC, SVR, NuSVR, OneClassSVM, LinearSVC, LinearSVR };

const anyModelOf = (data: ModelData): Promise<Model> => modelOf(CLASSES[data.kind], data);

/** Reads what `model.toBytes()` wrote, or `JSON.stringify(model)` as text or parsed. The model predicts bit for bit as it did. */
export async function loadModel(saved: string | object): Promise<Model> {
  return anyModelOf(readModel(saved));
}

/** Reads what LIBSVM's `svm-train` wrote. The model takes rows of any width, and has no `support` or `summary`. */
export async function loadLibsvmModel(text: string, options?: LibsvmModelOptions): Promise<Model> {
  return anyModelOf(checkModelData(parseLibsvmModel(text, options)));
}

/** Reads what LIBLINEAR's `train` wrote. Like its `predict`, the model takes rows of any width. */
export async function loadLiblinearModel(
  text: string,
  options?: LiblinearModelOptions,
): Promise<LinearSVC | LinearSVR> {
  const data = checkModelData(parseLiblinearModel(text, options));
  return modelOf(data.classes ? LinearSVC : LinearSVR, data);
}
