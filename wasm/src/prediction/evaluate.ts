import { invalidData, SvmError } from "../common/errors.ts";
import { allocate } from "../common/limits.ts";
import type { Input, MatrixInput, Params } from "../common/types.ts";
import type {
  Floats,
  Kernel,
  Matrix,
  Predictor,
  PredictorOutput,
  PredictorSpec,
  Scaling,
} from "../engine/native.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { nextTurn } from "../engine/slices.ts";
import { openFeatures } from "../features/input.ts";
import { countFinite, type GapFiller, type MatrixSource, openMatrix } from "../input/matrix.ts";
import { denseRow, rowsFrom, selectRows, widen } from "../input/rows.ts";
import { kernelRows, kernelValues } from "./kernel-function.ts";
import { type Machine, type ModelData, perModel, summedWeights, supportCount } from "./model-data.ts";

/** Input goes to C++ about this many numbers at a time, so that no input grows the heap. */
const CHUNK_VALUES = 2 ** 18;
/** Weights are so quick that a chunk should stay in the processor's cache. */
const LINEAR_CHUNK_VALUES = 2 ** 16;
const LEAST_CHUNK_ROWS = 32;

let scratch: Float64Array | undefined;

/** Chunks share one array, since touching fresh memory takes about as long as filling it. */
function chunkRoom(count: number): Float64Array {
  if (count > CHUNK_VALUES) return allocate(count);
  scratch ??= allocate(CHUNK_VALUES);
  return scratch.subarray(0, count);
}

/** To C++, a kernel function is a precomputed kernel. */
export function nativeKernel<Gamma>({
  kernel,
  gamma,
  degree,
  coef0,
}: Omit<Params, "gamma" | "classWeight"> & { gamma: Gamma }): Omit<Kernel, "gamma"> & { gamma: Gamma } {
  return { name: typeof kernel === "function" ? "precomputed" : kernel, gamma, degree, coef0 };
}

function withSummedWeights(machine: Machine): Machine {
  const weights = summedWeights.get(machine);
  return weights ? { ...machine, weights } : machine;
}

export function predictorSpec(data: ModelData): PredictorSpec {
  const kernel = nativeKernel(data.params);
  const [classCount, coefSumToZero] = [data.classes?.length ?? 0, data.kind !== "OneClassSVM"];
  const spec = { ...data, kernel, classCount, coefSumToZero };
  if (kernel.name === "linear") return { ...spec, machines: data.machines.map(withSummedWeights) };
  if (kernel.name !== "precomputed") return spec;
  const supportVectors = { rows: 0, columns: supportCount(data), values: new Float64Array() };
  return { ...spec, scaling: undefined, origin: undefined, supportVectors };
}

export function usePredictor<Result>(data: ModelData, use: (predictor: Predictor) => Result): Result {
  return predictorsOf(data.kind).withPredictor(data, () => predictorSpec(data), use);
}

/** For the linear kernel: a machine's f = coef·x + intercept in the caller's units. */
export const hyperplane = (data: ModelData, machine: number): ReturnType<Predictor["linearForm"]> =>
  usePredictor(data, (predictor) => predictor.linearForm(machine));

export const linearForm = /* @__PURE__ */ perModel((data) => hyperplane(data, 0));

const lastWidened = /* @__PURE__ */ perModel((data) => ({ data }));

/** The model itself, or its like for wider rows: their further columns still count in an RBF kernel. */
export function modelForWidth(data: ModelData, columns: number): ModelData {
  if (columns === data.columns) return data;
  if (!data.anyWidth) {
    const meaning = data.params.kernel === "precomputed" ? ", a kernel value for each training row" : "";
    throw invalidData(`X has ${columns} columns, but the model takes ${data.columns}${meaning}.`);
  }
  if (columns < data.columns) return data;
  const last = lastWidened(data);
  if (last.data.columns !== columns) {
    const pad = (values: Floats) => denseRow({ rows: 1, columns: data.columns, values }, 0, columns);
    const scaling: Scaling | undefined = data.scaling && {
      center: pad(data.scaling.center),
      factor: pad(data.scaling.factor),
    };
    const [origin, supportVectors] = [data.origin && pad(data.origin), widen(data.supportVectors, columns)];
    const machines = data.machines.map((machine) => ({
      ...machine,
      weights: machine.weights && pad(machine.weights),
    }));
    last.data = { ...data, columns, scaling, origin, supportVectors, machines };
  }
  return last.data;
}

const supportRows = /* @__PURE__ */ perModel((data) => kernelRows(data.supportVectors, data.scaling));

/** What the predictor takes: the rows, or else their kernel values against the support vectors. */
export function predictorInput(data: ModelData, X: Matrix): Matrix {
  const { kernel } = data.params;
  if (typeof kernel === "function")
    return kernelValues(kernel, kernelRows(X, data.scaling), supportRows(data));
  if (kernel !== "precomputed") return widen(X, data.columns);
  const support = data.training?.support ?? [];
  const values = new Float64Array(X.rows * support.length);
  for (let row = 0, at = 0; row < X.rows; row++) {
    const whole = !X.indptr && X.columns >= data.columns;
    const cells = whole ? X.values.subarray(row * X.columns) : denseRow(X, row, data.columns);
    for (let s = 0; s < support.length; s++) values[at++] = cells[support[s]];
  }
  return { rows: X.rows, columns: support.length, values };
}

/** `output` for a few rows, unchecked. */
export function evaluateChunk(data: ModelData, X: Matrix, output: PredictorOutput): Float64Array {
  const input = predictorInput(data, X);
  return usePredictor(data, (predictor) => predictor[output](input));
}

/** `rows` are those of X that the values are for, if they are not all. */
export function checkFinite(values: Float64Array, width: number, rows?: Int32Array): Float64Array {
  const finite = countFinite(values, 0, values.length);
  if (finite === values.length) return values;
  const place = Math.floor(finite / width);
  const row = rows?.[place] ?? place;
  throw new SvmError(
    "numerical",
    `Row ${row} of X overflows double precision in this model. Check its units.`,
    { row },
  );
}

export function widthOf({ machines, classes }: ModelData, output: PredictorOutput): number {
  if (output === "classify") return 1;
  return output === "decisionValues" ? machines.length : (classes?.length ?? 1);
}

/** `output` for each row of `source`, row by row. */
function evaluateSource(model: ModelData, source: MatrixSource, output: PredictorOutput): Float64Array {
  const { rows, columns, size } = source;
  if (!rows) return new Float64Array();
  const data = modelForWidth(model, columns);
  const width = widthOf(data, output);
  const kernelWidth = typeof data.params.kernel === "function" ? columns + supportCount(data) : 0;
  const chunkValues = data.params.kernel === "linear" ? LINEAR_CHUNK_VALUES : CHUNK_VALUES;
  const step = Math.max(LEAST_CHUNK_ROWS, Math.floor(chunkValues / (size / rows + kernelWidth + width)));
  const values = allocate(rows * width);
  for (let from = 0; from < rows; from += step) {
    const chunk = source.read(from, Math.min(rows, from + step), chunkRoom);
    values.set(evaluateChunk(data, chunk, output), from * width);
  }
  return checkFinite(values, width);
}

/** Some or all of the rows that have been checked already. Each read is a copy, with `fill` in its gaps. */
export const sourceOf = (X: Matrix, rows = rowsFrom(0, X.rows), fill?: Float64Array): MatrixSource => ({
  rows: rows.length,
  columns: X.columns,
  size: (X.values.length * rows.length) / X.rows,
  read: (from, to) => selectRows(X, rows.subarray(from, to), fill),
});

export function fillerOf({ fill }: ModelData): GapFiller | undefined {
  return fill && ((column) => fill[column] ?? 0);
}

export function evaluate(data: ModelData, input: Input, output: PredictorOutput): Float64Array {
  const features = openFeatures(input, data.schema, fillerOf(data));
  if (features) return evaluateSource(data, features, output);
  const X = input as MatrixInput;
  // Checking X takes as long as w·x, and a value that is not finite spoils f anyway. Only then is it looked for.
  const { params, machines, fill } = data;
  if (params.kernel === "linear" && (machines.length === 1 || machines[0].weights) && !fill) {
    try {
      return evaluateSource(data, openMatrix(X, undefined, true), output);
    } catch (error) {
      if ((error as SvmError).code !== "numerical") throw error;
    }
  }
  return evaluateSource(data, openMatrix(X, fillerOf(data)), output);
}

/** `output` for some of the training rows, a few at a time, so that the event loop keeps turning. */
export async function evaluateRows(
  data: ModelData,
  X: Matrix | readonly string[],
  rows: Int32Array,
  output: PredictorOutput,
  signal?: AbortSignal,
): Promise<Float64Array> {
  const chosen = (texts: readonly string[]): string[] => Array.from(rows, (row) => texts[row]);
  const source =
    "rows" in X ? sourceOf(X, rows, data.fill) : (openFeatures(chosen(X), data.schema) as MatrixSource);
  const width = widthOf(data, output);
  const values = new Float64Array(rows.length * width);
  for (let from = 0; from < rows.length; from += LEAST_CHUNK_ROWS) {
    await nextTurn();
    signal?.throwIfAborted();
    const chunk = source.read(from, Math.min(rows.length, from + LEAST_CHUNK_ROWS), chunkRoom);
    values.set(evaluateChunk(data, chunk, output), from * width);
  }
  return checkFinite(values, width, rows);
}
