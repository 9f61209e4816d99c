/** Evaluating many rows without holding the calling thread: on workers, or a few rows at a time. */

import { allocate, allocateFloats } from "../common/limits.ts";
import type { Input, MatrixInput, PredictOptions } from "../common/types.ts";
import { type CompiledModule, compiledModule } from "../engine/compile.ts";
import type { Matrix, PredictorOutput, PredictorSpec } from "../engine/native.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { nextTurn } from "../engine/slices.ts";
import { openFeatures } from "../features/input.ts";
import { type MatrixSource, readMatrix } from "../input/matrix.ts";
import { CALLBACK, checkOptions, SIGNAL, WORKERS } from "../input/options.ts";
import { inPage, loadPlatform, type Platform } from "../workers/platform.ts";
import { claimWorker, dismiss, type PoolWorker } from "../workers/pool.ts";
import { predictRemotely } from "../workers/remote.ts";
import type { Question } from "./answers.ts";
import {
  checkFinite,
  fillerOf,
  modelForWidth,
  predictorInput,
  predictorSpec,
  sourceOf,
  usePredictor,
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

/** Only the kernels that C++ computes cost much more than sending a row does. */
const suitsWorkers = ({ params }: ModelData): boolean =>
  ["rbf", "poly", "sigmoid"].includes(params.kernel as string);

function costOfRow(data: ModelData, X: MatrixSource): number {
  const entries = X.size / X.rows;
  const reading = entries * (X.cost ?? 0);
  if (data.machines[0].weights) return reading + (10 + entries) * data.machines.length;
  const value = typeof data.params.kernel === "function" ? 50 + entries : 1 + entries / 16;
  const terms = data.machines.reduce((sum, { coef }) => sum + coef.length, 0);
  return reading + 10 + entries + supportCount(data) * value * (data.needsDouble ? 3 : 1) + terms / 4;
}

/** Deals out chunks of rows, and gathers their values. */
class Evaluation {
  readonly values: Float64Array;
  private readonly width: number;
  private readonly step: number;
  /** With support vectors of its own name, so that the workers' shared copy of them goes when it does. */
  private readonly spec: PredictorSpec;
  private next = 0;
  private done = 0;
  private ended = false;

  constructor(
    private readonly data: ModelData,
    private readonly X: MatrixSource,
    private readonly output: PredictorOutput,
    private readonly runners: number,
    private readonly report: (fraction: number) => void,
  ) {
    this.width = widthOf(data, output);
    this.step = BATCH_ROWS * Math.ceil(CHUNK_COST / BATCH_ROWS / costOfRow(data, X));
    this.values = allocate(X.rows * this.width);
    const spec = predictorSpec(data);
    this.spec = { ...spec, supportVectors: { ...spec.supportVectors } };
  }

  private readonly hasRows = (): boolean => !this.ended && this.next < this.X.rows;

  end(): void {
    this.ended = true;
    dismiss(this);
  }

  /** Takes chunks until there are none. With a `platform`, it claims a worker for each. */
  async run(platform?: Platform): Promise<void> {
    const module = await compiledModule(predictorsOf(this.data.kind).binary);
    while (this.hasRows()) {
      await nextTurn();
      await new Promise<void>((resolve) => {
        const grant = (worker?: PoolWorker): void => resolve(this.takeChunk(module, worker));
        if (platform) claimWorker({ platform, module, wanted: this.hasRows, grant });
        else if (this.hasRows()) grant();
      });
    }
  }

  private async takeChunk(module: CompiledModule, worker?: PoolWorker): Promise<void> {
    const { data, X, output, next: from } = this;
    const chunks = Math.min(WORKER_CHUNKS, Math.ceil((X.rows - from) / this.step / (2 * this.runners)));
    this.next = Math.min(X.rows, from + this.step * (worker ? chunks : 1));
    const to = this.next;
    const input = (): Matrix => predictorInput(data, X.read(from, to, allocateFloats));
    const here = (): Float64Array => {
      const chunk = input();
      return usePredictor(data, (predictor) => predictor[output](chunk));
    };
    // What a worker fails at, the calling thread tries.
    const values = worker
      ? await predictRemotely(worker, this, { module, spec: this.spec }, input, output).catch(here)
      : here();
    if (this.ended) return;
    this.values.set(values, from * this.width);
    this.done += to - from;
    this.report(this.done / X.rows);
  }
}

async function evaluateAsync(
  model: ModelData,
  X: MatrixSource,
  output: PredictorOutput,
  { signal, onProgress, workers = Infinity }: PredictOptions,
): Promise<Float64Array> {
  const data = modelForWidth(model, X.columns);
  const isLong = X.rows * costOfRow(data, X) >= (inPage() ? PAGE_WORKER_COST : WORKER_COST);
  const platform = workers && isLong && suitsWorkers(data) ? await loadPlatform() : undefined;
  const copies = Math.max(2, Math.floor(COPIES_BYTES / data.supportVectors.values.byteLength));
  signal?.throwIfAborted();

  let [resolve, reject] = [(): void => {}, (_: unknown): void => {}];
  const ending = new Promise<void>((...settlers) => ([resolve, reject] = settlers));
  const abort = (): void => reject(signal?.reason);
  const runners = platform ? Math.min(workers, platform.cores, copies) : 1;
  const evaluation = new Evaluation(data, X, output, runners, (fraction) => {
    onProgress?.({ fraction });
    if (fraction === 1) resolve();
  });
  signal?.addEventListener("abort", abort);
  for (let runner = 0; runner < runners; runner++) evaluation.run(platform).catch(reject);
  try {
    await ending;
    return checkFinite(evaluation.values, widthOf(data, output));
  } finally {
    signal?.removeEventListener("abort", abort);
    evaluation.end();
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
