/** Strings as the X of a linear estimator. */
import { invalidData } from "../common/errors.ts";
import { limits } from "../common/limits.ts";
import type { Schema } from "../common/schema.ts";
import type { Steps } from "../common/steps.ts";
import { type Corpus, endsStep, learnVocabulary, readCorpus } from "../features/corpus.ts";
import { SparseRows } from "../features/rows.ts";
import { invalidOption } from "../input/options.ts";
import { rowsWhere } from "../input/rows.ts";
import type { ModelData } from "../prediction/model-data.ts";
import type { Dataset, Texts } from "./estimator.ts";
import { inTurns } from "./in-turns.ts";
import type { Settings } from "./settings.ts";

/** What a record calls the text. */
const NAME = "text";
/** Past this, the rarest terms are left out. They would add size and no accuracy. */
const MOST_TERMS = 1_000_000;
/** Splitting the texts is about this share of encoding them. */
const SPLITTING = 0.6;

function* weighAll(corpus: Corpus, dataset: Dataset, inPlace?: boolean): Steps<Dataset> {
  const { rows } = dataset.X;
  const most = Math.min(MOST_TERMS, Math.floor(limits.values / (dataset.classes?.length ?? 1)));
  const { schema: column, write } = yield* learnVocabulary(corpus, dataset.sampleWeight, most);
  if (!column.terms.length) {
    const [what, remedy] = corpus.letters
      ? [`term that ${corpus.minCount} of them share`, "Lower minCount."]
      : ["word", undefined];
    throw invalidData(`The texts have no ${what}, so there is nothing to learn from.`, {
      remedy,
    });
  }
  const { data, indices, size } = corpus.counts;
  const written = new SparseRows(
    rows,
    inPlace ? data : new Float32Array(size),
    inPlace ? indices : undefined,
  );
  for (let row = 0; row < rows; row++) {
    write(row, written);
    written.endRow();
    if (endsStep(corpus.counts, row)) yield row / rows;
  }
  const { data: values, ...matrix } = written.matrix(column.terms.length);
  const schema: Schema = {
    version: 3,
    features: [{ name: NAME, ...column, verbatim: true }],
    columns: [NAME],
    header: false,
  };
  return { ...dataset, X: { ...matrix, rows, values }, schema };
}

/** The model over other terms. `sources` has, for each, its column in this model or −1. */
function overTerms(model: ModelData, sources: ArrayLike<number>): ModelData {
  const machines = model.machines.map(({ weights = new Float64Array(), ...machine }) => ({
    ...machine,
    weights: new (weights.constructor as Float64ArrayConstructor)(sources.length).map(
      (_, at) => weights[sources[at]] ?? 0,
    ),
  }));
  return {
    ...model,
    machines,
    columns: sources.length,
    supportVectors: { ...model.supportVectors, columns: sources.length },
  };
}

function withoutUnused(model: ModelData): ModelData {
  const schema = model.schema as Schema;
  const [{ terms = [], idf = [], ...column }] = schema.features;
  const isUsed = new Uint8Array(terms.length);
  for (const { weights = [] } of model.machines)
    for (let at = 0; at < weights.length; at++) if (weights[at]) isUsed[at] = 1;
  // A model needs a column, even if no term helps.
  if (!isUsed.includes(1)) isUsed[0] = 1;
  const used = <Item>(items: readonly Item[]): Item[] => items.filter((_, at) => isUsed[at]);
  const features = [{ ...column, terms: used(terms), idf: used(idf) }];
  return {
    ...overTerms(
      model,
      rowsWhere(terms.length, (at) => isUsed[at] === 1),
    ),
    schema: { ...schema, features },
  };
}

function startFrom(earlier: ModelData, schema: Schema): ModelData {
  const places = new Map(earlier.schema?.features[0].terms?.map((term, place) => [term, place]));
  return places.size
    ? overTerms(earlier, schema.features[0].terms?.map((term) => places.get(term) ?? -1) ?? [])
    : earlier;
}

export function textsOf(strings: readonly string[], settings: Settings): Texts {
  for (const option of ["scaling", "missing", "schema"] as const)
    if (settings.given.includes(option))
      throw invalidOption(option, `${option} does not apply to an X of strings.`);
  const corpora = new Map<string, Corpus>();
  const encode: Texts["encode"] = async (dataset, { text, signal }, onShare, isLastUse) => {
    const stage = (start: number, end: number) => (share: number) => {
      signal?.throwIfAborted();
      onShare?.(start + (end - start) * share);
    };
    const key = JSON.stringify(text ?? {});
    const corpus = corpora.get(key) ?? (await inTurns(readCorpus(strings, text), stage(0, SPLITTING)));
    if (!isLastUse) corpora.set(key, corpus);
    return inTurns(weighAll(corpus, dataset, isLastUse), stage(SPLITTING, 1));
  };
  return { strings, encode, startFrom, withoutUnused };
}
