import { invalidData, SvmError, show } from "../common/errors.ts";
import { PREDICTS } from "../common/kinds.ts";
import { allocate, checkLimit, limits } from "../common/limits.ts";
import { schemaWidth } from "../common/schema.ts";
import type { ClassWeight, Label, MatrixInput } from "../common/types.ts";
import type { Matrix } from "../engine/native.ts";
import { holdsTexts, readTexts } from "../features/input.ts";
import { openMatrix, readMatrix } from "../input/matrix.ts";
import { invalidOption } from "../input/options.ts";
import { denseRow } from "../input/rows.ts";
import {
  checkLabels,
  compareLabels,
  holdsTags,
  listLabels,
  numberLabels,
  readNumbers,
  readSampleWeight,
} from "../input/targets.ts";
import { isWeight } from "../input/values.ts";
import type { Dataset, Estimator } from "./estimator.ts";
import { readFolding } from "./folding.ts";
import type { Rows } from "./folds.ts";
import type { Settings } from "./settings.ts";

export const rowsOf = ({ X, classes, targets, sampleWeight }: Dataset): Rows => ({
  rows: X.rows,
  classOf: classes && targets,
  sampleWeight,
});

/** Rounding to single precision leaves a symmetric matrix well within this share of its largest value. */
const SYMMETRY_TOLERANCE = 1e-5;

/** The matrix made dense and exactly symmetric, in place. */
function readKernelMatrix(X: Matrix): Matrix {
  const { rows } = X;
  const values = X.indptr || X.values instanceof Float32Array ? allocate(rows * rows) : X.values;
  if (values !== X.values) for (let row = 0; row < rows; row++) values.set(denseRow(X, row), row * rows);
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  // A band of columns at a time, so that the mirrored reads stay in the processor's cache.
  for (let band = 0; band < rows; band += 64)
    for (let row = band; row < rows; row++)
      for (let column = band, end = Math.min(row, band + 64); column < end; column++) {
        const below = values[row * rows + column];
        const above = values[column * rows + row];
        if (below === above) continue;
        if (Math.abs(below - above) > SYMMETRY_TOLERANCE * largest) {
          const given = `X[${row}][${column}] is ${below} and X[${column}][${row}] is ${above}`;
          throw invalidData(`A precomputed kernel must be symmetric, but ${given}.`, {
            row,
            column,
          });
        }
        values[row * rows + column] = values[column * rows + row] = below / 2 + above / 2;
      }
  return { rows, columns: rows, values };
}

function readTrainingMatrix(
  X: MatrixInput,
  { kernel, schema, missing }: Settings,
): Pick<Dataset, "X" | "hasGaps"> {
  const { rows, columns } = openMatrix(X);
  if (!rows || !columns)
    throw invalidData(`X has no ${rows ? "columns" : "rows"}, so there is nothing to learn from.`);
  if (kernel === "precomputed" && rows !== columns)
    throw invalidData(`A precomputed kernel must be square, but X is ${rows} × ${columns}.`);
  if (kernel === "precomputed" || typeof kernel === "function")
    checkLimit(
      rows,
      limits.kernelMatrixRows,
      "rows in the kernel matrix",
      "Use a built-in kernel, or fewer rows.",
    );
  if (typeof kernel === "function")
    checkLimit(
      rows * columns,
      limits.values,
      "cells to give the kernel function",
      "Use a precomputed kernel.",
    );
  if (schema && schemaWidth(schema) !== columns)
    throw invalidOption("schema", `schema describes ${schemaWidth(schema)} columns, but X has ${columns}.`);
  if (kernel === "precomputed") return { X: readKernelMatrix(readMatrix(X)) };
  let hasGaps = false;
  const markGap = (): number => {
    hasGaps = true;
    return NaN;
  };
  return { X: readMatrix(X, missing && markGap), hasGaps };
}

export function readClassWeight(
  given: ClassWeight | undefined,
  labels: readonly Label[],
): Dataset["classWeight"] {
  if (typeof given !== "object") return given;
  // Not `instanceof`, which misses a Map from another frame.
  const [option, isMap] = ["classWeight", Symbol.iterator in given];
  const byKey = new Map(labels.map((label) => [isMap ? label : String(label), label]));
  const weights = new Map<Label, number>();
  for (const [key, weight] of Symbol.iterator in given ? given : Object.entries(given)) {
    const label = byKey.get(key);
    if (label === undefined)
      throw invalidOption(option, `${option} names ${show(key)}, but the classes are ${listLabels(labels)}.`);
    if (!isWeight(weight))
      throw invalidOption(
        option,
        `${option} gives ${show(key)} ${show(weight)}; a weight is a finite number from 0.`,
      );
    weights.set(label, weight);
  }
  return weights;
}

const USE_SVR = "To predict a quantity, use SVR.";
const isFraction = (label: Label): boolean => typeof label === "number" && !Number.isInteger(label);

/** A class with no weight is left out altogether, as its rows are. */
export function readClasses(
  given: unknown,
  rows: number,
  weights: Float64Array | undefined,
  settings: Settings,
): Partial<Dataset> {
  const y = checkLabels(given, rows);
  const { seen, numbers: targets } = numberLabels(y);
  checkLimit(seen.length, limits.classes, "classes in y", USE_SVR);
  const hasWeight = new Set(weights ? undefined : seen);
  for (let row = 0; weights && row < y.length; row++) if (weights[row] > 0) hasWeight.add(y[row]);
  const labels = [...seen].sort(compareLabels);
  if (labels.length > Math.max(20, y.length / 2) && labels.some(isFraction))
    throw invalidData(`y has ${labels.length} different numbers in ${y.length} rows, so it is not classes.`, {
      remedy: USE_SVR,
    });
  const classWeight = readClassWeight(settings.classWeight, labels);
  const classes = labels.filter(
    (label) => hasWeight.has(label) && !(classWeight instanceof Map && classWeight.get(label) === 0),
  );
  if (classes.length < 2) {
    const given = `${classes.length ? `only ${show(classes[0])}` : "none"}${labels.length > 1 ? " with a weight above 0" : ""}`;
    throw new SvmError("single-class", `A classifier needs two classes, but y has ${given}.`, {
      remedy: "For one class, use OneClassSVM.",
    });
  }
  if (settings.threshold && classes.length > 2)
    throw invalidOption(
      "threshold",
      `threshold is for two classes, or tags, and y has ${classes.length} classes.`,
      { remedy: "To hold back doubtful answers, use reject." },
    );
  if (settings.probability)
    checkLimit(y.length * classes.length, limits.values, "probabilities to calibrate", "Use fewer rows.");
  const ranks = seen.map((label) => classes.indexOf(label));
  for (let row = 0; row < y.length; row++) targets[row] = ranks[targets[row]];
  const allKept = classes.length === labels.length;
  const sampleWeight = allKept
    ? weights
    : targets.map((target, row) => (target < 0 ? 0 : (weights?.[row] ?? 1)));
  return { classes, targets, sampleWeight, classWeight };
}

const forLinear = (what: string, { kind }: Estimator, linear: string): SvmError =>
  invalidData(`${what}, which ${kind} does not take.`, { remedy: `Use ${linear}.` });

function readRows(
  estimator: Estimator,
  X: unknown,
  settings: Settings,
): Pick<Dataset, "X" | "hasGaps" | "texts"> {
  if (!holdsTexts(X)) {
    if (settings.text)
      throw invalidOption("text", "text is for an X of strings.", {
        remedy: "For a table, give it to readCsv.",
      });
    return readTrainingMatrix(X as MatrixInput, settings);
  }
  const linear = {
    class: "LinearSVC",
    quantity: "LinearSVR",
    novelty: "LinearSVC, or rows from readRecords",
  }[PREDICTS[estimator.kind]];
  if (!estimator.readTexts) throw forLinear("X holds strings", estimator, linear);
  checkLimit(X.length, limits.rows, "rows", "Use a sample of them.");
  return {
    X: { rows: X.length, columns: 0, values: new Float32Array() },
    texts: estimator.readTexts(readTexts(X), settings),
  };
}

export function readDataset(estimator: Estimator, input: unknown, y: unknown, settings: Settings): Dataset {
  const { X, ...rest } = readRows(estimator, input, settings);
  const sampleWeight = readSampleWeight(settings.sampleWeight, X.rows);
  const dataset = {
    estimator,
    X,
    ...rest,
    sampleWeight,
    schema: settings.schema,
    folding: readFolding(settings.folds, X.rows),
  };
  switch (PREDICTS[estimator.kind]) {
    case "class": {
      const read = holdsTags(y) ? estimator.readTags : readClasses;
      if (!read) throw forLinear("y holds several tags for a row", estimator, "LinearSVC");
      const labelled = read(y, X.rows, sampleWeight, settings);
      const weights = estimator.oneVsRest ? (labelled.classes?.length ?? 0) * X.columns : 0;
      checkLimit(weights, limits.values, "weights, one for each class and column", "Use fewer columns.");
      return { ...dataset, ...labelled };
    }
    case "quantity":
      return { ...dataset, targets: readNumbers(y, X.rows, "y") };
    case "novelty":
      return dataset;
  }
}
