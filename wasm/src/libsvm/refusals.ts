import { unsupported } from "../common/errors.ts";
import type { ModelData } from "../prediction/model-data.ts";

export function cannotHold(part: string, remedy = "Use toBytes()."): never {
  throw unsupported(`This format cannot hold ${part}.`, remedy);
}

/** Refuses the ways to decide that neither program has, since the file would give other labels. */
export function checkDecisionRule(data: ModelData): void {
  const { classWeights, sigmoidsByClass } = data;
  if (data.multilabel) cannotHold("several tags for a row");
  if (data.cutoffs || data.rejectBelow !== undefined)
    cannotHold(
      "the cut-off by which this model decides",
      "Fit without threshold, reject or falseAlarms, or use toBytes().",
    );
  if (classWeights)
    cannotHold(
      "the class weights by which this model's probabilities decide",
      "Fit without probability, or use toBytes().",
    );
  if (sigmoidsByClass) cannotHold("sigmoids for each class's votes");
}
