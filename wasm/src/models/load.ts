import type { EstimatorName } from "../common/kinds.ts";
import { readSaved } from "../formats/read.ts";
import { invalidModel } from "../prediction/check-data.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { findData } from "./model.ts";

/** A saved model, checked. With `kind`, it must be of that kind. */
export function readModel(saved: unknown, kind?: EstimatorName): ModelData {
  const data = findData(saved) ?? readSaved(saved);
  if (kind && data.kind !== kind)
    throw invalidModel(`its kind is ${data.kind}, not ${kind}. Use ${data.kind}.load or loadModel`);
  return data;
}
