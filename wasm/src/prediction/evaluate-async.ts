/** Evaluating many rows without holding the calling thread: on workers, or a few rows at a time. */

import { allocate, allocateFloats } from "../common/limits.ts";
import type { Input, MatrixInput, PredictOptions } from "../common/types.ts";
import { compiledModule } from "../engine/compile.ts";
import type { Matrix, PredictorOutput } from "../engine/native.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { nextTurn } from "../engine/slices.ts";
import { openFeatures } from "../features/input.ts";
import { type MatrixSource, readMatrix } from "../input/matrix.ts";
import { CALLBACK, checkOptions, SIGNAL, WORKERS } from "../input/options.ts";
import { coreCount, inPage } from "../workers/platform.ts";
import { claimWorker, dismiss, type PoolWorker } from "../workers/pool.ts";
import { predictRemotely } from "../workers/remote.ts";
import type { Question } from "./answers.ts";
import {
  checkFinite,
  evaluateChunk,
  fillerOf,
  modelForWidth,
  predictorInput,
  predictorSpec,
  sourceOf,
  widthOf,
} from "./evaluate.ts";
import { type ModelData, supportCount } from "./model-data.ts";

// Costs are very roughly nanoseconds.
/** From this cost, workers repay their start and their copies of the model. A page uses them sooner. */
const WORKER_COST = 1.5e8;
const PAGE_WORKER_COST = 2e7;
/** A chunk is long beside a message, and short enough for a prompt abort. */
const CHUNK_COST = 5e6;
/** The support vectors come from memory once for this many wide rows, so chunks are multiples of it. */
const BATCH_ROWS = 48;
/** A worker takes up to this many chunks at once, and fewer towards the end so that all finish together. */
const WORKER_CHUNKS = 8;
/** Every worker has its own copies of the model, which limits how many a large one can have. */
const COPIES_BYTES = 2 ** 28;

const RULES = { signal: SIGNAL, onProgress: CALLBACK, workers: WORKERS };

function costOfRow(data: ModelData, X: MatrixSource): number {
  const entries = X.size / X.rows;
  const reading = entries * (X.cost ?? 0);
  if (data.machines[0].weights) return reading + (10 + entries) * data.machines.length;
  const value = typeof data.params.kernel === "function" ? 50 + entries : 1 + entries / 16;
  const terms = data.machines.reduce((sum, { coef }) => sum + coef.length, 0);
  return reading + 10 + entries + supportCount(data) * value * (data.needsDouble ? 3 : 1) + terms / 4;
}

/** How many workers suit work of this cost. Only the kernels that C++ computes cost much more than sending a row does. */
function workersFor({ params, supportVectors }: ModelData, cost: number): number {
  const isLong = cost >= (inPage() ? PAGE_WORKER_COST : WORKER_COST);
  if (!isLong || !["rbf", "poly", "sigmoid"].includes(params.kernel as string)) return 0;
  return Math.min(coreCount(), Math.max(2, Math.floor(COPIES_BYTES / supportVectors.values.byteLength)));
}

/** Deals out chunks of rows, and gathers their values. */
async function evaluateAsync(
  given: ModelData,
  X: MatrixSource,
  output: PredictorOutput,
  { signal, onProgress, workers: mostWorkers = Infinity }: PredictOptions,
): Promise<Float64Array> {
  const data = modelForWidth(given, X.columns);
  const [width, rowCost, spec] = [widthOf(data, output), costOfRow(data, X), predictorSpec(data)];
  const workers = Math.min(mostWorkers, workersFor(data, X.rows * rowCost));
  const step = BATCH_ROWS * Math.ceil(CHUNK_COST / BATCH_ROWS / rowCost);
  const module = await compiledModule(predictorsOf(data.kind).binary);
  // With support vectors of its own name, so that the workers' shared copy of them goes when it does.
  const model = { module, spec: { ...spec, supportVectors: { ...spec.supportVectors } } };
  const values = allocate(X.rows * width);
  let [next, done, ended] = [0, 0, false];
  const wanted = (): boolean => !ended && next < X.rows;

  async function takeChunk(worker?: PoolWorker): Promise<void> {
    const chunks = worker ? Math.min(WORKER_CHUNKS, Math.ceil((X.rows - next) / step / (2 * workers))) : 1;
    const [from, to] = [next, Math.min(X.rows, next + step * chunks)];
    next = to;
    const read = (): Matrix => X.read(from, to, allocateFloats);
    const here = (): Float64Array => evaluateChunk(data, read(), output);
    // What a worker fails at, the calling thread tries.
    const own = worker
      ? await predictRemotely(worker, model, () => predictorInput(data, read()), output).catch(here)
      : here();
    if (ended) return;
    values.set(own, from * width);
    done += to - from;
    onProgress?.({ fraction: done / X.rows });
  }

  /** Only the runner that finishes the last row returns. The others are left with claims that nobody wants. */
  async function run(): Promise<void> {
    while (done < X.rows && !ended) {
      await nextTurn();
      if (workers) await claimWorker({ module, wanted }, takeChunk);
      else if (wanted()) await takeChunk();
    }
  }

  signal?.throwIfAborted();
  let abort = (): void => {};
  try {
    await new Promise((resolve, reject) => {
      abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      for (let runner = 0; runner < (workers || 1); runner++) run().then(resolve, reject);
    });
    return checkFinite(values, width);
  } finally {
    ended = true;
    signal?.removeEventListener("abort", abort);
    dismiss(model);
  }
}

/** What `answer` gives, bit for bit. X is copied before this returns. */
export async function answerAsync<Answer>(
  question: Question<Answer>,
  data: ModelData,
  X: Input,
  options: unknown,
): Promise<Answer> {
  const output = question.output(data);
  const settings = checkOptions<PredictOptions>(options, RULES, "prediction");
  settings.signal?.throwIfAborted();
  const fill = fillerOf(data);
  const source = openFeatures(X, data.schema, fill) ?? sourceOf(readMatrix(X as MatrixInput, fill));
  if (source.rows) return question.read(await evaluateAsync(data, source, output, settings), data);
  settings.onProgress?.({ fraction: 1 });
  return question.read(new Float64Array(), data);
}
