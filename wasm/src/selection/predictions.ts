// What a model says of some rows, in the form that is scored.
import { PREDICTS } from "../common/kinds.ts";
import { allocate } from "../common/limits.ts";
import type { Label } from "../common/types.ts";
import type { PredictorOutput } from "../engine/native.ts";
import { decideByScores, decisions } from "../prediction/answers.ts";
import type { ModelData } from "../prediction/model-data.ts";
import type { HeldOut } from "./scoring.ts";

/** One class as two: the anomalies, and then the ordinary rows. */
export const ofNovelty = (f: Float64Array, cutoff = 0): HeldOut => ({
  predicted: f.map((value) => Number(value >= cutoff)),
  classScores: new Float64Array(2 * f.length).map((_, at) => (at % 2 ? 1 : -1) * (f[at >> 1] - cutoff)),
});

/** `kept` has the place among `classes` of each of the model's own. Those that it never saw get the least score that there is. */
export async function predictWith(
  model: ModelData,
  evaluate: (output: PredictorOutput) => Promise<Float64Array> | Float64Array,
  kept: readonly number[],
  classes: readonly Label[] = [],
): Promise<HeldOut> {
  if (!model.classes) {
    const f = await evaluate("decisionValues");
    return PREDICTS[model.kind] === "novelty" ? ofNovelty(f, model.cutoffs?.[0]) : { predicted: f };
  }
  const probabilities = model.sigmoids && (await evaluate("probabilities"));
  const scores = probabilities && !model.classWeights ? probabilities : await evaluate("classScores");
  const decidesByF = decisions.output(model) === "decisionValues";
  const decided = decidesByF
    ? decisions.read(await evaluate("decisionValues"), model)
    : decideByScores(scores, model);
  const rows = scores.length / kept.length;
  const widened = (own: Float64Array, least = 0): Float64Array => {
    const all = allocate(rows * classes.length).fill(least);
    for (let row = 0, at = 0; row < rows; row++)
      for (const old of kept) all[row * classes.length + old] = own[at++];
    return all;
  };
  return {
    predicted: model.multilabel ? widened(decided) : decided.map((number) => kept[number] ?? -1),
    classScores: widened(scores, probabilities ? 0 : -Number.MAX_VALUE),
    probabilities: probabilities && widened(probabilities),
  };
}
