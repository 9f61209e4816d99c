import { strToU8, zipSync } from "fflate";
import { loadLibsvmModel, loadModel, type Model, type SvmError } from "widemargin";
import { percent, stem } from "../common/text.ts";
import type { ModelCard, NamedBlob } from "../common/types.ts";
import { openingOf, snapshot, unzip } from "./files.ts";
import { backgroundFrom, type Matrix, rowCount } from "./matrix.ts";

/** Each file of a saved model is known by how it starts, after any byte-order mark, whatever it is called. */
const OPENINGS = {
  schema: /^\s*\{\s*"features"\s*:/,
  own: /^(\s*|.{4}\0{4})\{\s*("|$)/s,
  libsvm: /^\s*svm_type\s/,
  range: /^\s*[xy]\s*\n\s*\S+ \S+\s*\n/,
  labels: /^\s*\[\s*(["\d-]|true|false)/,
};
type Part = keyof typeof OPENINGS;

async function partsOf(files: readonly NamedBlob[]): Promise<Partial<Record<Part, NamedBlob>>> {
  const parts: Partial<Record<Part, NamedBlob>> = {};
  for (const file of files) {
    const opening = (await openingOf(file.blob)).replace("\xef\xbb\xbf", "");
    const part = (Object.keys(OPENINGS) as Part[]).find((name) => OPENINGS[name].test(opening));
    if (part && parts[part]) throw new Error("Open one model at a time.");
    if (part) parts[part] = file;
  }
  return parts;
}

/** Tells the files of a saved model, if there is one, from the one other file that may come with them. */
export async function sortFiles(
  given: readonly NamedBlob[],
): Promise<{ model?: ModelCard; file?: NamedBlob }> {
  const files = await Promise.all(given.map(snapshot));
  const archive = files.find(({ name }) => /\.zip$/i.test(name));
  const unpacked = archive ? await unzip(archive.blob, (name) => !name.startsWith("__MACOSX")) : [];
  const { own, libsvm, ...companions } = await partsOf([...files, ...unpacked]);
  const modelFiles = libsvm ? [libsvm, ...Object.values(companions)] : own ? [own] : [];
  if (archive && modelFiles.length === 0)
    throw new Error("This archive holds no saved model. If it holds a table, unpack it first.");
  const [file, ...more] = files.filter((other) => other !== archive && !modelFiles.includes(other));
  if (more.length > 0) throw new Error("Open one table at a time. A second file can be predicted later.");
  return { file, model: modelFiles.length > 0 ? await describeModel(modelFiles) : undefined };
}

export async function readModel(files: readonly NamedBlob[]): Promise<Model> {
  const { libsvm, range, labels, schema } = await partsOf(files);
  if (!libsvm) return loadModel(new Uint8Array(await files[0].blob.arrayBuffer()));
  const model = await loadLibsvmModel(await libsvm.blob.text(), {
    range: await range?.blob.text(),
    labels: labels && JSON.parse(await labels.blob.text()),
  });
  if (!schema) return model;
  const { fill, ...columns } = JSON.parse(await schema.blob.text());
  return loadModel({ ...model.toJSON(), schema: columns, fill });
}

/** A linear model may keep only its weights. */
function countSupportVectors(model: Model): number {
  try {
    return rowCount(model.supportVectors);
  } catch (error) {
    if ((error as SvmError).code === "unsupported") return 0;
    throw error;
  }
}

function cardOf(model: Model, files: readonly NamedBlob[], notes: readonly string[] = []): ModelCard {
  const { kind, columns, schema } = model;
  return {
    name: files[0].name,
    files,
    kind,
    kernel: String(model.params.kernel),
    columns,
    supportVectors: countSupportVectors(model),
    schema,
    notes,
  };
}

/** A model that was fitted here, in both formats, or in the compact one alone if it is too large for JSON. */
export function savedCard(model: Model, X: Matrix, name: string): ModelCard {
  const compact = { name: `${name}.safetensors`, blob: new Blob([model.toBytes()]) };
  let file = compact;
  try {
    file = { name: `${name}.json`, blob: new Blob([JSON.stringify(model)]) };
  } catch (error) {
    if ((error as SvmError).code !== "too-large") throw error;
  }
  return { ...cardOf(model, [file]), compact, background: backgroundFrom(X) };
}

const LATER = "was saved by a later release of widemargin than this page's. Open it where it was made.";
const DAMAGED = "is damaged or cut short, or is not a saved model. Save or download the model again.";

/** What a model that was fitted in code may do beyond naming the likeliest class. */
function decisionNotes({ params: { threshold, reject, falseAlarms, coverage } }: Model): string[] {
  const goal =
    typeof threshold === "object"
      ? Object.entries(threshold).map(([name, share]) => `a ${name} of ${percent(share)}`)
      : "the best F1";
  return [
    threshold && `Its cut-off was set for ${goal}.`,
    reject &&
      `It gives no answer where it is least sure, which is about ${percent(reject)} of rows like those of its training.`,
    falseAlarms &&
      `It answers −1 for an unusual row, and for about ${percent(falseAlarms)} of ordinary ones.`,
    coverage &&
      `Its intervals hold the true value in about ${percent(coverage)} of rows like those of its training.`,
  ].filter((note) => typeof note === "string");
}

async function describeModel(files: readonly NamedBlob[]): Promise<ModelCard> {
  const { libsvm, range } = await partsOf(files);
  const unscaled =
    "No range file came with it, so rows are used as they are. If it was trained on scaled rows, open it together with its range file.";
  const model = await readModel(files).catch((error: SvmError) => {
    // LIBSVM's files are text, in which a fault has a line that can be mended.
    if (error.line || (error.code && error.code !== "invalid-model")) throw error;
    const isLater = /\bversion\b.*\d/.test(error.message);
    throw new Error(`${files[0].name} ${isLater ? LATER : DAMAGED}`, { cause: error });
  });
  return cardOf(model, files, libsvm && !range ? [unscaled] : decisionNotes(model));
}

/** One archive of what `svm-scale` and `svm-predict` read, and of the names and fills that their formats cannot hold. */
export async function exportLibsvm(card: ModelCard): Promise<NamedBlob> {
  const saved = await readModel(card.files);
  const { model, range, labels } = saved.toLibsvm();
  const name = stem(card.name).replace(/-model$/, "");
  const texts = {
    [`${name}.model`]: model,
    [`${name}.range`]: range,
    "labels.json": JSON.stringify(labels),
    "schema.json":
      card.schema &&
      JSON.stringify({ features: [], ...(card.schema as object), fill: saved.fill && [...saved.fill] }),
  };
  const entries = Object.entries(texts).flatMap(([file, text]) => (text ? [[file, strToU8(text)]] : []));
  return { name: `${name}-libsvm.zip`, blob: new Blob([zipSync(Object.fromEntries(entries)) as BlobPart]) };
}
