import { SvmError, show, unsupported } from "../common/errors.ts";
import { PREDICTS } from "../common/kinds.ts";
import { checkLimit, limits } from "../common/limits.ts";
import { schemaValidator } from "../common/schema.ts";
import type { EstimatorName, Label, MatrixInput, Threshold } from "../common/types.ts";
import * as v from "../common/validators.ts";
import { readMatrix } from "../input/matrix.ts";
import { plain, plainMatrix } from "../input/rows.ts";
import { isLabel } from "../input/targets.ts";
import {
  CLASS_LOSSES,
  copied,
  finite,
  isCount,
  isList,
  isObject,
  isThreshold,
  isWeight,
  KERNEL_NAMES,
  nonNegative,
  PENALTIES,
  REGRESSION_LOSSES,
  SCALINGS,
} from "../input/values.ts";
import { checkModelData, invalidModel } from "../prediction/check-data.ts";
import type { Machine, ModelData } from "../prediction/model-data.ts";

export const FORMAT = "widemargin";
/** The version that is written. Every earlier one is read too. */
const VERSION = 3;
const MOST_INDEX = 2 ** 31 - 1;
const NOT_FINITE: unknown[] = ["Infinity", "-Infinity", "NaN"];

/** A saved model. The manual's page on file formats describes the other members. */
export interface ModelJson {
  format: "widemargin";
  version: 1 | 2 | 3;
  kind: EstimatorName;
  [member: string]: unknown;
}

/** A deep copy that JSON holds exactly: it has no typed arrays, and spells out what is not finite. */
function toPlain(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (ArrayBuffer.isView(value)) return plain(value as Float64Array);
  if (Array.isArray(value)) return value.map(toPlain);
  if (!isObject(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([name, member]) => [name, toPlain(member)]));
}

/** So that a model gives the same text however it came to be. */
const sorted = (members: object): object =>
  Object.fromEntries(Object.entries(members).sort(([a], [b]) => (a < b ? -1 : 1)));

/** What both formats save, in one order. */
export function descriptionOf(data: ModelData): object {
  if (typeof data.params.kernel === "function")
    throw unsupported(
      'A kernel function cannot be saved. Fit with kernel: "precomputed" to get a model that can.',
    );
  const { kind, classes, columns, params, supportVectors: _, ...others } = data;
  return { kind, classes, columns, params: sorted(params), ...sorted(others) };
}

/** About how long the arrays in a value are as text, from a sample of each. */
function characters(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  if (!ArrayBuffer.isView(value))
    return Object.values(value).reduce((sum, item) => sum + characters(item), 0);
  const values = value as Float64Array;
  const samples = Math.ceil(Math.sqrt(values.length));
  let length = 0;
  // Steps of the golden ratio, which no width of row can keep in step with.
  for (let s = 0; s < samples; s++)
    length += `${values[Math.floor(((s * 0.6180339887) % 1) * values.length)]},`.length;
  return samples && (length * values.length) / samples;
}

export function writeJson(data: ModelData): ModelJson {
  const description = descriptionOf(data);
  const remedy = "Save it with model.toBytes().";
  checkLimit(Math.round(characters(data)), limits.jsonCharacters, "characters in this model's JSON", remedy);
  return {
    format: FORMAT,
    version: VERSION,
    ...(toPlain(description) as Pick<ModelJson, "kind">),
    supportVectors: plainMatrix(data.supportVectors),
  };
}

function fileValidator() {
  // Not `every`, which passes over holes.
  const listOf = <Item>(test: (item: unknown) => boolean, words: string) =>
    v.custom<Item[]>(
      (list) => isList(list) && (list as Item[]).findIndex((item) => !test(item)) < 0,
      `an array of ${words}`,
    );
  const isIndex = (value: unknown): boolean => isCount(value) && value <= MOST_INDEX;
  const count = v.custom<number>(isIndex, "a whole number from 0");
  const anyNumber = v.pipe(
    v.custom<number | string>((value) => typeof value === "number" || NOT_FINITE.includes(value), "a number"),
    Number,
  );
  const doubles = v.pipe(listOf<number>(Number.isFinite, "finite numbers"), (list) => new Float64Array(list));
  const indices = v.pipe(listOf<number>(isIndex, "indices"), (list) => new Int32Array(list));
  const classWeight = v.pipe(
    v.custom<"balanced" | Record<string, number>>(
      (value) => value === "balanced" || (isObject(value) && Object.values(value).every(isWeight)),
      'weights or "balanced"',
    ),
    copied,
  );
  return v.object({
    kind: v.picklist(Object.keys(PREDICTS) as EstimatorName[]),
    classes: v.optional(v.pipe(listOf<Label>(isLabel, "labels"), (labels) => [...labels])),
    columns: count,
    anyWidth: v.optional(v.boolean()),
    params: v.object({
      kernel: v.picklist(KERNEL_NAMES),
      gamma: nonNegative,
      degree: v.optional(count, 3),
      coef0: v.optional(finite, 0),
      tol: v.optional(nonNegative, 1e-3),
      C: v.optional(anyNumber),
      nu: v.optional(nonNegative),
      epsilon: v.optional(finite),
      loss: v.optional(v.picklist([...CLASS_LOSSES, ...REGRESSION_LOSSES])),
      penalty: v.optional(v.picklist(PENALTIES)),
      maxSupportVectors: v.optional(anyNumber),
      maxWeights: v.optional(anyNumber),
      scaling: v.optional(v.picklist(SCALINGS)),
      missing: v.optional(v.picklist(["fill"])),
      classWeight: v.optional(classWeight),
      probability: v.optional(v.boolean()),
      threshold: v.optional(v.pipe(v.custom<Threshold>(isThreshold, "a threshold"), copied)),
      reject: v.optional(finite),
      falseAlarms: v.optional(finite),
      coverage: v.optional(finite),
      seed: v.optional(finite),
    }),
    fill: v.optional(doubles),
    scaling: v.optional(v.object({ center: doubles, factor: doubles })),
    origin: v.optional(doubles),
    needsDouble: v.optional(v.boolean(), true),
    training: v.optional(v.object({ rows: count, support: indices })),
    machines: v.array(
      v.object({
        support: v.optional(indices, []),
        coef: v.optional(doubles, []),
        intercept: finite,
        weights: v.optional(doubles),
        normSquared: v.optional(anyNumber),
        C: v.optional(anyNumber),
        summary: v.optional(
          v.object({
            status: v.picklist(["optimal", "approximate", "iteration-limit", "time-limit"]),
            iterations: nonNegative,
            violation: anyNumber,
            dualObjective: anyNumber,
            primalObjective: anyNumber,
          }),
        ),
      }),
    ),
    oneVsRest: v.optional(v.boolean()),
    multilabel: v.optional(v.boolean()),
    cutoffs: v.optional(doubles),
    rejectBelow: v.optional(finite),
    halfWidth: v.optional(nonNegative),
    sigmoids: v.optional(doubles),
    sigmoidsByClass: v.optional(v.boolean()),
    classWeights: v.optional(doubles),
    tieOrder: v.optional(indices),
    schema: v.optional(schemaValidator),
  });
}

/** Runs a step whose failure means that the file is damaged. */
export function orInvalid<Result>(part: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof SvmError && /too-large|invalid-model/.test(cause.code)) throw cause;
    throw invalidModel(`${part}: ${(cause as Error).message}`);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw invalidModel(
      text.startsWith("{")
        ? "its JSON is damaged or cut short. Save or download it again"
        : `it ${text ? `starts with ${show(text)}` : "is empty"}. Pass the contents of the file that model.toBytes() or JSON.stringify(model) wrote, and check its path`,
    );
  }
}

/** Checks that a JSON model, or the metadata of a compact file, is ours and of a version that is `known`. */
export function checkVersion(file: unknown, known: unknown[]): asserts file is Record<string, unknown> {
  if (!isObject(file) || file.format !== FORMAT) {
    const given =
      isObject(file) && !(file instanceof Promise) ? `an object without "format": "${FORMAT}"` : show(file);
    throw invalidModel(`expected what model.toBytes() or JSON.stringify(model) wrote, but got ${given}`);
  }
  if (!known.includes(file.version))
    throw invalidModel(
      `it has version ${show(file.version)}, and this release reads up to ${known.at(-1)}. Update widemargin`,
    );
}

export function readJson(input: unknown): ModelData {
  // Text has no zeros, and the start of a compact file has.
  if (typeof input === "string" && input[7] === "\0")
    throw invalidModel("a compact file must be read as bytes");
  const file: unknown = typeof input === "string" ? parseJson(input.trimStart()) : input;
  checkVersion(file, [1, 2, VERSION]);
  return readDescription(file);
}

/** Checks every member of what either format holds. */
export function readDescription(file: Record<string, unknown>): ModelData {
  const output = v.parse(fileValidator(), file, invalidModel);
  // Only weights can do without support vectors.
  const weighted = output.machines[0]?.weights;
  const rows = orInvalid("supportVectors", () =>
    readMatrix((file.supportVectors ?? (weighted && [])) as MatrixInput),
  );
  if (!weighted && (file.machines as Partial<Machine>[]).some(({ support, coef }) => !support || !coef))
    throw invalidModel("each machine needs support and coef, or else weights");
  return checkModelData({
    ...output,
    supportVectors: rows.rows ? rows : { ...rows, columns: output.columns },
  });
}
