/** What the static members of every estimator's class do. It names no class, so that a bundle has only those it imports. */
import { preparePrediction } from "../engine/predictors.ts";
import { readSaved } from "../formats/read.ts";
import { type BaseModel, findData, wrap } from "../models/model.ts";
import { invalidModel } from "../prediction/check-data.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { readDataset } from "../training/dataset.ts";
import type { Estimator } from "../training/estimator.ts";
import { readSettings } from "../training/settings.ts";
import { train } from "../training/train.ts";
import { checkDefaultTube } from "../training/tube.ts";

export interface ModelClass {
  readonly prototype: BaseModel;
}

const estimators = new Map<unknown, Estimator>();

export function defineClass(type: ModelClass, estimator: Estimator): void {
  estimators.set(type, estimator);
  // Minifying renames classes, and a console shows an object under the name of its class.
  Object.defineProperty(type, "name", { value: estimator.kind });
}

/** What one of the classes stands for, or `undefined` for anything else. */
export const findEstimator = (given: unknown): Estimator | undefined => estimators.get(given);

const estimatorOf = (type: ModelClass): Estimator => findEstimator(type) as Estimator;

/** A model of this class, ready to predict. */
export async function modelOf<Model extends BaseModel>(type: ModelClass, data: ModelData): Promise<Model> {
  await preparePrediction(data.kind, estimatorOf(type).binary);
  return wrap(type.prototype as Model, data);
}

export async function fitModel<Model extends BaseModel>(
  type: ModelClass,
  X: unknown,
  y: unknown,
  options: unknown,
): Promise<Model> {
  const estimator = estimatorOf(type);
  const settings = readSettings(options, estimator, estimator.kind);
  const dataset = readDataset(estimator, X, y, settings);
  checkDefaultTube(dataset, settings);
  const model = await modelOf<Model>(type, await train(dataset, settings));
  settings.signal?.throwIfAborted();
  return model;
}

/** A saved model, checked, or one that is loaded already. */
export const readModel = (saved: unknown): ModelData => findData(saved) ?? readSaved(saved);

export async function loadAs<Model extends BaseModel>(type: ModelClass, saved: unknown): Promise<Model> {
  const [data, { kind }] = [readModel(saved), estimatorOf(type)];
  if (data.kind === kind) return modelOf(type, data);
  throw invalidModel(`its kind is ${data.kind}, not ${kind}. Use ${data.kind}.load or loadModel`);
}
